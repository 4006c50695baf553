"""Reads what is already in memory: lists, arrays, DataFrames and Hugging Face datasets.

Each is known by what it offers, so neither ``datasets`` nor Polars has to be installed.
"""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import WordshapError
from ..choices import Loading
from ..document import Document
from ..example import Example
from ..table import SPLITS, Table, split_name
from ..tables import TableReader
from .json_records import table_of_records


def read_memory(source: Any, loading: Loading, skip_empty: bool) -> list[Example]:
    """The examples in ``source``, in its order."""
    if isinstance(source, Document):
        source = [source]
    if _holds_splits(source):
        return [
            example.changed(id=f"{split}-{example.id}", split=split_name(split))
            for split, part in source.items()
            for example in read_memory(part, loading, skip_empty)
        ]
    table = _frame_table(source, loading)
    if table is None:
        items = _items(source)
        if any(isinstance(item, Document) for item in items):
            return [_example(item, at, loading) for at, item in enumerate(items)]
        table = _list_table(items)
    if isinstance(features := getattr(source, "features", None), Mapping):
        names = {column: getattr(each, "names", ()) for column, each in features.items()}
        table = replace(table, class_names=names)
    reader = TableReader(table, loading)
    return reader.examples(reader.checked_records(), skip_empty=skip_empty)


def _holds_splits(source: Any) -> bool:
    """Whether it is a ``DatasetDict`` or the like, and not a dictionary of columns."""
    if not isinstance(source, Mapping) or not source:
        return False
    named_as_splits = all(split_name(str(key)) in SPLITS for key in source)
    return named_as_splits or all(hasattr(part, "features") for part in source.values())


def _frame_table(source: Any, loading: Loading) -> Table | None:
    """The table of anything that pandas can hold as one, or else None."""
    is_streamed = hasattr(source, "features") and not hasattr(source, "__len__")
    if hasattr(source, "to_pandas") and not is_streamed:
        source = source.to_pandas()
    if not isinstance(source, Mapping) and "pandas" not in sys.modules:
        return None
    import pandas as pd

    if isinstance(source, Mapping):
        try:
            source = pd.DataFrame(source)
        except ValueError as error:
            raise WordshapError("A dictionary must hold columns of the same length.") from error
    if isinstance(source, pd.Series):
        items = _column_values(source)
        if any(isinstance(item, Document) for item in items):
            return None
        return replace(_list_table(items), name="The Series", row_names=source.index.tolist())
    if not isinstance(source, pd.DataFrame):
        return None
    header = list(map(str, source.columns))
    if len(header) == 1 and loading.choices.text_column is None:
        header = ["text"]
    columns = [_column_values(column) for _, column in source.items()]
    rows = enumerate(zip(*columns, strict=True))
    return Table("The table", rows, header=header, row_names=source.index.tolist())


def _column_values(column: Any) -> list[Any]:
    return list(column.astype(object).where(column.notna(), None))


def _items(source: Any) -> list[Any]:
    if not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "read"):
        raise WordshapError(
            "Expected a list of texts, a DataFrame, a Hugging Face dataset, a path or a dataset's"
            f" name, not {type(source).__name__}."
        )
    return list(source)


def _list_table(items: list[Any]) -> Table:
    if not items:
        raise WordshapError("The list has no texts.")
    table = table_of_records(((at, _record(item, at)) for at, item in enumerate(items)), "The list")
    return replace(table, row_names=range(len(items)))


def _record(item: Any, position: int) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return dict(item)
    cells = list(item) if isinstance(item, list | tuple | np.ndarray) else [item]
    if len(cells) in (1, 2) and all(map(_is_text_or_missing, cells)):
        return dict(zip(("text", "text_pair"), cells, strict=False))
    raise WordshapError(
        f"Row {position} is not a text, a pair of texts or a dictionary: it is {item!r:.60}."
        " To give labels, use a DataFrame with the columns text and label."
    )


def _is_text_or_missing(cell: Any) -> bool:
    return isinstance(cell, str | bytes | None) or (isinstance(cell, float) and np.isnan(cell))


def _example(item: Any, position: int, loading: Loading) -> Example:
    """One item of a list that holds Documents or Examples, whose words are kept as they are."""
    if isinstance(item, Example):
        return item
    if isinstance(item, Document):
        return Example(
            item.text,
            item.spans,
            item.sentences,
            pair_start=item.pair_start,
            presplit=item.presplit,
            id=str(position),
        )
    table = table_of_records([(position, _record(item, position))], "The list")
    reader = TableReader(replace(table, row_names=range(position + 1)), loading)
    return reader.examples(reader.checked_records(), skip_empty=False)[0]
