"""Reads JSON Lines, and the shapes in which a whole table is saved as one JSON value."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import WordshapError
from ..choices import Loading
from ..decoding import split_lines
from ..headers import find_columns
from ..table import Row, Table, check_empty_cells


def read_json(text: str, name: str, loading: Loading) -> Table:
    """A file's ending does not tell the two apart: Hugging Face saves JSON Lines as .json."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("[") or text.lstrip().partition("\n")[0].strip() == "{":
            raise WordshapError(f"{name} is not valid JSON: {error}.") from error
        return table_of_records(json_lines(text, name), name, len(text))
    if isinstance(content, dict) and name.lower().endswith((".jsonl", ".ndjson")):
        return table_of_records([(text[: text.index("{")].count("\n") + 1, content)], name)
    return table_of_records(enumerate(_records(content, loading), start=1), name, len(text))


def json_lines(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each line's number and value."""
    for number, line in enumerate(split_lines(text), start=1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise WordshapError(f"{name}, line {number} is not a JSON object.") from error


def _records(content: Any, loading: Loading) -> list[Any]:
    match content:
        case list():
            return content
        case {"columns": list(names), "data": list(rows)} if _all_are(list, rows):  # from pandas
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
        case dict():
            return _records_in_object(content, loading)
    return [content]


def _records_in_object(content: dict[str, Any], loading: Loading) -> list[Any]:
    values = list(content.values())
    names_columns = "text" in find_columns(list(content), loading.choices)
    lists = {key: each for key, each in content.items() if isinstance(each, list) and each}
    tables = {key: each for key, each in lists.items() if _all_are(dict, each)}
    if len(tables) == 1 and not names_columns:  # as in {"version": 1, "data": [...]}
        return next(iter(tables.values()))
    if values and len(tables) == len(values):  # as in {"train": [...], "test": [...]}
        return [{"split": split} | record for split, each in tables.items() for record in each]
    if values and _all_are(list, values) and len(set(map(len, values))) == 1:  # by column
        return [dict(zip(content, row, strict=True)) for row in zip(*values, strict=True)]
    if values and _all_are(dict, values):
        if names_columns or all(map(str.isdigit, values[0])):  # by column, as pandas saves them
            return [{name: each.get(row) for name, each in content.items()} for row in values[0]]
        return [{"id": key} | record for key, record in content.items()]
    return [content]


def _all_are(kind: type, values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def table_of_records(
    records: Iterable[tuple[int, Any]], name: str, size: int | None = None
) -> Table:
    """A table with a column for each key. A record that is a string is a text.

    ``size`` is that of the file, if the records came from one.
    """
    places: dict[str, int] = {}
    rows: list[Row] = []
    cell_count = 0
    for number, record in records:
        if isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, dict):
            raise WordshapError(f"{name}, row {number} is not a JSON object.")
        for key in record:
            places.setdefault(key, len(places))
        cell_count += len(places)
        if size is not None:
            check_empty_cells(cell_count, size, name)
        rows.append((number, tuple(map(record.get, places))))
    return Table(name, rows, header=list(map(str, places)))
