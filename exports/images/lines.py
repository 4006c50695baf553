"""Breaks text and tokens into lines by their measured widths, and draws them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import regex
from matplotlib.colors import to_rgb

from ...charts import style
from ...charts.text import is_right_to_left
from ..sheet import Colour, Token
from .canvas import GREY, INK, Area, Canvas

# Lengths in ems.
_PADDING, _MARK_HEIGHT, _MARK_WEIGHT, _LEADING = 0.08, 0.3, 0.17, 0.15
_UNBROKEN = regex.compile(r"\S+(?: %\S*)?")  # a percent sign stays with its number
_AFTER_JOINER = regex.compile(r"(?<=[-_/])")


class Placed(NamedTuple):
    token: Token
    area: Area


class Spacing(NamedTuple):
    """How tokens stand in a line. Lengths are in ems."""

    space: float
    least_width: float = 0
    whole_units: bool = False
    """Whether the words of one unit share a line if they can."""


Line = list[Placed]
PROSE = Spacing(0.2)


def wrapped(canvas: Canvas, text: str, width: float, bold: bool = False) -> list[str]:
    """Lines no wider than ``width``. A word that is wider by itself is broken."""
    lines, line = [], ""
    for word in _UNBROKEN.findall(text):
        if line and canvas.measure(f"{line} {word}", bold) <= width:
            line = f"{line} {word}"
            continue
        lines += [line] if line else []
        *whole_lines, line = _broken(canvas, word, width, bold)
        lines += whole_lines
    return [*lines, line] if line else lines


def _broken(canvas: Canvas, word: str, width: float, bold: bool) -> list[str]:
    if canvas.measure(word, bold) <= width:
        return [word]
    pieces = [""]
    for part in _AFTER_JOINER.split(word):
        fits = canvas.measure(part, bold) <= width
        for letters in [part] if fits else regex.findall(r"\X", part):
            if pieces[-1] and canvas.measure(pieces[-1] + letters, bold) > width:
                pieces.append("")
            pieces[-1] += letters
    return pieces


def write(
    canvas: Canvas,
    text: str,
    area: Area,
    colour: Colour = INK,
    bold: bool = False,
    align: str = "left",
) -> None:
    """Write plain text from ``canvas.y`` down."""
    x = {"left": area.left, "center": area.middle, "right": area.right}[align]
    for line in wrapped(canvas, text, area.width, bold):
        canvas.text(x, canvas.y, line, align, colour, bold)
        canvas.y += canvas.line_height


def flow(
    canvas: Canvas, tokens: Sequence[Token], area: Area, spacing: Spacing = PROSE
) -> list[Line]:
    """Give each token its place. Tokens with no space between them share a line if they can."""
    lines: list[Line] = [[]]
    x, padding, space = area.left, 2 * _PADDING * canvas.em, spacing.space * canvas.em
    for run in _runs(_fitting(canvas, tokens, area.width - padding), spacing.whole_units):
        widths = [
            max(canvas.measure(each.text, each.bold) + padding, spacing.least_width * canvas.em)
            for each in run
        ]
        whole = sum(widths) + space * sum(bool(each.space) for each in run[:-1])
        needed = [whole if whole <= area.width else widths[0], *widths[1:]]
        for token, width, room in zip(run, widths, needed, strict=True):
            if lines[-1] and (x + room > area.right or lines[-1][-1].token.space == "\n"):
                lines.append([])
                x = area.left
            lines[-1].append(Placed(token, Area(x, x + width)))
            x += width + (space if token.space else 0)
    if is_right_to_left("".join(token.text for token in tokens if not token.bold)):
        return [_in_reading_order(_mirrored(line, area), True) for line in lines]
    return [_in_reading_order(line, False) for line in lines]


def _fitting(canvas: Canvas, tokens: Sequence[Token], width: float) -> Iterator[Token]:
    for token in tokens:
        if canvas.measure(token.text, token.bold) <= width:
            yield token
            continue
        *pieces, last = wrapped(canvas, token.text, width, token.bold)
        yield from (replace(token, text=piece, space="\n") for piece in pieces)
        yield replace(token, text=last)


def _runs(tokens: Iterator[Token], whole_units: bool) -> list[list[Token]]:
    """The tokens in groups that should not be parted."""
    runs: list[list[Token]] = []
    for token in tokens:
        before = runs[-1][-1] if runs else Token("")
        if before.space and not (whole_units and before.unit == token.unit is not None):
            runs.append([])
        runs[-1].append(token)
    return runs


def _mirrored(line: Line, within: Area) -> Line:
    total = within.left + within.right
    return [Placed(token, Area(total - area.right, total - area.left)) for token, area in line]


def _in_reading_order(line: Line, right_to_left: bool) -> Line:
    """Turn round each run of words in a script that is read against the line's direction."""

    def is_against(placed: Placed) -> bool:
        text = placed.token.text
        return any(map(str.isalpha, text)) and is_right_to_left(text) != right_to_left

    ordered: Line = []
    for against, group in groupby(line, is_against):
        run = list(group)
        ordered += _mirrored(run, extent(run)) if against else run
    return ordered


def extent(placed: Sequence[Placed]) -> Area:
    return Area(min(each.area.left for each in placed), max(each.area.right for each in placed))


def draw_line(canvas: Canvas, line: Line) -> None:
    """Draw a line of tokens at ``canvas.y``, with their marks beneath them, and move below it."""
    top, bottom = canvas.y, canvas.y + canvas.line_height
    for before, after in pairwise(line):
        if before.token.tint and before.token.unit == after.token.unit is not None:
            canvas.box(extent([before, after]), top, bottom, before.token.tint)
    for token, area in line:
        if token.tint:
            canvas.box(area, top, bottom, token.tint)
        colour = GREY if token.unread else INK
        canvas.text(area.middle, top, token.text, "center", colour, token.bold)
        if token.unread:
            middle = (top + bottom) / 2
            canvas.line((area.left, middle), (area.right, middle), GREY, ems=0.05)
    canvas.y = bottom
    draw_mark(canvas, line, [each.token.marked for each in line], is_mask=False)
    draw_mark(canvas, line, [each.token.kept for each in line], is_mask=True)
    canvas.y += _LEADING * canvas.em


def draw_mark(canvas: Canvas, line: Line, flags: Sequence[bool], is_mask: bool) -> None:
    """Underline the flagged tokens: with dots for a generator's mask, solidly for a rationale."""
    if not any(flags):
        return
    colour = to_rgb(style.GENERATOR if is_mask else style.HUMAN)
    y = canvas.y + _MARK_HEIGHT * canvas.em / 2
    for is_flagged, run in groupby(zip(line, flags, strict=True), lambda pair: pair[1]):
        if is_flagged:
            left, right = extent([placed for placed, _ in run])
            canvas.line((left, y), (right, y), colour, _MARK_WEIGHT, dotted=is_mask)
    canvas.y += _MARK_HEIGHT * canvas.em
