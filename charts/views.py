"""An Explanation's charts, by the name of the view."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from ..data import Span
from ..errors import WordshapError
from ..explainers import Explanation
from . import style, wording
from .bars import word_bars
from .overview import overview
from .panels import PASSAGE_WORDS, Panel, panel
from .rankings import force, ranked

VIEWS = ("bars", "ranked", "force")
_LINKS = 2


def title(explanation: Explanation) -> str:
    return style.literal(wording.verdict(explanation), 80)


def key(explanation: Explanation) -> str:
    return style.key(explanation.target, is_number=not explanation.classes)


def is_long(explanation: Explanation) -> bool:
    """Whether its bars come as an overview, with one passage at a time beneath."""
    return len(explanation.words) > (PASSAGE_WORDS if explanation.unit == "word" else 12)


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
    return word_bars(e.words, panels, heading, key(e), **shown)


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


def plot(explanation: Explanation, view: str = "bars") -> go.Figure:
    bars, headings = panel(explanation), (title(explanation), key(explanation))
    if view == "ranked":
        return ranked(explanation.words, bars, *headings)
    if view == "force":
        return force(explanation.words, bars, explanation.base_value, *headings)
    if view != "bars":
        raise WordshapError(f"Unknown view {view!r}: choose from {', '.join(VIEWS)}.")
    if is_long(explanation):
        return overview(explanation, [bars], *headings)
    return whole_text_bars(explanation, [bars], title(explanation))
