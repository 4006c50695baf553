"""Reads a text file: a table, or a text on each line, with or without its label."""

import re

from ..choices import Loading
from ..table import Row, Table
from .delimited import Dialect, find_dialect, read_delimited

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
# As in the Financial PhraseBank. A handle has a space before its @, and an address a dot after.
_AT_SIGN_LINE = re.compile(r"(.*\S)@([^\W\d_]+)")
_MOST_AT_SIGN_CLASSES = 20


def read_plain_text(lines: list[str], name: str, loading: Loading) -> Table:
    dialect = find_dialect(lines, loading)
    choices = loading.choices
    chose_columns = choices.text_column or choices.header_row
    if _names_columns(dialect) or (chose_columns and dialect.has_columns):
        return read_delimited(lines, name, dialect)
    rows = numbered_lines(lines)
    if labelled := _fasttext(rows) or _at_sign(rows):
        return Table(name, labelled, header=["text", "label"])
    tab_counts = {line.count("\t") for _, (line,) in rows}
    if chose_columns or (len(rows) > 1 and len(tab_counts) == 1 and tab_counts != {0}):
        return read_delimited(lines, name, dialect)
    return Table(name, rows, header=["text"])


def numbered_lines(lines: list[str]) -> list[Row]:
    """Each line that is not empty, as a row of one cell."""
    stripped = enumerate(map(str.strip, lines), start=1)
    return [(number, [line]) for number, line in stripped if line]


def _names_columns(dialect: Dialect) -> bool:
    """Whether the header is one, and not a line of prose that holds such a word as "message"."""
    if "text" not in dialect.columns:
        return False
    if len(dialect.header) == 1:
        return not dialect.has_titles or dialect.header[0].strip().lower() == "text"
    return len(dialect.columns) > 1 or dialect.fitting_share >= 0.5


def _fasttext(rows: list[Row]) -> list[Row] | None:
    """The rows, if most lines are like ``__label__pos Lovely soup.``"""
    if sum("__label__" in line for _, (line,) in rows) <= len(rows) / 2:
        return None
    return [
        (number, [_FASTTEXT_LABEL.sub("", line).strip(), _FASTTEXT_LABEL.findall(line)])
        for number, (line,) in rows
    ]


def _at_sign(rows: list[Row]) -> list[Row] | None:
    """The rows, if most lines are like ``Sales rose .@positive``."""
    labelled: list[Row] = []
    for number, (line,) in rows:
        match = _AT_SIGN_LINE.fullmatch(line)
        labelled.append((number, match.groups() if match else (line, "")))
    labels = [label for _, (_, label) in labelled if label]
    is_usual = len(labels) > max(len(rows) / 2, 1) and len(set(labels)) <= _MOST_AT_SIGN_CLASSES
    return labelled if is_usual else None
