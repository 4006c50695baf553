"""The masking game, its estimators, and the Explanation that they produce."""

from .explain import explain
from .explanation import Explanation
from .game import Game
from .methods.estimate import Interaction

__all__ = ["Explanation", "Game", "Interaction", "explain"]
