"""A long text at a glance: one bar a passage."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from ..data import Span
from ..explainers import Explanation
from . import style
from .panels import Marks, Panel, panel, passage_sums, passages, value_range
from .strips import Strip, named_axis, stacked, value_axis


def passage_text(explanation: Explanation, passage: Span) -> str:
    return explanation.text[explanation.spans[passage[0]][0] : explanation.spans[passage[1] - 1][1]]


def overview(explanation: Explanation, marks: Marks, title: str, subtitle: str) -> go.Figure:
    """Bars stand at x = 1, 2, ...; a mark is as tall as the share of its words marked."""
    parts = passages(explanation)
    x = list(range(1, len(parts) + 1))
    sums = Panel(panel(explanation).name, passage_sums(explanation.values, parts))
    low, high = value_range([sums])
    hovers = []
    for part, value in zip(parts, sums.values, strict=True):
        lines = textwrap.wrap(passage_text(explanation, part), 60, max_lines=5)
        total = f"<b>{sums.name}: {style.number(value)}</b>"
        hovers.append("<br>".join([*map(style.literal, lines), total]))
    bars = {"type": "bar", "x": x, "y": sums.values.tolist(), "marker": {"color": sums.colours}}
    # A clear bar of full height shows the text of even a passage without effect.
    clear = {"type": "bar", "x": x, "y": [high - low] * len(x), "base": low, "width": 1}
    clear |= {"marker": {"color": "rgba(0,0,0,0)"}, "hovertext": hovers, "hoverinfo": "text"}
    traces = [clear, bars | {"hoverinfo": "skip"}]
    strips = [Strip(130, value_axis(sums.name, low, high), traces), Strip(8, {}, [])]
    for name, flags in marks.items():
        shares = passage_sums(np.array(flags, dtype=float), parts) / np.diff(parts).ravel()
        mark = {"type": "bar", "x": x, "y": (0.9 * shares).tolist(), "hoverinfo": "skip"}
        mark |= {"name": name, "marker": {"color": style.MARK_COLOURS[name]}}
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
