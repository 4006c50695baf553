"""Reads the cells of CSV, TSV, xlsx and JSON Lines files as text."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import WordshapError
from .decoding import decode
from .document import MAX_CHARACTERS
from .eraser import MAX_UNPACKED_BYTES

Row = tuple[int, list[str]]
"""A row's number as the user's editor shows it, and its cells."""
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl")
HEADER_SEARCH_ROWS = 30
_SEPARATORS = ",;\t|"
_SNIFFED = 100_000


class Words(str):
    """A cell that held a list of strings. As a text, it is ``joined``."""

    joined: str


class Trimmed(str):
    """A cell whose leading spaces were skipped. Character spans count it as ``written``."""

    written: str


def readings(path: Path, is_header: Callable[[list[str]], bool]) -> Iterator[list[Row]]:
    """The rows that are not empty, for each sheet or separator that could be the table."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        tables = _sheets(path)
    elif suffix == ".jsonl":
        tables = iter([_json_lines(decode(path.read_bytes()), path.name)])
    else:
        tables = _separated(decode(path.read_bytes()), path.name, is_header)
    for rows in tables:
        yield [(number, cells) for number, cells in rows if any(cell.strip() for cell in cells)]


def likeliest_reading(path: Path) -> list[Row]:
    """The table when no header is known: by the separator that gives most rows one width."""
    header: list[str] = []
    if path.suffix.lower() not in (".xlsx", ".jsonl"):
        start = decode(path.read_bytes())[:_SNIFFED].splitlines()
        agreeing = 0
        for separator in _SEPARATORS:
            rows = list(filter(any, csv.reader(start, delimiter=separator, skipinitialspace=True)))
            header = header or next(iter(rows), [])
            for width, count in Counter(map(len, rows)).most_common(2):
                if width > 1 and count > max(agreeing, len(rows) / 2):
                    agreeing, header = count, next(row for row in rows if len(row) == width)
    return next(filter(None, readings(path, header.__eq__)), [])


def plain_lines(path: Path) -> list[Row]:
    """Each line that is not empty, as a row of one cell."""
    lines = enumerate(io.StringIO(decode(path.read_bytes()), newline=None), start=1)
    return [(number, [line.strip()]) for number, line in lines if line.strip()]


def _separated(text: str, name: str, is_header: Callable[[list[str]], bool]) -> Iterator[list[Row]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    lines = list(io.StringIO(text, newline=""))
    early = list(islice(((i, x) for i, x in enumerate(lines) if x.strip()), HEADER_SEARCH_ROWS))
    # The separator is the one that cuts a header into the most columns.
    headers = [
        (len(cells), -index, separator)
        for separator in _SEPARATORS
        for index, line in early
        if len(line) <= MAX_CHARACTERS
        and is_header(cells := next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    ]
    if not headers:
        return
    width, above, separator = max(headers, key=lambda header: header[:2])
    if width == 1:  # one column has no separator, unless its rows all look as if they had more
        commas = {line.count(",") for line in lines[1 - above :] if line.strip()}
        separator = "," if len(commas) == 1 and name.lower().endswith(".csv") else "\x1f"
    lines_below = [line for line in lines[-above:] if line.strip()]
    try:
        rows = _rows(lines, -above, name, separator, csv.QUOTE_MINIMAL)
    except WordshapError:
        if separator != "\t":
            raise
        rows = []
    # Tab-separated files often have no quoting rule. Their quotes are plain text, and would
    # otherwise fail to parse or join lines that are each a whole row.
    whole_rows = len({line.count("\t") for line in lines_below}) == 1 and "\t" in lines_below[0]
    if separator == "\t" and (not rows or (whole_rows and len(rows) + above < len(lines_below))):
        rows = _rows(lines, -above, name, separator, csv.QUOTE_NONE)
    if f"{separator} " not in lines[-above]:
        _note_spaces(rows[-above:], csv.reader(lines[-above:], delimiter=separator))
    yield rows


def _note_spaces(rows: list[Row], unskipped: Iterable[list[str]]) -> None:
    with suppress(csv.Error):
        for (_, cells), whole in zip(rows, unskipped, strict=False):
            for place, (cell, spaced) in enumerate(zip(cells, whole, strict=False)):
                if cell != spaced and cell == spaced.lstrip(" "):
                    cells[place] = trimmed = Trimmed(cell)
                    trimmed.written = spaced


def _rows(lines: list[str], first: int, name: str, separator: str, quoting: int) -> list[Row]:
    reader = csv.reader(
        lines[first:],
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=True,
    )
    rows: list[Row] = [(at, line.split(separator)) for at, line in enumerate(lines[:first], 1)]
    try:
        for number, cells in enumerate(reader, start=first + 1):
            rows.append((number, cells))
    except csv.Error as error:
        raise WordshapError(
            f"{name}, row {len(rows) + 1} cannot be read ({error}). Check its quotes."
        ) from error
    return rows


def _json_lines(text: str, name: str) -> list[Row]:
    records = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if not line.strip():
            continue
        try:
            records.append((number, dict(json.loads(line).items())))
        except (ValueError, AttributeError, RecursionError) as error:
            raise WordshapError(f"{name}, line {number} is not a JSON object.") from error
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    _check_cells(len(records) * len(keys), len(text), name)
    return [(0, keys)] + [(n, [_cell(record.get(key)) for key in keys]) for n, record in records]


def _sheets(path: Path) -> Iterator[list[Row]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(path) as archive:
            if (
                size := sum(member.file_size for member in archive.infolist())
            ) > MAX_UNPACKED_BYTES:
                raise WordshapError(f"{path.name} unpacks to more than the limit of 1 GB.")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers record a wrong size
            rows, cells = [], 0
            for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
                _check_cells(cells := cells + len(row) + 1, size, path.name)
                rows.append((number, [unescape(_cell(value)) for value in row]))
            yield rows
    except WordshapError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise WordshapError(f"{path.name} is damaged, or is not an xlsx workbook.") from error


def _check_cells(cells: int, size: int, name: str) -> None:
    """A small file can describe a vast table of empty cells."""
    if cells > 2_000_000 + size:
        raise WordshapError(f"{name} has far more empty cells than filled: remove unused columns.")


def _cell(value: object) -> str:
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        cell = Words(value)
        cell.joined = _cell(" ".join(value))
        return cell
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))  # JSON can hold half an emoji
