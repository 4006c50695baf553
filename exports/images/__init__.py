"""Draws a sheet as PDF, SVG or PNG with Matplotlib. Every label is measured before it is placed."""

from collections.abc import Sequence
from threading import Lock

from ...charts.dots import DotPlot
from ...charts.panels import value_range
from ..design import Design
from ..sheet import Confusion, Forces, Paragraph, Rows, Sheet, WordBars
from .bars import draw_rows, draw_word_bars, text_width
from .canvas import GREY, Canvas
from .confusion import draw_confusion
from .dots import draw_dot_plot
from .fonts import installed_family
from .forces import draw_forces, force_range
from .lines import Spacing, draw_line, flow, write

# Lengths in ems.
_BLOCK_GAP, _KEY_SPACE, _LEAST_COLUMN, _COLUMN_GAP = 0.6, 0.9, 17, 1.5
_LISTED_CHARACTERS = 5
_DOT_PLOT_POINTS = 6.5
_drawing = Lock()  # Matplotlib's settings are process-wide


def image(sheet: Sheet, design: Design, format: str) -> bytes:
    with _drawing:
        return drawn(sheet, design, format).saved(format)


def dot_plot_image(plot: DotPlot, format: str) -> bytes:
    """One panel takes a paper's column, and several take its page."""
    design = Design(width="column" if len(plot.panels) == 1 else "page", font_size=_DOT_PLOT_POINTS)
    with _drawing:
        canvas = Canvas(design.width_points, design.font_points, installed_family(design.font))
        draw_dot_plot(canvas, plot)
        return canvas.saved(format)


def drawn(sheet: Sheet, design: Design, format: str) -> Canvas:
    canvas = Canvas(design.width_points, design.font_points, installed_family(design.font))
    area, gap = canvas.area, _BLOCK_GAP * canvas.em
    write(canvas, sheet.title, area, bold=True)
    for subtitle in sheet.subtitles:
        write(canvas, subtitle, area, GREY)
    _draw_blocks(canvas, sheet)
    if sheet.key:
        canvas.y += gap
        for line in flow(canvas, sheet.key, area, Spacing(_KEY_SPACE)):
            draw_line(canvas, line)
    caveats = list(sheet.caveats)
    if sheet.has_intervals:
        is_force = any(isinstance(block, Forces) for block in sheet.blocks)
        caveats.insert(
            0, "± gives the 95% interval." if is_force else "Whiskers are 95% intervals."
        )
    canvas.y += gap / 2
    write(canvas, " ".join(caveats), area, GREY)
    # An SVG is drawn with its reader's fonts.
    if format != "svg" and (missing := canvas.missing_characters()):
        codes = ", ".join(f"U+{ord(each):04X}" for each in missing[:_LISTED_CHARACTERS])
        more = " and others" if len(missing) > _LISTED_CHARACTERS else ""
        write(canvas, f"Boxes stand for {codes}{more}, which no installed font has.", area, GREY)
    return canvas


def _draw_blocks(canvas: Canvas, sheet: Sheet) -> None:
    forces = [block for block in sheet.blocks if isinstance(block, Forces)]
    for block in sheet.blocks:
        if not isinstance(block, Rows):
            canvas.y += _BLOCK_GAP * canvas.em
        if isinstance(block, Paragraph):
            write(canvas, block.heading, canvas.area, bold=True)
            for line in flow(canvas, block.tokens, canvas.area):
                draw_line(canvas, line)
        elif isinstance(block, WordBars):
            draw_word_bars(canvas, block)
        elif isinstance(block, Forces):
            draw_forces(canvas, block, force_range(forces))
        elif isinstance(block, Confusion):
            draw_confusion(canvas, block)
    if tables := [block for block in sheet.blocks if isinstance(block, Rows)]:
        _draw_side_by_side(canvas, tables)


def _draw_side_by_side(canvas: Canvas, tables: Sequence[Rows]) -> None:
    """As many as the width holds stand in one row, and all have the same axis."""
    limits = value_range([panel for table in tables for panel in table.panels])
    fitting = int(canvas.area.width // (_LEAST_COLUMN * canvas.em))
    count = max(min(len(tables), fitting), 1)
    columns = canvas.area.columns(count, _COLUMN_GAP * canvas.em)
    width = max(text_width(canvas, table, columns[0].width) for table in tables)
    for first in range(0, len(tables), count):
        top = bottom = canvas.y + _BLOCK_GAP * canvas.em
        for table, column in zip(tables[first:], columns, strict=False):
            canvas.y = top
            draw_rows(canvas, table, column, width, limits)
            bottom = max(bottom, canvas.y)
        canvas.y = bottom
