"""A long text at a glance: one bar a passage."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ..data import Span
from ..explainers import Explanation
from . import style
from .panels import Panel, passage_sums, passages, value_range
from .strips import Strip, named_axis, stacked, value_axis


def passage_text(explanation: Explanation, passage: Span) -> str:
    return explanation.text[explanation.spans[passage[0]][0] : explanation.spans[passage[1] - 1][1]]


def overview(
    explanation: Explanation,
    panels: Sequence[Panel],
    title: str = "",
    subtitle: str = "",
    *,
    marks: Mapping[str, Sequence[bool]] | None = None,
    chosen: int | None = None,
) -> go.Figure:
    """Bars stand at x = 1, 2, ...; a mark is as tall as the share of its words marked."""
    parts = passages(explanation)
    x = list(range(1, len(parts) + 1))
    sums = [Panel(panel.name, passage_sums(panel.values, parts)) for panel in panels]
    low, high = value_range(sums)
    hovers = [
        "<br>".join(
            map(style.literal, textwrap.wrap(passage_text(explanation, part), 60, max_lines=5))
        )
        + "".join(f"<br><b>{style.literal(p.name)}: {style.number(p.values[i])}</b>" for p in sums)
        for i, part in enumerate(parts)
    ]
    strips = []
    for panel in sums:
        axis = value_axis(panel.name, low, high)
        colours = [style.colour(value) for value in panel.values]
        bars = {"type": "bar", "x": x, "y": panel.values.tolist(), "marker": {"color": colours}}
        # A clear bar of full height makes even a passage without effect easy to click.
        target = {"type": "bar", "x": x, "y": [high - low] * len(x), "base": low, "width": 1}
        backs = [f"rgba(138,143,152,{0.25 if at - 1 == chosen else 0})" for at in x]
        target |= {"marker": {"color": backs}, "hovertext": hovers, "hoverinfo": "text"}
        target["customdata"] = x
        traces = [target | style.STEADY, bars | style.STEADY | {"hoverinfo": "skip"}]
        strips.append(Strip(130 if len(panels) == 1 else 84, axis, traces))
        strips.append(Strip(8, {}, []))
    for name, flags in (marks or {}).items():
        shares = passage_sums(np.array(flags, dtype=float), parts) / np.diff(parts).ravel()
        mark = {"type": "bar", "x": x, "y": (0.9 * shares).tolist(), "hoverinfo": "skip"}
        mark |= {"name": name, "marker": {"color": style.MARK_COLOURS[name]}, **style.STEADY}
        strips.append(Strip(20, named_axis(name), [mark]))
    x_title = {"text": "Sentence", "standoff": 8, "font": {"size": 11}}
    figure = stacked(
        strips, {"range": [0.4, len(x) + 0.6], "title": x_title}, title, subtitle, b=44
    )
    if any(explanation.unread):
        first = next(at for at, (_, stop) in enumerate(parts, 1) if explanation.unread[stop - 1])
        shade = {"fillcolor": style.NEUTRAL, "opacity": 0.3, "line": {"width": 0}}
        box = {"x0": first - 0.5, "x1": len(x) + 0.5, "y0": 0, "y1": 1, "yref": "paper"}
        figure.layout.shapes = [{"type": "rect", "label": {"text": "not read"}, **box, **shade}]
    return figure
