"""Finds a table's header, and which columns hold the text, label and rationale."""

import re
from collections import Counter
from dataclasses import dataclass, field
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


class _NoTextColumn(WordshapError):
    pass


def layout(path: Path, choices: Choices) -> Layout:
    wanted = {role: getattr(choices, f"{role}_column") for role in ("text", "label", "rationale")}
    names = _NAMES | {
        role: (_plain(name),) if name else () for role, name in wanted.items() if name is not None
    }
    try:
        found = _by_names(path, names)
    except _NoTextColumn:
        if path.suffix.lower() != ".txt" or choices.text_column:
            raise
        found = _lines(path)
    if path.suffix.lower() == ".txt" and not choices.text_column and _is_prose(found):
        found = _lines(path)
    for role, name in wanted.items():
        if name and role not in found.columns:
            raise WordshapError(f"{path.name} has no column {name!r}.")
    header = [_plain(cell) for cell in found.header]
    for role in ("text", "label"):
        if role in found.columns and header.count(name := header[found.columns[role]]) > 1:
            raise WordshapError(f"{path.name} has two columns named {name!r}.")
    return found


def preview(path: Path) -> Layout:
    """The table as it would be read; without a known text column, as it seems to be laid out."""
    try:
        return layout(path, Choices())
    except _NoTextColumn:
        if not (rows := likeliest_reading(path)):
            raise
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows[:HEADER_SEARCH_ROWS]]
    return _below(rows, filled.index(max(filled)), _NAMES)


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

    found = [
        _below(rows, index, names)
        for rows in readings(path, is_header)
        for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS])
        if is_header(cells)
    ]
    if not found:
        if names["text"] != _NAMES["text"]:
            raise WordshapError(f"{path.name} has no text column {''.join(names['text'])!r}.")
        raise _NoTextColumn(
            f"{path.name} has no text column. Choose one, or give the file a header row with one of"
            f" these names: {', '.join(names['text'])}."
        )
    return max(found, key=lambda each: (len(each.columns), len(each.header)))


def _is_prose(table: Layout) -> bool:
    """Whether the header is only a sentence with such a word as "message" between commas."""
    fitting = sum(len(cells) == len(table.header) for _, cells in table.rows)
    return len(table.columns) == 1 and fitting < len(table.rows) / 2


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
