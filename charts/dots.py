"""Means with their intervals, one row each, in panels that share an axis.

This is what a dot plot holds. ``html_dots`` draws it in the app, and ``exports`` for print.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from . import style

Numbers = Any
"""A list, an array or a column."""
Symbol = Literal["dot", "ring", "square", "diamond", "cross", "tick", "arrow"]
_MOST_TICKS = 5
_ROUND_STEPS = (1, 2, 5, 10)
_AXIS_PADDING = 0.06  # of the data's range, at each end


class Dot(NamedTuple):
    row: float
    mean: float
    interval: tuple[float, float] | None
    key: str | None
    detail: str


@dataclass(frozen=True)
class Dots:
    """One series of a panel."""

    name: str
    rows: Sequence[float]
    """Each dot's place among the labels. A fraction sets it a little above or below the row."""
    means: Numbers
    interval: tuple[Numbers, Numbers] | None = None
    colour: str = style.NEUTRAL
    symbol: Symbol = "dot"
    keys: Sequence[str] | None = None
    """What a click on each dot reports."""
    details: Sequence[str] | None = None

    def __iter__(self) -> Iterator[Dot]:
        """A missing mean has no dot, and a dot whose interval is not known has none."""
        means = np.asarray(self.means, dtype=float)
        unknown = np.full((2, len(means)), np.nan)
        ends = np.asarray(self.interval or unknown, dtype=float).T
        for place in np.flatnonzero(np.isfinite(means)).tolist():
            low, high = ends[place]
            yield Dot(
                self.rows[place],
                means[place],
                (low, high) if np.isfinite(ends[place]).all() else None,
                self.keys[place] if self.keys else None,
                self.details[place] if self.details else "",
            )


@dataclass(frozen=True, eq=False)
class DotPlot:
    labels: Sequence[str]
    """The rows, from the top."""
    panels: Mapping[str, Sequence[Dots]]
    """Each panel's series, by its title."""
    axis: str = ""
    lines: Mapping[str, float] = field(default_factory=dict)
    """Levels to compare with, by name."""

    @cached_property
    def _limits(self) -> tuple[float, float]:
        numbers = list(self.lines.values())
        for series in self.panels.values():
            for dots in series:
                numbers += [end for dot in dots for end in dot.interval or (dot.mean,)]
        low, high = min(numbers, default=0), max(numbers, default=0)
        padding = _AXIS_PADDING * ((high - low) or abs(high) or 1)
        return low - padding, high + padding

    def across(self, number: float) -> float:
        """Where a number lies on the axis, from 0 at the left to 1 at the right."""
        low, high = self._limits
        return (number - low) / (high - low)

    def down(self, row: float) -> float:
        """Where a row's middle lies, from 0 at the top to 1 at the bottom."""
        return (row + 0.5) / len(self.labels)

    @cached_property
    def ticks(self) -> dict[str, float]:
        """Round numbers along the axis, by how they are written."""
        low, high = self._limits
        least_step = (high - low) / _MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least_step))
        step = next(factor * power for factor in _ROUND_STEPS if factor * power >= least_step)
        counts = range(math.ceil(low / step), math.floor(high / step) + 1)
        return {f"{count * step:,.10g}".replace("-", "−"): count * step for count in counts}

    @property
    def legend(self) -> list[Dots]:
        """One series of each name. Where all have one name, there is nothing to tell apart."""
        named = {dots.name: dots for series in self.panels.values() for dots in series if any(dots)}
        return list(named.values()) if len(named) > 1 else []

    @property
    def line_names(self) -> list[tuple[str, float, int]]:
        """Each named level with its tier above the panel, since neighbours may lie close."""
        named = sorted((level, name) for name, level in self.lines.items() if name)
        return [(name, level, place % 2) for place, (level, name) in enumerate(named)]
