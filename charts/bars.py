"""TransSHAP's chart: a vertical bar for each word, in text order, wrapped into rows."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..explainers import Explanation
from . import panels, style
from .panels import Marks, Panel, value_range
from .strips import Strip, named_axis, stacked, value_axis

_ROW_CHARACTERS, _LEAST_ROW_CHARACTERS, _LABEL_CHARACTERS = 92, 26, 30
_WORDS_PX, _MARK_PX, _LINK_PX, _GAP_PX = 30, 16, 15, 16
_LINKS = 2


def word_bars(e: Explanation, marks: Marks, title: str, subtitle: str) -> go.Figure:
    """Beneath the words stand the marks, and links between the words that interact most."""
    widths, panel = np.array([_width(word) for word in e.words]), panels.panel(e)
    rows, links = _wrap(widths), e.interactions[:_LINKS]
    span = float(max(_LEAST_ROW_CHARACTERS, *(widths[row].sum() for row in rows)))
    bar_px = 210 if len(rows) == 1 else 120 if len(rows) < 5 else 90
    low, high = value_range([panel])
    tints = style.tints(panel.values, max(high, -low))
    hovers = [_hover(e, index, panel) for index in range(len(e.words))]

    strips = []
    for row in rows:
        x = widths[row].cumsum() - widths[row] / 2
        bars = _bars(x, span, panel[row], hovers[row])
        strips += [Strip(bar_px, value_axis(panel.name, low, high), bars), Strip(2, {}, [])]
        labels = _labels(x, widths[row], e.words[row], tints[row], e.unread[row], hovers[row])
        strips.append(Strip(_WORDS_PX, named_axis(), [labels]))
        for name, flags in marks.items():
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


def _hover(e: Explanation, index: int, panel: Panel) -> str:
    word = f"<b>{style.literal(e.words[index], 90)}</b><br>"
    if e.unread[index]:
        return f"{word}not read by the model"
    margin = f" ± {panel.margins[index]:.2g}" if panel.margins[index] else ""
    return f"{word}{panel.name}: {style.number(panel.values[index])}{margin}"


def _bars(x: np.ndarray, span: float, panel: Panel, hovers: list[str]) -> list[dict[str, Any]]:
    errors = {"array": panel.margins.tolist(), "color": style.NEUTRAL, "thickness": 1.3, "width": 3}
    bars = {
        "type": "bar",
        "name": style.literal(panel.name),
        "x": x.tolist(),
        "y": panel.values.tolist(),
        "width": 2.4,
        "marker": {"color": panel.colours, "line": {"width": 0}},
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
