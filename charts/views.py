"""An Explanation's charts, by the name of the view."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ..errors import WordshapError
from ..explainers import Explanation
from . import style
from .bars import Panel, word_bars
from .overview import PASSAGE_WORDS, overview
from .rankings import force, ranked

VIEWS = ("bars", "ranked", "force")
_LINKS = 2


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
    name = style.literal(explanation.predicted, 40)
    return f"Predicted class: {name} ({100 * explanation.probabilities.max():.2f} %)"


def is_long(explanation: Explanation) -> bool:
    """Whether its bars come as an overview, with one passage at a time beneath."""
    return len(explanation.words) > (PASSAGE_WORDS if explanation.unit == "word" else 12)


def whole_text_bars(
    explanation: Explanation,
    panels: Sequence[Panel],
    heading: str,
    marks: Mapping[str, Sequence[bool]] | None = None,
) -> go.Figure:
    """Word bars for a text that is not long. Interactions are drawn under a single panel only."""
    e = explanation
    links = e.interactions[:_LINKS] if len(panels) == 1 else ()
    return word_bars(
        e.words, panels, heading, style.key(e.target), unread=e.unread, marks=marks, links=links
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
