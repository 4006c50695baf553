"""A confusion matrix, with one row per label and one column per predicted class."""

from ...errors import WordshapError
from ..sheet import Confusion, tint
from .bars import write_across
from .canvas import GREY, Area, Canvas
from .lines import write

_LABEL_SHARE, _WIDEST_CELL_EMS, _GAP_EMS, _STRONGEST_TINT = 0.3, 8, 0.2, 0.5


def draw_confusion(canvas: Canvas, block: Confusion) -> None:
    counts, area, gap = block.counts, canvas.area, _GAP_EMS * canvas.em
    widest = max(canvas.measure(str(name)) for name in [*counts.index, "Label"])
    names = Area(area.left, area.left + min(widest + gap, _LABEL_SHARE * area.width))
    left = names.right + 3 * gap
    cells = Area(left, min(area.right, left + counts.shape[1] * _WIDEST_CELL_EMS * canvas.em))
    columns, most = cells.columns(counts.shape[1], gap), counts.to_numpy().max()
    if columns[0].width < max(canvas.measure(f"{most:,}"), 1.2 * canvas.em):
        raise WordshapError("This confusion matrix needs a greater width or a smaller font.")
    write(canvas, "Predicted", cells, GREY, align="center")
    write_across(canvas, list(map(str, counts.columns)), columns)
    canvas.text(names.right, canvas.y - canvas.line_height, "Label", "right", GREY)
    for label, row in counts.iterrows():
        top = canvas.y
        canvas.y += 2 * gap
        write(canvas, str(label), names, align="right")
        canvas.y += 2 * gap
        for count, column in zip(row, columns, strict=True):
            canvas.box(column, top, canvas.y, tint(1, 0.04 + _STRONGEST_TINT * count / most))
            y = (top + canvas.y - canvas.line_height) / 2
            canvas.text(column.middle, y, f"{count:,}", "center")
        canvas.y += gap
