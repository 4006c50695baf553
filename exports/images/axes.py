"""Value axes, and the colours of the bars on them."""

from itertools import pairwise
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from ...charts import style
from ...charts.panels import Panel
from ..sheet import Colour, tint
from .canvas import GREY, Area, Canvas

TICK_EMS, CAP_EMS = 0.3, 0.18
_MOST_INTERVALS = 6


class Scale(NamedTuple):
    """Maps the values from ``low`` to ``high`` onto the page, from ``start`` to ``end``."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)


def ticks(low: float, high: float, intervals: int) -> dict[float, str]:
    """Round values in the range, with their labels."""
    values = MaxNLocator(intervals, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    noise = 1e-9 * (high - low)
    return {
        value: f"{value if abs(value) > noise else 0:.8g}".replace("-", "−")
        for value in map(float, values)
        if low <= value <= high
    }


def bar_colour(panel: Panel, place: int) -> Colour:
    return tint(panel.values[place], style.UNSURE_TINT if panel.unsure[place] else 1)


def label_area(canvas: Canvas, text: str, x: float, within: Area) -> Area:
    """Where a label stands: centred on ``x``, or as near to that as keeps it within the area."""
    width = canvas.measure(text)
    left = max(min(x - width / 2, within.right - width), within.left)
    return Area(left, left + width)


def draw_axis(canvas: Canvas, scale: Scale) -> None:
    """A horizontal axis at ``canvas.y``, with as many labels beneath it as have room."""
    area, y = Area(scale.start, scale.end), canvas.y
    for intervals in range(_MOST_INTERVALS, 0, -1):
        labels = ticks(scale.low, scale.high, intervals)
        if _have_room(canvas, labels, scale):
            break
    else:  # zero has its own line, so one other value gives the scale
        farthest = max(labels, key=abs)
        labels = {farthest: labels[farthest]}
    canvas.line((area.left, y), (area.right, y), GREY)
    below = y + TICK_EMS * canvas.em
    for value, text in labels.items():
        canvas.line((scale(value), y), (scale(value), below), GREY)
        canvas.text(label_area(canvas, text, scale(value), area).left, below, text, colour=GREY)
    canvas.y = below + canvas.line_height


def _have_room(canvas: Canvas, labels: dict[float, str], scale: Scale) -> bool:
    within = Area(scale.start, scale.end)
    areas = [label_area(canvas, text, scale(value), within) for value, text in labels.items()]
    return all(after.left - before.right > canvas.em / 2 for before, after in pairwise(areas))
