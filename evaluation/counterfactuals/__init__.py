"""Finds the fewest edits that flip a model's prediction."""

from .edits import Edit, edited
from .finding import counterfactual
from .result import Counterfactual

__all__ = ["Counterfactual", "Edit", "counterfactual", "edited"]
