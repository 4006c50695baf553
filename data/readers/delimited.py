"""Reads a table whose cells are parted by commas, semicolons, tabs or bars."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import Any, NamedTuple

from ...errors import WordshapError
from ..choices import Loading
from ..document import MAX_CHARACTERS
from ..headers import FIRST_ROWS, find_columns, find_header, numbered_columns
from ..table import Row, Table, Trimmed

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"


class Dialect(NamedTuple):
    """What the first rows look like when they are cut at one separator."""

    separator: str
    header_row: int
    header: list[str]
    columns: dict[str, int]
    fitting_share: float
    """The share of the rows below the header that are as wide as it is."""
    has_titles: bool

    @property
    def has_columns(self) -> bool:
        """Whether this separator parts columns, and is not just punctuation in some texts."""
        if len(self.header) < 2:
            return False
        # Without a header, "column 1" is there whatever the separator, and so proves nothing.
        if "text" in self.columns and (self.header_row or any(self.columns.values())):
            return True
        return self.fitting_share == 1 if self.has_titles else self.fitting_share >= 0.5


def find_dialect(lines: list[str], loading: Loading) -> Dialect:
    """The separator that yields the most known column names, or else the most even rows."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))

    def rank(dialect: Dialect) -> tuple[float, ...]:
        names = len(dialect.columns) if "text" in dialect.columns else 0
        if not dialect.has_columns:
            return names, 0, dialect.separator == _NO_SEPARATOR
        return names, 1, dialect.fitting_share, dialect.separator == "\t", len(dialect.header)

    return max((_try(lines, each, loading) for each in (*_SEPARATORS, _NO_SEPARATOR)), key=rank)


def _try(lines: list[str], separator: str, loading: Loading) -> Dialect:
    rows: list[Row] = []
    most = FIRST_ROWS + (loading.choices.header_row or 0)
    with suppress(csv.Error):
        for row in islice(_filled(enumerate(_reader(lines, separator), start=1)), most):
            rows.append(row)
    index = find_header(rows, loading)
    if index is None:
        header_row, below = 0, rows
        header = numbered_columns(rows, is_even=not loading.old_rules)
    else:
        header_row, header, below = rows[index][0], list(rows[index][1]), rows[index + 1 :]
    fitting = sum(len(cells) == len(header) for _, cells in below)
    columns = find_columns(header, loading.choices)
    share = fitting / len(below) if below else 1
    return Dialect(separator, header_row, header, columns, share, has_titles=bool(index))


def read_delimited(lines: list[str], name: str, dialect: Dialect) -> Table:
    separator = dialect.separator
    title_count = max(dialect.header_row - 1, 0)
    remaining = iter(lines)
    titles = list(islice(_reader(remaining, separator), title_count))  # their quotes may be odd
    body = list(remaining)
    if separator == _NO_SEPARATOR and name.lower().endswith(".csv"):
        # One column has no separator, unless its rows all look as if they had more.
        commas = {line.count(",") for line in body[1:] if line.strip()}
        separator = "," if len(commas) == 1 and dialect.header_row else separator
    quoting: Any = (
        csv.QUOTE_NONE if separator == "\t" and _quotes_are_text(body) else csv.QUOTE_MINIMAL
    )
    cells: Iterable[list[str]] = _reader(body, separator, quoting=quoting, strict=True)
    if "rationale" in dialect.columns and f"{separator} " not in body[0]:
        as_written = csv.reader(body, delimiter=separator, quoting=quoting)
        places = [dialect.columns[role] for role in ("text", "pair") if role in dialect.columns]
        cells = _noting_spaces(cells, as_written, places)
    return Table(name, _filled(_numbered(chain(titles, cells), name)), delimited=True)


def _reader(lines: Iterable[str], separator: str, **options: Any) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


def _quotes_are_text(lines: list[str]) -> bool:
    """Tab-separated files often have no quoting rule.

    Read with one, such a file fails to parse, or has lines joined that are each a whole row.
    """
    try:
        row_count = sum(1 for _ in _reader(lines, "\t", strict=True))
    except csv.Error:
        return True
    return row_count < len(lines) and len({x.count("\t") for x in lines if x.strip()}) == 1


def _noting_spaces(
    rows: Iterable[list[str]], as_written: Iterator[list[str]], places: list[int]
) -> Iterator[list[str]]:
    """Keep the spaces that were skipped before a text, which a rationale's positions count."""
    for cells in rows:
        try:
            written = next(as_written, cells)
        except csv.Error:
            written = cells
        if written != cells:
            for place in places:
                if place < min(len(cells), len(written)) and cells[place] == written[place].lstrip(
                    " "
                ):
                    cells[place] = trimmed = Trimmed(cells[place])
                    trimmed.skipped = len(written[place]) - len(trimmed)
        yield cells


def _numbered(rows: Iterator[list[str]], name: str) -> Iterator[Row]:
    for number in count(1):
        try:
            cells = next(rows, None)
        except csv.Error as error:
            raise WordshapError(
                f"{name}, row {number} cannot be read ({error}). Check its quotes."
            ) from error
        if cells is None:
            return
        yield number, cells


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))
