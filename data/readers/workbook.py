"""Reads one sheet of an Excel workbook.

openpyxl streams the rows, so the limits stop a vast sheet early. Readers that build a whole sheet
at once are faster, but a file of a few kilobytes can exhaust their memory.
"""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from ...errors import WordshapError
from ..choices import Loading
from ..headers import Layout, lay_out
from ..table import Row, Table, cell_text, check_empty_cells
from .damage import reporting_damage

_EXPECTED = "an xlsx workbook"


def read_workbook(content: bytes, name: str, loading: Loading) -> Table:
    """The sheet that the user chose, or else the one whose header has the most known names."""
    import openpyxl

    with reporting_damage(name, _EXPECTED):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        loading.limits.check_unpacked(size, name)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}

    def table(title: str) -> Table:
        rows = _rows(sheets[title], name, size, loading)
        return Table(name, rows, sheet=title, sheets=list(sheets))

    if (wanted := loading.choices.sheet) is not None:
        return table(_find_sheet(wanted, list(sheets), name))
    # Some sheets may not have the row that was chosen as the header.
    searching = loading.choosing(header_row=None) if loading.choices.header_row else loading
    layouts = {title: lay_out(table(title), searching) for title in sheets}
    filled = [title for title, layout in layouts.items() if layout.first_rows]
    if not filled:
        raise WordshapError(f"{name} has no texts.")
    best = max(filled, key=lambda title: _fit(layouts[title]))
    if others := [title for title in filled if title != best]:
        loading.notes.append(
            f"{name}: the sheet {best!r} was read. To read {' or '.join(map(repr, others[:5]))}"
            " instead, choose that sheet."
        )
    return table(best)


def _find_sheet(wanted: str, titles: list[str], name: str) -> str:
    """A sheet is named by its title in any letter case, or by its number from 1."""
    known = {str(number): title for number, title in enumerate(titles, start=1)}
    known |= {title.strip().casefold(): title for title in titles}
    if (title := known.get(wanted.strip().casefold())) is None:
        raise WordshapError(f"{name} has no sheet {wanted!r}, only {', '.join(map(repr, titles))}.")
    return title


def _fit(layout: Layout) -> tuple[int, bool]:
    """A sheet of notes on the columns often has a "Description" too."""
    if "text" not in layout.columns:
        return 0, False
    text_name = layout.header[layout.columns["text"]]
    return len(layout.columns), text_name.strip().lower() != "description"


def _rows(sheet: Any, name: str, size: int, loading: Loading) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    cell_count = characters = 0
    with reporting_damage(name, _EXPECTED):
        sheet.reset_dimensions()  # some writers record a wrong size
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            cell_count += len(values) + 1
            check_empty_cells(cell_count, size, name)
            cells = ["" if value is None else cell_text(value) for value in values]
            characters += sum(map(len, cells))  # many cells can share one stored string
            loading.limits.check_unpacked(characters, name)
            if any(map(str.strip, cells)):
                yield number, [unescape(cell) for cell in cells]
