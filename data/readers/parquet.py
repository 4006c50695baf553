"""Reads a Parquet file, with the class names that Hugging Face keeps in one."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..choices import Loading
from ..table import Row, Table
from .damage import reporting_damage

_EXPECTED = "a Parquet file"
_BATCH_ROWS = 1_024
_BYTES_PER_VALUE = 8


def read_parquet(content: bytes, name: str, loading: Loading) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with reporting_damage(name, _EXPECTED):
        metadata = pq.read_metadata(pa.BufferReader(content))
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        loading.limits.check_unpacked(sum(map(_stated_bytes, chunks)), name)
        # A string that is stored once and repeated stays so until its total has been checked.
        repeated = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
        file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=list(repeated))
        schema = file.schema_arrow
    rows = _rows(file, name, loading)
    return Table(name, rows, header=schema.names, class_names=_class_names(schema.metadata or {}))


def _stated_bytes(chunk: Any) -> int:
    return int(max(chunk.total_uncompressed_size, _BYTES_PER_VALUE * chunk.num_values))


def _rows(file: Any, name: str, loading: Loading) -> Iterator[Row]:
    number = size = 0
    with reporting_damage(name, _EXPECTED):
        for group in range(file.num_row_groups):  # each has a dictionary of its own
            for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
                size += sum(map(_expanded_bytes, batch.columns))
                loading.limits.check_unpacked(size, name)
                for cells in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    yield number, cells


def _values(column: Any) -> list[Any]:
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    return list(column.to_pylist())


def _expanded_bytes(column: Any) -> int:
    """The size of a column once each repeated string is written out."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(column.type):
        with suppress(pa.ArrowNotImplementedError):  # its values are numbers
            return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    elif pa.types.is_struct(column.type):
        return sum(map(_expanded_bytes, column.flatten()))
    elif pa.types.is_nested(column.type):
        return _expanded_bytes(column.values)
    return int(column.nbytes)


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    with suppress(KeyError, ValueError, TypeError, AttributeError):
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {
            column: list(map(str, feature["names"]))
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    return {}
