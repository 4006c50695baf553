"""Time to reach an error: each contender doubles its budget until it gets there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .cases import Case

_HOPEFUL_POWER = 1.5  # plain sampling needs the square of the error's ratio


class Point(NamedTuple):
    seconds: float
    error: float
    evaluations: float
    coverage: float
    """NaN for a contender without error bars."""


class Attempt(NamedTuple):
    values: np.ndarray
    seconds: float
    evaluations: float
    errors: np.ndarray | None = None

    def judged(self, case: Case) -> Point:
        coverage = np.nan if self.errors is None else case.coverage(self.values, self.errors)
        return Point(self.seconds, case.error(self.values), self.evaluations, coverage)


@dataclass
class Contender:
    name: str
    run: Callable[[Case, int, int], Attempt]
    """From a case, a budget and a seed. It raises TimeoutError if it is hopelessly slow."""
    first_budget: Callable[[Case], int]
    curve: list[Point] = field(default_factory=list)
    gave_up: bool = False

    def step(self, cases: Sequence[Case], seeds: int) -> None:
        """Add the means over cases and seeds at the next budget."""
        points = []
        try:
            for case in cases:
                for seed in range(seeds):
                    attempt = self.run(case, self.first_budget(case) * 2 ** len(self.curve), seed)
                    points.append(attempt.judged(case))
                case.save()
        except TimeoutError:
            self.gave_up = True
            return
        self.curve.append(Point(*np.ma.masked_invalid(points).mean(axis=0).filled(np.nan).tolist()))

    def reached(self, target: float) -> bool:
        return any(point.error <= target for point in self.curve)

    def seconds_to(self, target: float) -> float:
        """Interpolated on log scales, between the points before and after reaching the target."""
        first = next(index for index, point in enumerate(self.curve) if point.error <= target)
        if first == 0:
            return self.curve[0].seconds
        before, after = np.log(np.maximum(self.curve[first - 1 : first + 1], 1e-12))
        share = (before[1] - np.log(target)) / (before[1] - after[1])
        return float(np.exp(before[0] + share * (after[0] - before[0])))

    def outlook(self, target: float) -> float:
        """The time that it may need, if its error falls somewhat faster than sampling's does."""
        if self.reached(target):
            return self.seconds_to(target)
        if self.gave_up:
            return np.inf
        return float(self.curve[-1].seconds * (self.curve[-1].error / target) ** _HOPEFUL_POWER)


def fastest(
    contenders: Sequence[Contender], cases: Sequence[Case], target: float, seeds: int
) -> Contender:
    """Always advance the contender with the best outlook, until that one has reached the target."""
    while not (best := min(contenders, key=lambda each: each.outlook(target))).reached(target):
        best.step(cases, seeds)
    return best
