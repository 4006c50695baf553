"""Time to reach an error: each contender doubles its budget until it gets there."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .cases import Case


class Point(NamedTuple):
    seconds: float
    error: float


@dataclass
class Contender:
    name: str
    run: Callable[[Case, int, int], np.ndarray]
    """From a case, a budget and a seed, to values."""
    first_budget: Callable[[Case], int]
    curve: list[Point] = field(default_factory=list)

    def step(self, cases: Sequence[Case], seeds: int) -> None:
        """Add the mean time and mean error at the next budget."""
        points = []
        for case in cases:
            for seed in range(seeds):
                started = time.perf_counter()
                values = self.run(case, self.first_budget(case) * 2 ** len(self.curve), seed)
                points.append((time.perf_counter() - started, case.error(values)))
        self.curve.append(Point(*np.mean(points, axis=0).tolist()))

    def reached(self, target: float) -> bool:
        return bool(self.curve) and self.curve[-1].error <= target

    def seconds_to(self, target: float) -> float:
        """Interpolated on log scales between the last two points, once the target is reached."""
        if len(self.curve) == 1:
            return self.curve[0].seconds
        (before, after), goal = np.log(np.maximum(self.curve[-2:], 1e-12)), np.log(target)
        share = (before[1] - goal) / (before[1] - after[1])
        return float(np.exp(before[0] + share * (after[0] - before[0])))

    def outlook(self, target: float) -> float:
        """The time it may need if its error falls as fast as 1/time, which none here sustains."""
        if self.reached(target):
            return self.seconds_to(target)
        return self.curve[-1].seconds * self.curve[-1].error / target


def fastest(
    contenders: Sequence[Contender], cases: Sequence[Case], target: float, seeds: int
) -> Contender:
    """Always advance the contender with the best outlook, until that one has reached the target."""
    for contender in contenders:
        contender.step(cases, seeds)
    while not (best := min(contenders, key=lambda each: each.outlook(target))).reached(target):
        best.step(cases, seeds)
    return best
