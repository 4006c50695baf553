"""The choices behind a figure, checked once for page, command line and API."""

import html
import re
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from ..errors import WordshapError

WIDTHS = {"column": 3.0, "page": 6.3}
"""In inches. They fit the column and the page of ACL's template."""
DEFAULT_WIDTH, DEFAULT_FONT_SIZE = "page", 8
FONT_SIZES = (5, 36)
_POINTS = {"in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pt": 1}
_MOST_INCHES = 30
_LEAST_EMS = 15  # a narrower figure has no room for an axis beside its labels
_PIXELS_PER_INCH = 100


@dataclass(frozen=True)
class Design:
    """``save`` describes each of these. None leaves a choice to the format and the result."""

    view: str | None = None
    width: float | str | None = None
    font_size: float | None = None
    font: str | None = None
    title: str | None = None
    sentences: tuple[int, int] | None = None
    rough: bool = False

    def __post_init__(self) -> None:
        least, most = FONT_SIZES
        if not (isinstance(self.font_points, Real) and least <= self.font_points <= most):
            raise WordshapError(f"The font size must be from {least} to {most} points.")
        least_inches = _LEAST_EMS * self.font_points / _POINTS["in"]
        if not least_inches <= self.width_points / _POINTS["in"] <= _MOST_INCHES:
            raise WordshapError(
                f"With a font of {self.font_points:g} points, the width must be from"
                f" {least_inches:.2f} to {_MOST_INCHES} inches."
            )
        if self.sentences is not None and not _is_range(self.sentences):
            raise WordshapError("Give the sentences as the first and the last, counted from 1.")

    @property
    def font_points(self) -> float:
        return DEFAULT_FONT_SIZE if self.font_size is None else self.font_size

    @property
    def width_points(self) -> float:
        width = str(DEFAULT_WIDTH if self.width is None else self.width).strip().lower()
        match = re.fullmatch(r"(\d*\.?\d+)\s*(in|cm|mm|pt)?", str(WIDTHS.get(width, width)))
        if not match:
            raise WordshapError(
                f"Unknown width {self.width!r}: give {', '.join(WIDTHS)}, a number of inches, or a"
                " length such as 8cm."
            )
        return float(match[1]) * _POINTS[match[2] or "in"]

    def view_among(self, views: tuple[str, ...]) -> str | None:
        if self.view is not None and self.view not in views:
            raise WordshapError(f"Unknown view {self.view!r}: choose from {', '.join(views)}.")
        return self.view


def _is_range(sentences: Any) -> bool:
    return (
        isinstance(sentences, tuple | list)
        and len(sentences) == 2
        and all(isinstance(number, Integral) for number in sentences)
        and 1 <= sentences[0] <= sentences[1]
    )


def plotted_choices(figure: Any, fingerprint: str | None) -> dict[str, Any]:
    """The view of a figure from ``Explanation.plot``, and any title, width and font set on it."""
    layout = figure.to_plotly_json().get("layout", {}) if hasattr(figure, "to_plotly_json") else {}
    origin = layout.get("meta")
    if not (fingerprint and isinstance(origin, dict) and origin.get("of") == fingerprint):
        raise WordshapError(
            "The figure must come from this explanation's plot(). Any other Plotly figure is saved"
            " by its own write_image or write_html."
        )
    # The bars of a long text are an overview without words, so that text gets its default view.
    choices = {"view": None if origin["view"] == "bars" else origin["view"]}
    title, font = layout.get("title", {}).get("text", ""), layout.get("font", {})
    if title != origin["title"]:
        choices["title"] = html.unescape(re.sub(r"</?[a-z][^>]*>", "", title.replace("<br>", " ")))
    if "width" in layout:
        choices["width"] = layout["width"] / _PIXELS_PER_INCH
    if "size" in font:
        choices["font_size"] = font["size"] * _POINTS["in"] / _PIXELS_PER_INCH
    return choices | {"font": font.get("family")}
