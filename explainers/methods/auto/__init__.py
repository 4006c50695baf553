"""The default method: Shapley values with error bars."""

from .estimator import auto

__all__ = ["auto"]
