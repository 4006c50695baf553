"""Draws a chart as SVG or PNG for print. Plotly's own export would need a browser installed.

It reads the Plotly figure, so each chart is laid out once. It knows what our charts of
explanations and surveys use: bars, lines, and labels.
"""

import html
import io
import re
import warnings
from collections.abc import Sequence
from threading import Lock
from typing import Any

import matplotlib
import numpy as np
import plotly.graph_objects as go
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..charts import style

_PIXEL = 0.72  # in points, at 100 pixels an inch
_FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC")
_drawing = Lock()  # Matplotlib's settings are process-wide
Part = dict[str, Any]
# A PNG shows a box for a character that no font has; the reader's own fonts draw an SVG.
warnings.filterwarnings("ignore", "Glyph .* missing")


def image(figure: go.Figure, format: str, width: int = 960) -> bytes:
    content = figure.to_plotly_json()
    installed = font_manager.get_font_names()
    settings: Any = {
        "font.family": [name for name in _FONTS if name in installed] + ["sans-serif"],
        "font.size": 12 * _PIXEL,
        "text.parse_math": False,
        "svg.fonttype": "none",  # words stay text, which can be searched and edited
        "svg.hashsalt": "wordshap",
    }
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(settings):
        page = _page(content["data"], content["layout"], width)
        undated = {"Date": None} if format == "svg" else None
        page.savefig(file, format=format, dpi=300, bbox_inches="tight", metadata=undated)
    return file.getvalue()


def _page(traces: Sequence[Part], layout: Part, width: int) -> Figure:
    height, margin = layout["height"], layout["margin"]
    page = Figure((width / 100, height / 100))
    left, bottom = margin["l"] / width, margin["b"] / height
    area = np.array([1 - left - margin["r"] / width, 1 - bottom - margin["t"] / height])
    paper = page.add_axes((left, bottom, *area), frameon=False, xticks=[], yticks=[])
    plots: dict[tuple[str, str], Axes] = {}
    for trace in traces:
        x, y = names = trace.get("xaxis", "x"), trace.get("yaxis", "y")
        across, up = (layout.get(f"{name[0]}axis{name[1:]}", {}) for name in names)
        if names not in plots:
            (x0, x1), (y0, y1) = across.get("domain", (0, 1)), up.get("domain", (0, 1))
            plots[names] = paper.inset_axes((x0, y0, x1 - x0, y1 - y0))
            _frame(
                plots[names],
                across | {"visible": across.get("visible", across.get("anchor", y) == y)},
                up,
            )
        (_bars if trace["type"] == "bar" else _line)(plots[x, y], trace)
    first = next(iter(plots.values()), paper)
    for shape in layout.get("shapes", ()):
        ends = (shape["x0"], shape["x1"])
        if shape["type"] == "line":
            first.plot(ends, (shape["y0"], shape["y1"]), color=style.NEUTRAL)
        else:
            first.axvspan(*ends, color=style.NEUTRAL, alpha=0.3, linewidth=0)
            first.text(
                sum(ends) / 2, sum(first.get_ylim()) / 2, shape["label"]["text"], ha="center"
            )
    for note in layout.get("annotations", ()):
        home, edge = (paper, "top") if note.get("xref") == "paper" else (first, "center")
        home.text(note["x"], note["y"], _plain(note["text"]), ha="center", va=edge, size=10)
    _headings(page, layout["title"], height)
    return page


def _headings(page: Figure, title: Part, height: int) -> None:
    lines = [title.get("text", ""), title.get("subtitle", {}).get("text", "")]
    for index, line in enumerate(filter(None, lines)):
        size = title["font"]["size"] if not index else 13
        page.text(0.005, 1 - (24 + 24 * index) / height, _plain(line), size=size * _PIXEL)


def _frame(plot: Axes, across: Part, up: Part) -> None:
    plot.patch.set_visible(False)
    plot.spines[:].set_visible(False)
    plot.tick_params(length=0)
    plot.use_sticky_edges = False
    for axis, looks, limit in (
        (plot.xaxis, across, plot.set_xlim),
        (plot.yaxis, up, plot.set_ylim),
    ):
        axis.set_visible(looks.get("visible", True))
        axis.set_label_text(_plain(looks.get("title", {}).get("text", "")))
        if "tickvals" in looks:
            axis.set_ticks(looks["tickvals"], [_plain(text) for text in looks["ticktext"]])
        else:
            axis.set_major_locator(MaxNLocator(looks.get("nticks", 8), steps=[1, 2, 5, 10]))
        if "range" in looks:
            limit(*looks["range"])
    if up.get("autorange") == "reversed":
        plot.invert_yaxis()


def _bars(plot: Axes, trace: Part) -> None:
    flat = trace.get("orientation") == "h"
    places, sizes = (trace["y"], trace["x"]) if flat else (trace["x"], trace["y"])
    if not len(places):
        return
    colours, edge = trace["marker"]["color"], trace["marker"].get("line", {}).get("color", "none")
    fill = _colour(colours) if isinstance(colours, str) else [_colour(each) for each in colours]
    thickness = trace.get("width", 0.8) or 0.8
    draw = plot.barh if flat else plot.bar
    bars = draw(places, sizes, thickness, trace.get("base", 0), color=fill, edgecolor=edge)
    errors = trace.get("error_x" if flat else "error_y", {})
    if errors and errors.get("visible", True):
        whiskers = {"xerr" if flat else "yerr": errors["array"]}
        plot.errorbar(
            trace["x"], trace["y"], fmt="none", ecolor="#555", linewidth=0.8, capsize=2, **whiskers
        )
    for bar, text in zip(bars, trace.get("text", ()), strict=False):
        colour = trace.get("textfont", {}).get("color", "black")
        x, y = bar.get_center()
        label = plot.text(x, y, _plain(text), ha="center", va="center", color=colour)
        label.set_fontsize(13 * _PIXEL)
        label.set_alpha(0.45 if text.startswith("<s>") else 1)
        if flat:  # a force's label is shown only where it fits
            plot.autoscale_view()
            label.set_visible(label.get_window_extent().width < abs(bar.get_window_extent().width))


def _line(plot: Axes, trace: Part) -> None:
    line = trace["line"]
    dashes = "--" if "dash" in line else "-"
    plot.plot(
        trace["x"], trace["y"], dashes, color=_colour(line["color"]), linewidth=0.9, clip_on=False
    )
    for x, y, text in zip(trace["x"], trace["y"], trace.get("text", ()), strict=False):
        plot.text(x, y, _plain(text), va="center", size=11 * _PIXEL)


def _colour(css: str) -> Any:
    if not css.startswith("rgba"):
        return css
    *channels, alpha = map(float, css[5:-1].split(","))
    return (*(channel / 255 for channel in channels), alpha)


def _plain(text: str) -> str:
    """Users' text reaches a chart escaped, so every tag here is the chart's own."""
    text = html.unescape(re.sub(r"<[^>]*>", "", text.replace("<br>", "\n")))
    return re.sub(r"[\0-\x09\x0b-\x1f\ufffe\uffff]", "", text)  # XML has no place for these
