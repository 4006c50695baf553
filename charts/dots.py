"""Means with their intervals, one row each, in panels side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from . import style

Numbers = Any
"""A list, an array or a column."""


@dataclass(frozen=True)
class Dots:
    name: str
    rows: Sequence[float]
    means: Numbers
    interval: tuple[Numbers, Numbers] | None = None
    colour: str = style.NEUTRAL
    symbol: str | Sequence[str] = "circle"
    keys: Sequence[Any] | None = None
    """What a click on each dot reports."""
    details: Sequence[str] | None = None


def dot_plot(
    labels: Sequence[str],
    panels: Mapping[str, Sequence[Dots]],
    axis: str = "",
    lines: Mapping[str, float] | None = None,
    row_pixels: int = 26,
) -> go.Figure:
    """Panels share both axes. ``lines`` are levels to compare with, by name."""
    traces, shapes, notes, named = [], [], [], set()
    several = len({dots.name for series in panels.values() for dots in series}) > 1
    axis_room = 48 if axis else 28
    layout = style.layout(
        max(row_pixels * len(labels), 80), margin={"t": 44, "b": axis_room + (34 if several else 0)}
    )
    for index, (title, series) in enumerate(panels.items()):
        x = f"x{index + 1}" if index else "x"
        layout[x.replace("x", "xaxis")] = {
            "domain": [index / len(panels) + 0.02, (index + 1) / len(panels) - 0.02],
            "title": {"text": style.literal(axis), "font": {"size": 12}, "standoff": 8},
            "zeroline": False,
            "showgrid": True,
            "fixedrange": True,
            "nticks": 7,
            "anchor": "y",
        } | ({"matches": "x"} if index else {})
        for dots in filter(lambda dots: len(dots.rows), series):
            traces.append(_trace(dots, labels) | {"xaxis": x, "showlegend": dots.name not in named})
            named.add(dots.name)
        above = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
        heading = {
            "text": f"<b>{style.literal(title, 60)}</b>",
            "yshift": 16 if any(lines or ()) else 0,
        }
        notes.append({"x": 0.5, "xref": f"{x} domain", **above, **heading})
        by_level = sorted((lines or {}).items(), key=lambda item: item[1])
        for place, (name, level) in enumerate(by_level):
            line = {"color": style.NEUTRAL, "dash": "dot", "width": 1.5}
            span = {"x0": level, "x1": level, "xref": x, "y0": 0, "y1": 1, "yref": "paper"}
            shapes.append({"type": "line", "line": line, **span})
            # The last two of several levels may lie close, so their names point apart.
            sides = (
                {len(by_level) - 2: "right", len(by_level) - 1: "left"} if len(by_level) > 2 else {}
            )
            label = {"text": name, "font": {"size": 11}, "xanchor": sides.get(place, "center")}
            notes.append({"x": level, "xref": x, **label, **above})
    rows = {
        "tickvals": list(range(len(labels))),
        "ticktext": [style.literal(label, 44) + " " for label in labels],
        "range": [len(labels) - 0.5, -0.5],
        "automargin": True,
        "zeroline": False,
        "showgrid": False,
        "fixedrange": True,
    }
    legend = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0}
    more = {"showlegend": several, "legend": legend, "hovermode": "closest", "yaxis": rows}
    return style.figure(traces, layout | more | {"shapes": shapes, "annotations": notes})


def _trace(dots: Dots, labels: Sequence[str]) -> dict[str, Any]:
    means = np.asarray(dots.means, dtype=float)
    hovers = [
        f"{style.literal(labels[round(row)])}<br>{style.literal(dots.name)}: {mean:.3g}"
        for row, mean in zip(dots.rows, means, strict=True)
    ]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "name": style.literal(dots.name),
        "x": means.tolist(),
        "y": list(dots.rows),
        "marker": {
            "color": dots.colour,
            "symbol": dots.symbol,
            "size": 10,
            "line": {"width": 1.5, "color": dots.colour},
        },
        "hoverinfo": "text",
        **style.STEADY,
    }
    if dots.interval:
        low, high = (np.asarray(end, dtype=float) for end in dots.interval)
        ends = {"array": (high - means).tolist(), "arrayminus": (means - low).tolist()}
        trace["error_x"] = {**ends, "color": dots.colour, "thickness": 1.5, "width": 0}
        hovers = [f"{h} ({a:.3g} to {b:.3g})" for h, a, b in zip(hovers, low, high, strict=True)]
    if dots.details:
        hovers = [f"{hover}<br>{more}" for hover, more in zip(hovers, dots.details, strict=True)]
    if dots.keys:
        trace["customdata"] = list(dots.keys)
    return trace | {"hovertext": hovers}
