"""TransSHAP's chart: a vertical bar for each word, in text order, wrapped into rows."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..explainers import Interaction
from . import style
from .panels import Panel, value_range
from .strips import Strip, named_axis, stacked, value_axis

_ROW_CHARACTERS, _LEAST_ROW_CHARACTERS, _LABEL_CHARACTERS = 92, 26, 30
_WORDS_PX, _MARK_PX, _LINK_PX, _GAP_PX = 30, 16, 15, 16


def word_bars(
    words: Sequence[str],
    panels: Sequence[Panel],
    title: str = "",
    subtitle: str = "",
    *,
    unread: Sequence[bool] = (),
    marks: Mapping[str, Sequence[bool]] | None = None,
    links: Sequence[Interaction] = (),
    struck: Sequence[bool] = (),
    first: int = 0,
) -> go.Figure:
    """``marks`` are rows of flags under the words; ``links`` join words that interact.

    Each bar and word carries its place in the text, counted from ``first``, for clicks.
    """
    crossed = [any(flags) for flags in zip_longest(unread, struck)]
    widths = np.array([_width(word) for word in words])
    rows = _wrap(widths)
    span = float(max(_LEAST_ROW_CHARACTERS, *(widths[row].sum() for row in rows)))
    bar_px = 210 if len(rows) * len(panels) == 1 else 120 if len(rows) * len(panels) < 5 else 90
    low, high = value_range(panels)
    tints = style.tints(panels[0].values, max(high, -low))
    if len(panels) > 1:
        tints = ["rgba(138,143,152,0.15)"] * len(words)
    hovers = [_hover(i, words, panels, bool(unread) and unread[i]) for i in range(len(words))]

    strips = []
    for row in rows:
        x = widths[row].cumsum() - widths[row] / 2
        clickable = {"customdata": list(range(first + row.start, first + row.stop)), **style.STEADY}
        for panel in panels:
            bars, zero = _bars(x, span, panel[row], hovers[row])
            strips.append(
                Strip(bar_px, value_axis(panel.name, low, high), [bars | clickable, zero])
            )
            strips.append(Strip(_GAP_PX if panel is not panels[-1] else 2, {}, []))
        labels = _labels(x, widths[row], words[row], tints[row], crossed[row], hovers[row])
        strips.append(Strip(_WORDS_PX, named_axis(), [labels | clickable]))
        for name, flags in (marks or {}).items():
            mark = _mark(x, widths[row], flags[row], name)
            strips.append(Strip(_MARK_PX, named_axis(name), [mark]))
        for link in links:
            if row.start <= link.first and link.second < row.stop:
                ends = x[[link.first - row.start, link.second - row.start]]
                strips.append(Strip(_LINK_PX, named_axis(), [_link(ends, link.value)]))
        strips.append(Strip(_GAP_PX, {}, []))
    x_axis = {"range": [0, span], "visible": False}
    return stacked(strips[:-1], x_axis, title, subtitle, r=96 if links else 12)


def _width(word: str) -> float:
    """In characters, wide ones and capitals counting for more, with room around."""
    sizes = (
        2 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() or c in "mw@" else 1
        for c in word[:_LABEL_CHARACTERS]
    )
    return max(sum(sizes), 1.5) + 1.6


def _wrap(widths: np.ndarray) -> list[slice]:
    """Rows of about equal width."""
    ends = widths.cumsum()
    count = int(np.ceil(ends[-1] / _ROW_CHARACTERS))
    cuts = np.searchsorted(ends - widths / 2, np.linspace(0, ends[-1], count + 1))
    return [slice(start, stop) for start, stop in pairwise(cuts.tolist()) if start < stop]


def _hover(index: int, words: Sequence[str], panels: Sequence[Panel], unread: bool) -> str:
    lines = [f"<b>{style.literal(words[index], 90)}</b>"]
    for panel in [] if unread else panels:
        margin = f" ± {panel.errors[index] * style.Z95:.2g}" if panel.errors is not None else ""
        value = style.number(panel.values[index]) + margin.removesuffix(" ± 0")
        lines.append(f"{style.literal(panel.name)}: {value}")
    return "<br>".join(lines + ["not read by the model"] * unread)


def _bars(x: np.ndarray, span: float, panel: Panel, hovers: list[str]) -> list[dict[str, Any]]:
    errors = {"array": panel.margins.tolist(), "color": style.NEUTRAL, "thickness": 1.3, "width": 3}
    bars = {
        "type": "bar",
        "name": style.literal(panel.name),
        "x": x.tolist(),
        "y": panel.values.tolist(),
        "width": 2.4,
        "marker": {"color": [style.colour(value) for value in panel.values], "line": {"width": 0}},
        "error_y": errors | {"visible": bool(panel.margins.any())},
        "hovertext": hovers,
        "hoverinfo": "text",
    }
    dashes = {"color": style.NEUTRAL, "width": 1, "dash": "dash"}
    zero = {"x": [0, span], "y": [0, 0], "mode": "lines", "line": dashes, "hoverinfo": "skip"}
    return [bars, {"type": "scatter", **zero}]


def _labels(
    x: np.ndarray,
    widths: np.ndarray,
    words: Sequence[str],
    tints: list[str],
    crossed: Sequence[bool],
    hovers: list[str],
) -> dict[str, Any]:
    """Boxes drawn as bars: their text shrinks to fit, so labels can never overlap."""
    texts = [style.literal(word, _LABEL_CHARACTERS) for word in words]
    for index in np.flatnonzero(crossed):
        texts[index] = f"<s>{texts[index]}</s>"
    return {
        "type": "bar",
        "name": "words",
        "x": x.tolist(),
        "y": [0.9] * len(x),
        "width": (widths - 0.35).tolist(),
        "text": texts,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 14},
        "marker": {"color": tints, "cornerradius": 4, "line": {"width": 0}},
        "hovertext": hovers,
        "hoverinfo": "text",
    }


def _mark(x: np.ndarray, widths: np.ndarray, flags: Sequence[bool], name: str) -> dict[str, Any]:
    chosen = np.array(flags, dtype=bool)
    return {
        "type": "bar",
        "name": name,
        "x": x[chosen].tolist() or [0],
        "y": [0.45] * int(chosen.sum()) or [0],
        "base": 0.28,
        "width": widths[chosen].tolist(),
        "marker": {"color": style.MARK_COLOURS.get(name, style.NEUTRAL), "line": {"width": 0}},
        "hoverinfo": "skip",
    }


def _link(ends: np.ndarray, value: float) -> dict[str, Any]:
    left, right = ends.tolist()
    return {
        "type": "scatter",
        "x": [left, left, right, right, right],
        "y": [0.9, 0.4, 0.4, 0.9, 0.5],
        "mode": "lines+text",
        "text": ["", "", "", "", f"  interaction {style.number(value)}"],
        "textposition": "middle right",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "line": {"color": style.colour(value), "width": 2},
        "hoverinfo": "skip",
    }
