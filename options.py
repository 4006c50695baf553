"""The choices behind an explanation, checked once for page, CLI and API."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from .errors import WordshapError


class Method(NamedTuple):
    description: str
    function: str
    """Where it is under ``explainers.methods``. It is imported on first use, which can be slow."""
    needs_gradients: bool = False


METHODS = {
    "auto": Method(
        "Shapley values: exact for short texts, else estimated, with error bars", "auto:auto"
    ),
    "quick": Method(
        "rough Shapley values for surveys, where errors average out", "auto.quick:quick"
    ),
    "partition": Method(
        "shap's Partition explainer (Owen values), as in the thesis", "shap_explainers:partition"
    ),
    "kernel": Method("shap's Kernel explainer, as in TransSHAP", "shap_explainers:kernel"),
    "permutation": Method("shap's Permutation explainer (IME)", "shap_explainers:permutation"),
    "lime": Method("LIME: a weighted linear fit near the text", "lime:lime"),
    "occlusion": Method("the change from removing each word by itself", "occlusion:occlusion"),
    "integrated-gradients": Method(
        "gradients along a path from the masked text",
        "integrated_gradients:integrated_gradients",
        needs_gradients=True,
    ),
}
REMOVALS = {
    "mask": "a mask in the word's place",
    "delete": "the word is left out",
    "replace": "a random word from background texts (TransSHAP's rule)",
    "infill": "a masked language model's guess",
}
SCALES = ("probability", "log-odds", "score")
UNITS = ("word", "phrase", "clause", "sentence")
EDITS = ("delete", "replace")
SUBSETS = ("all", "correct", "confident")
FORMATS = ("pdf", "svg", "png", "tex", "html", "csv", "json")
VIEWS = ("bars", "text", "sentences", "ranked", "force")
SURVEY_VIEWS = ("reliance", "when_present", "confusion")
MAX_BUDGET = 100_000
DEFAULT_CHECKS = 10
"""On how many texts a leaderboard tests stability and random weights."""
_LEAST_TOLERANCE = 0.001


@dataclass(frozen=True)
class Options:
    """``explain`` describes each of these."""

    method: str | Callable[[Any], Any] = "auto"
    removal: str = "mask"
    scale: str | None = None
    target: str | None = None
    budget: int | None = None
    seed: int = 0
    unit: str = "word"
    tolerance: float = 0.07
    interactions: bool = False
    background: tuple[str, ...] | None = None
    fixed: int | None = None

    def __post_init__(self) -> None:
        if self.background is not None:
            texts = [self.background] if isinstance(self.background, str) else self.background
            object.__setattr__(self, "background", tuple(map(str, texts)))
        choices: dict[str, Any] = {"removal": REMOVALS, "unit": UNITS}
        if not callable(self.method):
            choices["method"] = METHODS
        if self.scale is not None:
            choices["scale"] = SCALES
        for name, allowed in choices.items():
            if getattr(self, name) not in tuple(allowed):
                raise WordshapError(
                    f"Unknown {name} {getattr(self, name)!r}: choose from {', '.join(allowed)}."
                )
        if self.fixed is not None and not _whole(self.fixed, 0, 1):
            raise WordshapError("The part to hold fixed is 0 for the first, or 1 for the second.")
        if self.budget is not None and not _whole(self.budget, 2, MAX_BUDGET):
            raise WordshapError(f"The budget must be a whole number from 2 to {MAX_BUDGET:,}.")
        if not _whole(self.seed, 0, 2**32 - 1):
            raise WordshapError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
        if not (isinstance(self.tolerance, Real) and _LEAST_TOLERANCE <= self.tolerance <= 1):
            raise WordshapError("The tolerance must be from 0.001 to 1.")
        if self.interactions and self.method != "auto":
            raise WordshapError("Only the method auto finds interactions.")

    @property
    def method_name(self) -> str:
        if isinstance(self.method, str):
            return self.method
        return str(getattr(self.method, "__name__", type(self.method).__name__))

    def keywords(self) -> dict[str, Any]:
        """As Python's own types, whatever NumPy numbers were given. A function gives its name."""
        plain = {name: _plain(value) for name, value in vars(self).items()}
        return plain | {"method": self.method_name}


def method_and_unit(entrant: str) -> tuple[str, str | None]:
    """A leaderboard's entrant is a method, with its own unit if named like "auto-by-phrase"."""
    method, _, unit = entrant.partition("-by-")
    Options(method, unit=unit or Options.unit)  # it checks them
    return method, unit or None


def most_budget(words: int) -> int:
    """Memory grows with the budget times the words."""
    return min(MAX_BUDGET, 100_000_000 // words)


def refined(options: dict[str, Any], error: float, words: int) -> dict[str, Any] | None:
    """The keyword that takes ``auto`` past a result with this relative error, if any can."""
    if budget := options.get("budget"):
        more = min(2 * budget, most_budget(words))
        return {"budget": more} if more > budget else None
    tolerance = min(options.get("tolerance", Options.tolerance) / 1.7, error / 2.5)
    return {"tolerance": tolerance} if tolerance >= _LEAST_TOLERANCE else None


def check_format(path: Path) -> str:
    """The export format that a file's ending names."""
    if (format := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise WordshapError(f"{path.name} must end in one of: .{', .'.join(FORMATS)}.")
    return format


def _whole(number: object, least: int, most: int) -> bool:
    return isinstance(number, Integral) and least <= int(number) <= most


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value
