"""What a chart of words shows, whichever way it is drawn."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..data import Document, Span
from ..explainers import Explanation
from . import style

Marks = Mapping[str, Sequence[bool]]
"""Rows of flags with one flag for each word, such as a rationale, by their names."""
PASSAGE_WORDS = 64


@dataclass(frozen=True)
class Panel:
    """One set of bars over the words."""

    name: str
    values: np.ndarray
    errors: np.ndarray | None = None

    def __getitem__(self, words: slice | np.ndarray) -> "Panel":
        errors = None if self.errors is None else self.errors[words]
        return Panel(self.name, self.values[words], errors)

    @cached_property
    def margins(self) -> np.ndarray:
        """Half the width of each value's 95% interval."""
        return np.zeros(len(self.values)) if self.errors is None else style.Z95 * self.errors

    @cached_property
    def unsure(self) -> np.ndarray:
        """For each value, whether its interval leaves its sign open."""
        return self.margins > np.abs(self.values)

    @property
    def colours(self) -> list[str]:
        """Each bar's colour in CSS, which is faded if its sign is open."""
        pairs = zip(self.values, self.unsure, strict=True)
        return [style.colour(value, style.UNSURE_TINT if faded else 1) for value, faded in pairs]


def panel(explanation: Explanation, name: str | None = None) -> Panel:
    """An explanation's values, by default under the name of their scale."""
    name = name or explanation.scale.replace("-", " ")
    return Panel(name, explanation.values, explanation.errors)


def difference(first: Panel, second: Panel, unread: np.ndarray) -> Panel:
    """The first less the second, on the words that both read."""
    errors = None
    if first.errors is not None and second.errors is not None:
        errors = np.where(unread, 0, np.hypot(first.errors, second.errors))
    return Panel("difference", np.where(unread, 0, first.values - second.values), errors)


def value_range(panels: Sequence[Panel]) -> tuple[float, float]:
    """An axis that holds zero and every interval, with a little room."""
    low = min(float(np.min(panel.values - panel.margins, initial=0)) for panel in panels)
    high = max(float(np.max(panel.values + panel.margins, initial=0)) for panel in panels)
    room = 0.08 * (high - low) or 0.01
    return low - room, high + room


def passages(explanation: Explanation) -> list[Span]:
    """The sentences as ranges of units. Long ones are cut into parts that a chart can show."""
    cut: list[Span] = []
    for first, stop in explanation.sentences:
        count = math.ceil((stop - first) / PASSAGE_WORDS)
        cut += pairwise(np.linspace(first, stop, count + 1, dtype=int).tolist())
    return cut


def passage_sums(values: np.ndarray, parts: Sequence[Span]) -> np.ndarray:
    return np.add.reduceat(values, [first for first, _ in parts])


@dataclass(frozen=True)
class WordChart:
    """Values over a document. A unit is a word, or a run of words such as a phrase."""

    document: Document
    units: Sequence[Span]
    """Each unit, as a range of the document's words."""
    passages: Sequence[Span]
    """Each passage, as a range of units. A part of a pair that is held fixed has none."""
    panels: Sequence[Panel]
    unread: Sequence[bool]
    """For each unit, whether it lies past what the model reads."""
    marks: Marks = field(default_factory=dict)
    struck: frozenset[int] = frozenset()
    """The places of the words that are crossed out."""
    passage_errors: np.ndarray | None = None
    """The standard error of the sum of each passage's values in the first panel, if it is known."""
    inner: "WordChart | None" = None
    """The same values word by word, if a click is to open a unit into its words."""

    @property
    def playing(self) -> Span:
        """The range of the units that have values."""
        return self.passages[0][0], self.passages[-1][1]

    @property
    def is_long(self) -> bool:
        """Whether it comes as an overview, with the bars of one passage at a time."""
        first, stop = self.words_of(self.playing)
        return stop - first > PASSAGE_WORDS

    def words_of(self, units: Span) -> Span:
        """A range of units as a range of words."""
        return self.units[units[0]][0], self.units[units[1] - 1][1]

    def opening(self, units: Span, first_words: Collection[int]) -> tuple["WordChart", list[Span]]:
        """The chart of a range of units, in which those that start at these words are opened.

        Also returns the opened units.
        """
        opened = []
        sources: list[tuple[WordChart, int]] = []
        for place in range(*units):
            first, stop = self.units[place]
            if self.inner and first in first_words and stop - first > 1:
                opened.append((first, stop))
                sources += [(self.inner, word) for word in range(first, stop)]
            else:
                sources.append((self, place))
        panels = []
        for index, own in enumerate(self.panels):
            values = np.array([chart.panels[index].values[at] for chart, at in sources])
            margins = np.array([chart.panels[index].margins[at] for chart, at in sources])
            panels.append(Panel(own.name, values, margins / style.Z95))
        chart = replace(
            self,
            units=[chart.units[at] for chart, at in sources],
            passages=[(0, len(sources))],
            panels=panels,
            unread=[chart.unread[at] for chart, at in sources],
        )
        return chart, opened

    def passage_panels(self) -> list[Panel]:
        """The panels with one value for each passage."""
        if all(stop - first == 1 for first, stop in self.passages):
            return [panel[slice(*self.playing)] for panel in self.panels]
        errors = [self.passage_errors] + [None] * (len(self.panels) - 1)
        return [
            Panel(panel.name, passage_sums(panel.values, self.passages), own)
            for panel, own in zip(self.panels, errors, strict=True)
        ]

    def strongest_passage(self) -> int:
        return int(np.abs(self.passage_panels()[-1].values).argmax())


def word_chart(
    document: Document, explanation: Explanation, marks: Marks | None = None
) -> WordChart:
    """The chart of one explanation of ``document``."""
    e, word_starts = explanation, [start for start, _ in document.spans]
    firsts = np.searchsorted(word_starts, [start for start, _ in e.spans]).tolist()
    units = list(pairwise([*firsts, len(word_starts)]))
    playing = [passage for passage in passages(e) if e.parts[passage[0]] != e.fixed]
    chart = WordChart(document, units, playing, [panel(e)], e.unread, marks or {})
    if e.sentence_errors is None or len(e.sentence_errors) != len(e.sentences):
        return chart
    # A part of a long sentence takes the whole sentence's error.
    starts = [first for first, _ in e.sentences]
    sentences = np.searchsorted(starts, [first for first, _ in playing], side="right") - 1
    return replace(chart, passage_errors=e.sentence_errors[sentences])
