"""An Explanation's charts, by the name of the view."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..data import Span
from ..errors import WordshapError
from ..evaluation.what_if import aligned
from ..explainers import Explanation
from . import style, wording
from .bars import Panel, word_bars
from .overview import PASSAGE_WORDS, overview
from .rankings import force, ranked

VIEWS = ("bars", "ranked", "force")
_LINKS = 2
_ALIGNED_WORDS = 1_000  # past the first edit; aligning can take quadratic time
_PHONE_CHARACTERS = 24


def panel(explanation: Explanation, name: str | None = None) -> Panel:
    return Panel(
        name or explanation.scale.replace("-", " "), explanation.values, explanation.errors
    )


def difference(first: Panel, second: Panel, unread: np.ndarray) -> Panel:
    """The first less the second, on the words that both read."""
    errors = None
    if first.errors is not None and second.errors is not None:
        errors = np.where(unread, 0, np.hypot(first.errors, second.errors))
    return Panel("difference", np.where(unread, 0, first.values - second.values), errors)


def title(explanation: Explanation) -> str:
    return style.literal(wording.verdict(explanation), 80)


def is_long(explanation: Explanation) -> bool:
    """Whether its bars come as an overview, with one passage at a time beneath."""
    return len(explanation.words) > (PASSAGE_WORDS if explanation.unit == "word" else 12)


def needs_width(words: Sequence[str]) -> bool:
    """Whether these words' labels would be too small to read on a phone."""
    return sum(len(word) + 2 for word in words) > _PHONE_CHARACTERS


def whole_text_bars(
    explanation: Explanation,
    panels: Sequence[Panel],
    heading: str,
    marks: Mapping[str, Sequence[bool]] | None = None,
    struck: Sequence[bool] = (),
) -> go.Figure:
    """Word bars for a text that is not long. Interactions are drawn under a single panel only."""
    e = explanation
    links = e.interactions[:_LINKS] if len(panels) == 1 else ()
    shown: dict[str, Any] = {"unread": e.unread, "marks": marks, "links": links, "struck": struck}
    return word_bars(e.words, panels, heading, style.key(e.target), **shown)


def passage_bars(
    explanation: Explanation,
    panels: Sequence[Panel],
    passage: Span,
    marks: Mapping[str, Sequence[bool]],
    struck: Sequence[bool] = (),
    headings: tuple[str, str] = ("", ""),
) -> go.Figure:
    part = slice(*passage)
    return word_bars(
        explanation.words[part],
        [panel[part] for panel in panels],
        *headings,
        unread=explanation.unread[part],
        marks={name: flags[part] for name, flags in marks.items()},
        struck=struck[part],
        first=part.start,
    )


def before_and_after(before: Explanation, after: Explanation) -> go.Figure:
    """Two versions of a text on one row of words. Of a long one, the part around the first edit."""
    same = sum(takewhile(bool, map(eq, before.words, after.words)))
    near = slice(max(same - PASSAGE_WORDS, 0), same + _ALIGNED_WORDS)
    places = np.array(aligned(before.words[near], after.words[near]))
    places[places >= 0] += near.start
    start = int(np.argmax((places < 0).any(axis=1))) - PASSAGE_WORDS // 4
    start = max(min(start, len(places) - PASSAGE_WORDS), 0)
    old, new = places[start : start + PASSAGE_WORDS].T
    words = [before.words[i] if j < 0 else after.words[j] for i, j in zip(old, new, strict=True)]
    panels = [
        Panel(
            name,
            np.append(e.values, 0)[at],
            None if e.errors is None else np.append(e.errors, 0)[at],
        )
        for name, e, at in (("before", before, old), ("after", after, new))
    ]
    marks = {"Added": (old < 0).tolist()} if (old < 0).any() else {}
    return word_bars(
        words, panels, "", style.key(before.target), marks=marks, struck=(new < 0).tolist()
    )


def plot(explanation: Explanation, view: str = "bars") -> go.Figure:
    bars, headings = panel(explanation), (title(explanation), style.key(explanation.target))
    if view == "ranked":
        return ranked(explanation.words, bars, *headings)
    if view == "force":
        return force(explanation.words, bars, explanation.base_value, *headings)
    if view != "bars":
        raise WordshapError(f"Unknown view {view!r}: choose from {', '.join(VIEWS)}.")
    if is_long(explanation):
        return overview(explanation, [bars], *headings)
    return whole_text_bars(explanation, [bars], title(explanation))
