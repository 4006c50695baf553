"""A figure made of horizontal strips that share one x axis."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from . import style


class Strip(NamedTuple):
    pixels: int
    axis: dict[str, Any]
    traces: list[dict[str, Any]]


def value_axis(name: str, low: float, high: float) -> dict[str, Any]:
    title = {"text": style.literal(name, 30).replace("-", "-<br>", 1), "font": {"size": 12}}
    return {"range": [low, high], "title": title, "nticks": 5, "tickfont": {"size": 11}}


def named_axis(name: str = "") -> dict[str, Any]:
    return {"range": [0, 1], "tickvals": [0.5], "ticktext": [name], "tickfont": {"size": 11}}


def stacked(
    strips: Sequence[Strip], x_axis: dict[str, Any], title: str, subtitle: str, **margin: int
) -> go.Figure:
    """The strips from the top down. One without traces is a gap."""
    height = sum(strip.pixels for strip in strips)
    layout = style.layout(height, title, subtitle, margin={"l": 92, **margin})
    bare = {"fixedrange": True, "showgrid": False, "zeroline": False}
    data, below, count, name = [], height, 0, "y"
    for pixels, axis, traces in strips:
        below -= pixels
        if traces:
            count += 1
            name = f"y{count}" if count > 1 else "y"
            domain = [below / height, (below + pixels - 3) / height]
            layout[name.replace("y", "yaxis")] = axis | bare | {"domain": domain}
            data += [trace | {"yaxis": name} for trace in traces]
    return style.figure(data, layout | {"xaxis": x_axis | bare | {"anchor": name}})
