"""A page of a fixed width that grows downward. Every length is in points."""

import io
import math
from typing import Any, NamedTuple

import matplotlib
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from ..sheet import Colour, one_line
from . import fonts

INK, GREY, FAINT = (0.1, 0.1, 0.1), (0.38, 0.38, 0.38), (0.85, 0.85, 0.85)
LINE_HEIGHT = 1.3
"""In ems, which are multiples of the font size."""
_BASELINE = 0.97  # in ems below the top of a line
_MARGIN, _POINTS_PER_INCH = 2, 72
_DPI, _MOST_PIXELS = 300, 40_000_000
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",  # words stay text, which can be searched and edited
    "svg.hashsalt": "wordshap",
    "text.hinting": "none",  # hinting would change the widths that were measured
    "savefig.bbox": "standard",
}
Point = tuple[float, float]


class Area(NamedTuple):
    """A horizontal stretch of the page."""

    left: float
    right: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def columns(self, count: int, gap: float) -> list["Area"]:
        step = (self.width + gap) / count
        lefts = [self.left + index * step for index in range(count)]
        return [Area(left, left + step - gap) for left in lefts]


class _Label(NamedTuple):
    x: float
    top: float
    text: str
    align: str
    colour: Colour
    bold: bool


class Canvas:
    """It collects what is drawn, since the page's height is known only at the end."""

    def __init__(self, width: float, font_size: float, family: str) -> None:
        self.width, self.em, self.family = width, font_size, family
        self.area = Area(_MARGIN, width - _MARGIN)
        self.line_height = LINE_HEIGHT * font_size
        self.y: float = _MARGIN
        """How far down the page is filled."""
        self._labels: list[_Label] = []
        self._shapes: list[tuple[list[Point], Colour]] = []
        self._lines: list[tuple[list[Point], Colour, float, bool]] = []

    def measure(self, text: str, bold: bool = False) -> float:
        return fonts.text_width(one_line(text), self.family, self.em, bold)

    def text(
        self,
        x: float,
        top: float,
        text: str,
        align: str = "left",
        colour: Colour = INK,
        bold: bool = False,
    ) -> None:
        self._labels.append(_Label(x, top, one_line(text), align, colour, bold))

    def box(self, across: Area, top: float, bottom: float, colour: Colour) -> None:
        left, right = across
        self.shape([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def shape(self, corners: list[Point], colour: Colour) -> None:
        self._shapes.append((corners, colour))

    def line(
        self, start: Point, end: Point, colour: Colour, ems: float = 0.07, dotted: bool = False
    ) -> None:
        self._lines.append(([start, end], colour, ems * self.em, dotted))

    def missing_characters(self) -> list[str]:
        return fonts.missing_characters("".join(each.text for each in self._labels), self.family)

    def figure(self) -> Figure:
        height = self.y + _MARGIN
        figure = Figure((self.width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
        figure.set_layout_engine("none")
        page = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(height, 0))
        page.set_axis_off()
        if self._shapes:
            corners, fills = zip(*self._shapes, strict=True)
            page.add_collection(PolyCollection(corners, facecolors=fills, edgecolors="none"), False)
        if self._lines:
            ends, colours, widths, dotted = zip(*self._lines, strict=True)
            styles: Any = [(0, (1, 1)) if each else "solid" for each in dotted]
            lines = LineCollection(ends, colors=colours, linewidths=widths, linestyles=styles)
            page.add_collection(lines, False)
        for label in self._labels:
            page.text(
                label.x,
                label.top + _BASELINE * self.em,
                label.text,
                color=label.colour,
                horizontalalignment=label.align,
                fontproperties=fonts.properties(label.text, self.family, self.em, label.bold),
                parse_math=False,
                usetex=False,
            )
        return figure

    def saved(self, format: str) -> bytes:
        file, figure = io.BytesIO(), self.figure()
        dpi = min(_DPI, math.sqrt(_MOST_PIXELS / figure.get_size_inches().prod()))
        with matplotlib.rc_context(_SETTINGS):
            metadata = _UNDATED.get(format)
            figure.savefig(file, format=format, dpi=dpi, facecolor="white", metadata=metadata)
        return file.getvalue()
