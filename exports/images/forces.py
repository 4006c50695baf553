"""The force view: values that raise the output push from the left, the others from the right."""

from collections.abc import Sequence

import numpy as np

from ..sheet import Forces, plus_minus, signed
from .axes import Scale, bar_colour, draw_axis, label_area
from .canvas import GREY, INK, Area, Canvas
from .lines import wrapped, write

# Lengths in ems.
_HEIGHT, _POINT, _LEADER, _LABEL_GAP, _WIDEST_LABEL = 1.6, 0.4, 1.4, 0.6, 9
_LABEL_LINES = 3
_WHITE = (1.0, 1.0, 1.0)


def force_range(blocks: Sequence[Forces]) -> tuple[float, float]:
    """An axis that holds every block's forces, with a little room."""
    low = min(each.base_value + each.panel.values.clip(max=0).sum() for each in blocks)
    high = max(each.base_value + each.panel.values.clip(min=0).sum() for each in blocks)
    room = 0.04 * (high - low) or 0.01
    return low - room, high + room


def draw_forces(canvas: Canvas, block: Forces, limits: tuple[float, float]) -> None:
    area, values = canvas.area, block.panel.values
    scale, total = Scale(*limits, *area), block.base_value + values.sum()
    write(canvas, block.heading, area, bold=True)
    _draw_pointer(canvas, "base value", block.base_value, scale)
    draw_axis(canvas, scale)
    _draw_pointer(canvas, "base + values", total, scale)
    top = canvas.y
    middles = {}
    order = [int(at) for at in np.argsort(-np.abs(values), kind="stable") if values[at]]
    for sign in (1, -1):
        head = total
        for place in (at for at in order if sign * values[at] > 0):
            tail = head - values[place]
            _draw_arrow(canvas, block, place, (scale(tail), scale(head)), top)
            middles[place], head = scale((head + tail) / 2), tail
    canvas.y = top + _HEIGHT * canvas.em
    named = _draw_labels(canvas, block, {place: middles[place] for place in order})
    if named < len(order):
        write(canvas, f"The strongest {named} of {len(order):,} are named.", area, GREY)


def _draw_pointer(canvas: Canvas, name: str, value: float, scale: Scale) -> None:
    """A label on a line of its own, above a triangle that points down at its value."""
    text, x, size = f"{name} {value:.3g}".replace("-", "−"), scale(value), _POINT * canvas.em
    canvas.text(label_area(canvas, text, x, canvas.area).left, canvas.y, text)
    y = canvas.y + canvas.line_height
    canvas.shape([(x - size / 2, y), (x + size / 2, y), (x, y + size)], INK)
    canvas.y = y + size


def _draw_arrow(
    canvas: Canvas, block: Forces, place: int, ends: tuple[float, float], top: float
) -> None:
    tail, head = ends
    middle, bottom = top + _HEIGHT * canvas.em / 2, top + _HEIGHT * canvas.em
    back = -np.sign(head - tail) * _POINT * canvas.em
    corners = [(tail + back, top), (head + back, top), (head, middle), (head + back, bottom)]
    corners += [(tail + back, bottom), (tail, middle)]
    canvas.shape(corners, bar_colour(block.panel, place))
    if abs(head - tail) > _POINT * canvas.em / 2:  # borders would hide thinner ones
        for y in (top, bottom):
            canvas.line((tail + back, y), (tail, middle), _WHITE, ems=0.1)


def _draw_labels(canvas: Canvas, block: Forces, middles: dict[int, float]) -> int:
    """Name as many of the strongest forces as one row holds, and return their number."""
    gap, area = _LABEL_GAP * canvas.em, canvas.area
    labels: dict[int, list[str]] = {}
    widths: dict[int, float] = {}
    for place in middles:
        lines = _label_lines(canvas, block, place)
        width = max(map(canvas.measure, lines)) + gap
        if sum(widths.values()) + width > area.width:
            break
        labels[place], widths[place] = lines, width
    places = sorted(labels, key=lambda place: middles[place])
    spread = _spread([middles[at] for at in places], [widths[at] for at in places], area)
    top = canvas.y + _LEADER * canvas.em
    for place, x in zip(places, spread, strict=True):
        canvas.line((middles[place], canvas.y), (x, top), GREY, ems=0.05)
        for number, text in enumerate(labels[place]):
            canvas.text(x, top + number * canvas.line_height, text, "center")
    canvas.y = top + max(map(len, labels.values()), default=0) * canvas.line_height
    return len(labels)


def _label_lines(canvas: Canvas, block: Forces, place: int) -> list[str]:
    lines = wrapped(canvas, block.labels[place], _WIDEST_LABEL * canvas.em)
    if len(lines) > _LABEL_LINES:
        lines = [*lines[: _LABEL_LINES - 1], lines[_LABEL_LINES - 1] + "…"]
    numbers = signed(block.panel.values[place]), plus_minus(block.panel.margins[place])
    return [*lines, *filter(None, numbers)]


def _spread(wanted: list[float], widths: list[float], area: Area) -> list[float]:
    """Middles near the wanted ones, in their order, at which the labels stay apart and inside."""
    middles, edge = [], area.left
    for x, width in zip(wanted, widths, strict=True):
        middles.append(max(x, edge + width / 2))
        edge = middles[-1] + width / 2
    edge = area.right
    for index in reversed(range(len(middles))):
        middles[index] = min(middles[index], edge - widths[index] / 2)
        edge = middles[index] - widths[index] / 2
    return middles
