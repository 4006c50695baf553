"""Draws a dot plot."""

import math
from collections.abc import Sequence
from itertools import pairwise

from matplotlib.colors import to_rgb

from ...charts.dots import DotPlot, Dots, Symbol
from ..sheet import shortened
from .canvas import FAINT, GREY, Area, Canvas, Point

# Lengths in ems.
_ROW, _GAP, _RADIUS, _STROKE = 1.7, 1.2, 0.32, 0.11
_LONGEST_LABEL = 44
_GRID_POINTS = 0.5
_CIRCLE = [(math.cos(step * math.pi / 12), math.sin(step * math.pi / 12)) for step in range(25)]
_FILLED: dict[Symbol, list[Point]] = {
    "dot": _CIRCLE,
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
}
_STROKED: dict[Symbol, list[list[Point]]] = {
    "ring": [_CIRCLE],
    "diamond": [[(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)]],
    "cross": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
    "tick": [[(0, -1), (0, 1)]],
    "arrow": [[(-0.5, -1), (0.5, 0), (-0.5, 1)]],
}


def draw_dot_plot(canvas: Canvas, plot: DotPlot) -> None:
    labels = [shortened(label, _LONGEST_LABEL) for label in plot.labels]
    labels_end = canvas.area.left + max(map(canvas.measure, labels))
    gap, titles_top = _GAP * canvas.em, canvas.y
    tiers = len({tier for *_, tier in plot.line_names})
    top = titles_top + (1 + tiers) * canvas.line_height
    height = _ROW * canvas.em * len(labels)
    for row, label in enumerate(labels):
        middle = top + height * plot.down(row)
        canvas.text(labels_end, middle - canvas.line_height / 2, label, "right")
    columns = Area(labels_end + gap, canvas.area.right - gap).columns(len(plot.panels), 2 * gap)
    for (title, series), column in zip(plot.panels.items(), columns, strict=True):
        canvas.text(column.middle, titles_top, title, "center", bold=True)
        _draw_panel(canvas, plot, series, column, top, height)
    canvas.y = top + height + 2.2 * canvas.line_height
    _draw_legend(canvas, plot.legend)


def _draw_panel(
    canvas: Canvas, plot: DotPlot, series: Sequence[Dots], area: Area, top: float, height: float
) -> None:
    def x(number: float) -> float:
        return area.left + area.width * plot.across(number)

    bottom = top + height
    for written, number in plot.ticks.items():
        # A box, because the canvas draws its lines over the dots.
        canvas.box(
            Area(x(number) - _GRID_POINTS / 2, x(number) + _GRID_POINTS / 2), top, bottom, FAINT
        )
        canvas.text(x(number), bottom, written, "center", GREY)
    canvas.text(area.middle, bottom + canvas.line_height, plot.axis, "center", GREY)
    for level in plot.lines.values():
        canvas.line((x(level), top), (x(level), bottom), GREY, _STROKE, dotted=True)
    for name, level, tier in plot.line_names:
        canvas.text(x(level), top - (1 + tier) * canvas.line_height, name, "center", GREY)
    for dots in series:
        for dot in dots:
            y = top + height * plot.down(dot.row)
            if dot.interval:
                low, high = dot.interval
                canvas.line((x(low), y), (x(high), y), to_rgb(dots.colour), _STROKE)
            _draw_symbol(canvas, dots, (x(dot.mean), y))


def _draw_legend(canvas: Canvas, legend: Sequence[Dots]) -> None:
    left = canvas.area.left + canvas.em
    for dots in legend:
        _draw_symbol(canvas, dots, (left, canvas.y + canvas.line_height / 2))
        canvas.text(left + 2 * _RADIUS * canvas.em, canvas.y, dots.name)
        left += canvas.measure(dots.name) + 2 * _GAP * canvas.em
    if legend:
        canvas.y += canvas.line_height


def _draw_symbol(canvas: Canvas, dots: Dots, centre: Point) -> None:
    def placed(points: list[Point]) -> list[Point]:
        radius = _RADIUS * canvas.em
        return [(centre[0] + radius * x, centre[1] + radius * y) for x, y in points]

    colour = to_rgb(dots.colour)
    if dots.symbol in _FILLED:
        canvas.shape(placed(_FILLED[dots.symbol]), colour)
        return
    for stroke in _STROKED[dots.symbol]:
        for start, end in pairwise(placed(stroke)):
            canvas.line(start, end, colour, _STROKE)
