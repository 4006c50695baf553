"""Which trials become pairs."""

from collections.abc import Iterable

from .folder import Trial


def leaders(trials: Iterable[Trial], count: int) -> list[Trial]:
    """The most accurate trials on validation, of those whose generator selects."""
    eligible = [trial for trial in trials if trial.outcome == "eligible"]
    return sorted(eligible, key=lambda trial: (-trial.accuracy, trial.number))[:count]
