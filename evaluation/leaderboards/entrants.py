"""The methods that enter a leaderboard, and the names that they stand under."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import WordshapError
from ...models import Model
from ...options import METHODS, Options, method_and_unit

BASELINES = ("random", "position", "human")
"""They rank the words by lot, from the last to the first, and with the rationale first."""
_USUAL = ("auto", "partition", "lime", "occlusion", "integrated-gradients")
_GRADIENT_COST = 2  # a pass forwards and backwards, in evaluations


@dataclass(frozen=True)
class Entrant:
    name: str
    method: str | Callable[..., Any]
    unit: str | None = None
    """Its own unit, if it does not use the leaderboard's."""

    @property
    def step_cost(self) -> int:
        """How many evaluations each one that the method reports is worth."""
        is_gradient = isinstance(self.method, str) and METHODS[self.method].needs_gradients
        return _GRADIENT_COST if is_gradient else 1

    @property
    def identity(self) -> str | None:
        """It changes when the method does. It is None for a function whose source is unknown."""
        if isinstance(self.method, str):
            return self.method if self.unit is None else f"{self.method}-by-{self.unit}"
        try:
            source = inspect.getsource(self.method)
            captured = inspect.getclosurevars(self.method).nonlocals, self.method.__defaults__
        except (OSError, TypeError):
            return None
        return digest(source, captured)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def default_methods(model: Model, removal: str = Options.removal) -> list[str]:
    """One method of each family, of those that suit the model."""
    has_gradients = model.has_gradients and removal == "mask"
    return [name for name in _USUAL if has_gradients or not METHODS[name].needs_gradients]


def entrants(methods: Any) -> list[Entrant]:
    """From one method, a list of methods, or a mapping from names to methods."""
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    if not isinstance(methods, Mapping):
        named: dict[str, Any] = {}
        for method in dict.fromkeys(map(_checked, methods)):
            name = method if isinstance(method, str) else Options(method).method_name
            is_taken = name in named or (callable(method) and name in (*METHODS, *BASELINES))
            named[f"{name} ({len(named) + 1})" if is_taken else name] = method
        methods = named
    return [
        _entrant(str(name), method)
        for name, method in methods.items()
        if _checked(method) not in BASELINES  # they always take part
    ]


def _checked(method: Any) -> Any:
    if not (isinstance(method, str) or callable(method)):
        raise WordshapError(
            f"A method is a name or a function, not {type(method).__name__}. Pass values that were"
            " computed elsewhere as attributions."
        )
    return method


def _entrant(name: str, method: Any) -> Entrant:
    return Entrant(name, method) if callable(method) else Entrant(name, *method_and_unit(method))
