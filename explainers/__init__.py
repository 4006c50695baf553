"""The masking game, its estimators, and the Explanation that they produce."""

from .estimate import Interaction
from .explain import explain
from .explanation import Explanation

__all__ = ["Explanation", "Interaction", "explain"]
