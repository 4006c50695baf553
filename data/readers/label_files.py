"""Joins a table's texts with labels that stand in a second file."""

from collections import deque

from ...errors import WordshapError
from ..choices import NO_HEADER, Choices, Loading
from ..headers import USUAL_NAMES
from ..table import Table, cell_text
from ..tables import Record, TableReader
from .files import File
from .formats import read_table


def with_labels(
    records: deque[Record], texts: Table, file: File, loading: Loading
) -> deque[Record]:
    """Labels are matched by id where both files have ids, and otherwise by their order."""
    labels = _label_records(file, len(records), loading)
    if all(each.id.strip() for each in (*records, *labels)):
        by_id = {each.id.strip(): each.label for each in labels}
        if len(by_id) < len(labels):
            raise WordshapError(f"{file.name} gives one id more than one label.")
        if missing := [each.id for each in records if each.id.strip() not in by_id]:
            raise WordshapError(f"{file.name} has no label for the id {missing[0]!r}.")
        return deque(each._replace(label=by_id[each.id.strip()]) for each in records)
    by_line = {each.number: each.label for each in labels}
    # An empty line among the texts still has its label, on the line with the same number.
    same_lines = records and labels and records[-1].number == labels[-1].number == len(labels)
    if same_lines and texts.header is not None:
        return deque(each._replace(label=by_line[each.number]) for each in records)
    if len(labels) != len(records):
        raise WordshapError(
            f"{texts.name} has {len(records):,} texts, but {file.name} has {len(labels):,} labels."
        )
    pairs = zip(records, labels, strict=True)
    return deque(each._replace(label=label.label) for each, label in pairs)


def _label_records(file: File, text_count: int, loading: Loading) -> deque[Record]:
    """The file's label column; or, if it has a single column, that one."""
    wanted = loading.choices.label_column
    choices = Choices(encoding=loading.choices.encoding)
    loading = Loading(choices, loading.limits, loading.stored, notes=loading.notes)
    # Looking for the labels as if they were the texts finds their header, in a .txt file too.
    for name in [wanted] if wanted else USUAL_NAMES["label"]:
        searching = loading.choosing(text_column=name, label_column=name)
        reader = TableReader(read_table(file, searching), searching)
        if "label" in reader.layout.columns:
            return reader.records()
    searching = loading.choosing(header_row=NO_HEADER)
    table = read_table(file, searching)
    rows = list(table.rows)
    if wanted or any(len(cells) != 1 for _, cells in rows):
        raise WordshapError(f"{file.name} has several columns: choose the label column by name.")
    if len(rows) == text_count + 1 and _starts_with_name([cell_text(row[1][0]) for row in rows]):
        rows = rows[1:]
    return TableReader(Table(file.name, rows, header=["label"]), loading).records()


def _starts_with_name(cells: list[str]) -> bool:
    """Whether the first cell is the column's name: a word that no other cell holds."""
    return cells[0][:1].isalpha() and cells[0] not in cells[1:]
