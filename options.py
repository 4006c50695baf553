"""The choices behind an explanation, checked once for page, CLI and API."""

from dataclasses import asdict, dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from .errors import WordshapError

METHODS = {
    "auto": "Shapley values: exact for short texts, else estimated, with error bars",
    "partition": "shap's Partition explainer (Owen values), as in the thesis",
    "kernel": "shap's Kernel explainer, as in TransSHAP",
    "permutation": "shap's Permutation explainer (IME)",
    "lime": "LIME: a weighted linear fit near the text",
    "occlusion": "the change from removing each word by itself",
    "integrated-gradients": "gradients along a path from the masked text",
}
REMOVALS = {
    "mask": "a mask in the word's place",
    "delete": "the word is left out",
    "replace": "a random word from background texts (TransSHAP's rule)",
    "infill": "a masked language model's guess",
}
SCALES = ("probability", "log-odds")
UNITS = ("word", "clause", "sentence")
SUBSETS = ("all", "correct", "confident")
FORMATS = ("svg", "png", "html", "csv", "json")
MAX_BUDGET = 100_000
_LEAST_TOLERANCE = 0.001


@dataclass(frozen=True)
class Options:
    method: str = "auto"
    removal: str = "mask"
    scale: str = "probability"
    target: str | None = None
    """The class to explain; by default the predicted one."""
    budget: int | None = None
    """Most evaluations of the model. A segment counts as its share of the text."""
    seed: int = 0
    unit: str = "word"
    tolerance: float = 0.07
    """Without a budget, ``auto`` stops at this estimated relative error."""
    interactions: bool = False
    """Whether ``auto`` also finds the strongest interactions between two words."""
    background: tuple[str, ...] | None = None
    """The texts that ``replace`` draws words from; by default the bundled reviews."""

    def __post_init__(self) -> None:
        choices = {"method": METHODS, "removal": REMOVALS, "scale": SCALES, "unit": UNITS}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise WordshapError(
                    f"Unknown {name} {getattr(self, name)!r}: choose from {', '.join(allowed)}."
                )
        if self.budget is not None and not _whole(self.budget, 2, MAX_BUDGET):
            raise WordshapError(f"The budget must be a whole number from 2 to {MAX_BUDGET:,}.")
        if not _whole(self.seed, 0, 2**32 - 1):
            raise WordshapError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
        if not (isinstance(self.tolerance, Real) and _LEAST_TOLERANCE <= self.tolerance <= 1):
            raise WordshapError("The tolerance must be from 0.001 to 1.")
        if self.interactions and self.method != "auto":
            raise WordshapError("Only the method auto finds interactions.")

    def keywords(self) -> dict[str, Any]:
        """As Python's own types, whatever NumPy numbers were given."""
        budget = None if self.budget is None else int(self.budget)
        numbers = {"budget": budget, "seed": int(self.seed), "tolerance": float(self.tolerance)}
        return asdict(self) | numbers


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
