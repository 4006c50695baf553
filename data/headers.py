"""Finds a table's header, and which columns hold the text, label and rationale."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import WordshapError
from .table_files import HEADER_SEARCH_ROWS, Row, likeliest_reading, plain_lines, readings

_NAMES = {
    "text": ("text", "review", "sentence", "tweet", "content", "message", "comment", "body"),
    "label": ("label", "sentiment", "class", "category", "target", "polarity"),
    "rationale": ("selected_text", "rationale", "evidence", "rationales", "spans", "highlight"),
    "id": ("id", "textid"),
    "split": ("split",),
}
_NAMES["text"] += ("text_a", "review_text", "description")


@dataclass(frozen=True)
class Choices:
    """What the user says of a dataset. A column of None is found by its name; "" is none."""

    text_column: str | None = None
    label_column: str | None = None
    rationale_column: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    """New names for the dataset's labels."""


@dataclass(frozen=True)
class Layout:
    header: list[str]
    columns: dict[str, int]
    """For each role that a column plays, its place."""
    rows: list[Row]
    above: list[int]
    """The numbers of the rows above the header."""
    other_sheets: int = 0
    """How many more of the workbook's sheets hold texts."""


class _NoTextColumn(WordshapError):
    pass


def layout(path: Path, choices: Choices) -> Layout:
    wanted = {role: getattr(choices, f"{role}_column") for role in ("text", "label", "rationale")}
    names = _NAMES | {
        role: (_plain(name),) if name else () for role, name in wanted.items() if name is not None
    }
    may_be_prose = path.suffix.lower() == ".txt" and not choices.text_column
    try:
        found = _by_names(path, names)
    except _NoTextColumn:
        if re.fullmatch(r"column_\d+", names["text"][0] if names["text"] else ""):
            found = _headless(path, names)
        elif may_be_prose:
            found = _lines(path)
        else:
            raise
    if may_be_prose and _is_prose(found):
        found = _lines(path)
    if "text" not in found.columns:
        raise WordshapError(f"{path.name} has no text column {choices.text_column!r}.")
    for role, name in wanted.items():
        if name and role not in found.columns:
            raise WordshapError(f"{path.name} has no column {name!r}.")
    header = [_plain(cell) for cell in found.header]
    for role in ("text", "label"):
        if role in found.columns and header.count(name := header[found.columns[role]]) > 1:
            raise WordshapError(f"{path.name} has two columns named {name!r}.")
    return found


def preview(path: Path, header: bool = True) -> Layout:
    """The table as it would be read; without a known text column, as it seems to be laid out."""
    if not header:
        return _headless(path, _NAMES)
    try:
        return layout(path, Choices())
    except _NoTextColumn:
        if not (rows := likeliest_reading(path)):
            raise
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:HEADER_SEARCH_ROWS]]
    return _below(rows, filled.index(max(filled)), _NAMES)


def _headless(path: Path, names: dict[str, tuple[str, ...]]) -> Layout:
    """A table without a header has the columns "column 1", "column 2" and so on."""
    rows = likeliest_reading(path)
    width = max((len(cells) for _, cells in rows[:HEADER_SEARCH_ROWS]), default=1)
    return _below([(0, [f"column {place + 1}" for place in range(width)]), *rows], 0, names)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _below(rows: list[Row], index: int, names: dict[str, tuple[str, ...]]) -> Layout:
    header = [_plain(cell) for cell in rows[index][1]]
    columns = {
        role: found[0]
        for role, usual in names.items()
        if (found := [header.index(name) for name in usual if name in header])
    }
    return Layout(rows[index][1], columns, rows[index + 1 :], [n for n, _ in rows[:index]])


def _by_names(path: Path, names: dict[str, tuple[str, ...]]) -> Layout:
    """Of all the ways to read the file, the early row that names the most known columns."""

    def is_header(cells: list[str]) -> bool:
        return any(_plain(cell) in names["text"] for cell in cells)

    sheets = []
    for rows in readings(path, is_header):
        found, widest = [], 1
        for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
            filled = sum(bool(cell.strip()) for cell in cells)
            if is_header(cells):
                table = _below(rows, index, names)
                # Below a row as full as itself, a lone "comment" is a cell, not a column's name.
                if (
                    len(table.columns) > 1
                    or filled > widest
                    or widest == 1
                    or _plain(cells[table.columns["text"]]) == "text"
                ):
                    found.append(table)
            widest = max(widest, filled)
        sheets += [max(found, key=_fit)] if found else []
    if not sheets:
        asked = f" {''.join(names['text'])!r}" * (names["text"] != _NAMES["text"])
        raise _NoTextColumn(
            f"{path.name} has no text column{asked}. Choose one, or give the file a header row with"
            f" one of these names: {', '.join(_NAMES['text'])}."
        )
    return replace(max(sheets, key=_sheet_fit), other_sheets=len(sheets) - 1)


def _sheet_fit(table: Layout) -> tuple[int, bool]:
    """A sheet of notes on the columns often has a "Description" too."""
    return len(table.columns), _plain(table.header[table.columns["text"]]) != "description"


def _fit(table: Layout) -> tuple[int, int]:
    return len(table.columns), len(table.header)


def _is_prose(table: Layout) -> bool:
    """Whether the header is only a line of text that holds such a word as "message"."""
    fitting = sum(len(cells) == len(table.header) for _, cells in table.rows)
    among_others = len(table.header) == 1 and table.above and _plain(table.header[0]) != "text"
    return len(table.columns) == 1 and (bool(among_others) or fitting < len(table.rows) / 2)


def _lines(path: Path) -> Layout:
    rows = plain_lines(path)
    tabs = Counter(cells[0].count("\t") for _, cells in rows)
    if len(rows) > 1 and len(tabs) == 1 and 0 not in tabs:
        raise _NoTextColumn(
            f"{path.name} has tabs in every row, as a table would, but no text column. Choose"
            " one, or give the file a header row that names one 'text'."
        )
    named = bool(rows) and _plain(rows[0][1][0]) in _NAMES["text"]
    return Layout(["text"], {"text": 0}, rows[named:], [])
