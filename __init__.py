"""Which words drove a text classifier's decision? Importing this loads neither torch nor shap."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import WordshapError

if TYPE_CHECKING:
    from .data import Example, load_dataset
    from .evaluation import (
        Counterfactual,
        Leaderboard,
        Survey,
        counterfactual,
        evaluate,
        leaderboard,
        survey,
        what_if,
    )
    from .explainers import Explanation, Game, explain
    from .exports import save
    from .models import FunctionClassifier, load_model

_HOMES = {
    "Counterfactual": "evaluation",
    "Example": "data",
    "Explanation": "explainers",
    "FunctionClassifier": "models",
    "Game": "explainers",
    "Leaderboard": "evaluation",
    "Survey": "evaluation",
    "counterfactual": "evaluation",
    "evaluate": "evaluation",
    "explain": "explainers",
    "leaderboard": "evaluation",
    "load_dataset": "data",
    "load_model": "models",
    "save": "exports",
    "survey": "evaluation",
    "what_if": "evaluation",
}
__all__ = [
    "Counterfactual",
    "Example",
    "Explanation",
    "FunctionClassifier",
    "Game",
    "Leaderboard",
    "Survey",
    "WordshapError",
    "counterfactual",
    "evaluate",
    "explain",
    "leaderboard",
    "load_dataset",
    "load_model",
    "save",
    "survey",
    "what_if",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordshap' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
