"""Bars with whiskers: upright above the words of a text, or flat beside rows of text."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ...charts.panels import Panel, value_range
from ..sheet import Rows, WordBars
from .axes import CAP_EMS, TICK_EMS, Scale, bar_colour, draw_axis, ticks
from .canvas import FAINT, GREY, INK, Area, Canvas
from .lines import Line, Placed, Spacing, draw_line, draw_mark, extent, flow, write

# Lengths in ems.
_BAR = 0.9
_UNDER_BARS = Spacing(space=0.45, least_width=1.1, whole_units=True)
_TALL_STRIP, _STRIP, _ROW_GAP = 9, 5.5, 0.7
_COLUMN_GAP, _LEAST_COLUMN, _ROW_PADDING = 0.9, 6.5, 0.12
_COLUMN_SHARE, _LEAST_TEXT_SHARE = 0.2, 0.3  # of the width
_UPRIGHT_INTERVALS, _MOST_STRETCH = 4, 2
_TALL_ROWS = 30  # with more rows than this, the axis also stands above them


def draw_word_bars(canvas: Canvas, block: WordBars) -> None:
    """TransSHAP's chart. Every row and panel has the same axis."""
    units = np.array([token.unit for token in block.tokens if token.unit is not None])
    low, high = value_range([panel[units] for panel in block.panels])
    labels = ticks(low, high, _UPRIGHT_INTERVALS)
    gutter = max(map(canvas.measure, labels.values())) + 2 * TICK_EMS * canvas.em
    area = Area(canvas.area.left + gutter, canvas.area.right)
    inside = Area(area.left + TICK_EMS * canvas.em, area.right)
    lines = flow(canvas, block.tokens, inside, _UNDER_BARS)
    if len(lines) == 1:
        lines = [_stretched(lines[0], inside)]
    height = canvas.em * (_TALL_STRIP if len(lines) * len(block.panels) == 1 else _STRIP)
    for line in lines:
        for panel, mask in zip(block.panels, block.masks, strict=True):
            write(canvas, panel.name, area, GREY)
            top = canvas.y + canvas.line_height / 2  # half of the top label may stand above it
            scale = Scale(low, high, top + height, top)
            _draw_upright_axis(canvas, area, scale, labels)
            _draw_upright_bars(canvas, line, panel, scale)
            canvas.y = scale.start + TICK_EMS * canvas.em
            if mask:
                words = [each.token.word for each in line]
                draw_mark(canvas, line, [at is not None and mask[at] for at in words], is_mask=True)
        draw_line(canvas, line)
        canvas.y += _ROW_GAP * canvas.em


def _stretched(line: Line, area: Area) -> Line:
    """The line with its words spread out toward the area's whole width."""
    used = extent(line)
    factor = min(area.width / used.width, _MOST_STRETCH)
    return [
        Placed(token, Area(*(area.left + (x - used.left) * factor for x in place)))
        for token, place in line
    ]


def _draw_upright_axis(canvas: Canvas, area: Area, scale: Scale, labels: dict[float, str]) -> None:
    tick = TICK_EMS * canvas.em
    canvas.line((area.left, scale.start), (area.left, scale.end), GREY)
    canvas.line((area.left, scale(0)), (area.right, scale(0)), GREY, ems=0.05)
    for value, text in labels.items():
        y = scale(value)
        canvas.line((area.left - tick, y), (area.left, y), GREY)
        canvas.text(area.left - 2 * tick, y - canvas.line_height / 2, text, "right", GREY)


def _draw_upright_bars(canvas: Canvas, line: Line, panel: Panel, scale: Scale) -> None:
    """A unit of several words has one wide bar, which goes on in the next row if the unit does."""
    half, cap = _BAR * canvas.em / 2, CAP_EMS * canvas.em
    for unit, group in groupby(line, lambda placed: placed.token.unit):
        if unit is None:
            continue
        words = list(group)
        x, value, margin = extent(words).middle, panel.values[unit], panel.margins[unit]
        across = extent(words) if len(words) > 1 else Area(x - half, x + half)
        canvas.box(across, scale(0), scale(value), bar_colour(panel, unit))
        if margin:
            ends = scale(value - margin), scale(value + margin)
            canvas.line((x, ends[0]), (x, ends[1]), INK)
            for y in ends:
                canvas.line((x - cap, y), (x + cap, y), INK)


def text_width(canvas: Canvas, block: Rows, width: float) -> float:
    """The rows' text takes the width that it needs, as far as that leaves room for the bars."""
    least_column = max(_LEAST_COLUMN * canvas.em, _COLUMN_SHARE * width)
    room = width - len(block.panels) * (least_column + _COLUMN_GAP * canvas.em)
    most = max(room, _LEAST_TEXT_SHARE * width)
    flowed = [flow(canvas, row, Area(0, most)) for row in block.rows]
    if any(len(lines) > 1 for lines in flowed):
        return most
    return min(max((extent(lines[0]).width + 1 for lines in flowed), default=0), most)


def draw_rows(
    canvas: Canvas, block: Rows, area: Area, text_width: float, limits: tuple[float, float]
) -> None:
    write(canvas, block.heading, area, bold=True)
    if not block.rows:
        write(canvas, "There is no word to show.", area, GREY)
        return
    gap, count = _COLUMN_GAP * canvas.em, len(block.panels)
    text_area = Area(area.left, area.left + text_width)
    flowed = [flow(canvas, row, text_area) for row in block.rows]
    bars_area = Area(text_area.right + gap, area.right)
    columns = bars_area.columns(count, gap)
    scales = [Scale(*limits, *column) for column in columns]

    write_across(canvas, [panel.name for panel in block.panels], columns)
    if len(block.rows) > _TALL_ROWS:
        _draw_axes(canvas, scales)
    top = canvas.y
    for place, lines in enumerate(flowed):
        canvas.line((area.left, canvas.y), (area.right, canvas.y), FAINT, ems=0.03)
        row_top = canvas.y
        canvas.y += 2 * _ROW_PADDING * canvas.em
        for line in lines:
            draw_line(canvas, line)
        for panel, scale in zip(block.panels, scales, strict=True):
            _draw_flat_bar(canvas, panel, place, scale, (row_top + canvas.y) / 2)
    for scale in scales:
        canvas.line((scale(0), top), (scale(0), canvas.y), GREY, ems=0.05)
    _draw_axes(canvas, scales)
    write(canvas, block.axis, bars_area, GREY, align="center")


def write_across(canvas: Canvas, texts: Sequence[str], columns: Sequence[Area]) -> None:
    """Write a heading over each column."""
    top = bottom = canvas.y
    for text, column in zip(texts, columns, strict=True):
        canvas.y = top
        write(canvas, text, column, align="center")
        bottom = max(bottom, canvas.y)
    canvas.y = bottom


def _draw_axes(canvas: Canvas, scales: Sequence[Scale]) -> None:
    top = canvas.y
    for scale in scales:
        canvas.y = top
        draw_axis(canvas, scale)


def _draw_flat_bar(canvas: Canvas, panel: Panel, place: int, scale: Scale, y: float) -> None:
    half, cap = _BAR * canvas.em / 2, CAP_EMS * canvas.em
    value, margin = panel.values[place], panel.margins[place]
    canvas.box(Area(scale(0), scale(value)), y - half, y + half, bar_colour(panel, place))
    if margin:
        ends = scale(value - margin), scale(value + margin)
        canvas.line((ends[0], y), (ends[1], y), INK)
        for x in ends:
            canvas.line((x, y - cap), (x, y + cap), INK)
