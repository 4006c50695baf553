"""Reads attributions that were computed elsewhere, as one value for each word of each example."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...data import Example
from ...data.readers.json_records import json_lines
from ...errors import WordshapError, first_line
from ...explainers import Explanation
from ...paths import typed_path
from ..scoring import ranking


class Attributions:
    """``source`` is a file, a mapping from ids, or a sequence in the order of the examples."""

    def __init__(self, name: str, source: Any, examples: Sequence[Example]) -> None:
        self.name = name
        if isinstance(source, str | Path):
            source = _read(typed_path(source))
        if isinstance(source, Mapping):
            by_id = {str(id): item for id, item in source.items()}
            self._items = [by_id.get(example.id) for example in examples]
        else:
            self._items = list(source)
        if len(self._items) != len(examples):
            raise WordshapError(
                f"{name} has attributions for {len(self._items):,} texts, and there are"
                f" {len(examples):,}. Give one for each, or a mapping from ids."
            )

    def of(self, index: int, example: Example) -> np.ndarray:
        """The values of the example at this index, one for each of its words."""
        if (item := self._items[index]) is None:
            raise WordshapError(f"{self.name} has no attributions for the text {example.id}.")
        try:
            values = _word_values(item, example)
            if not np.isfinite(values).all():
                raise ValueError("a value is not a finite number")
        except (ValueError, TypeError, KeyError, IndexError) as error:
            cause = f"{error} is missing" if type(error) is KeyError else first_line(error)
            raise WordshapError(f"{self.name}, text {example.id}: {cause.rstrip('.')}.") from error
        return values


def _read(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise WordshapError(f"Could not read {path.name}: {first_line(error)}") from error
    records = {}
    for number, record in json_lines(text, path.name):
        match record:
            case {"id": id} | {"annotation_id": id}:
                records[id] = record
            case _:
                raise WordshapError(f'{path.name}, line {number} needs an "id" and "values".')
    return records


def _word_values(item: Any, example: Example) -> np.ndarray:
    count = len(example.spans)
    match item:
        case Explanation():
            if item.text != example.text:
                raise ValueError("the explanation is of another text")
            values = ranking(item, example)
            return np.pad(values, (0, count - len(values)))
        case {"rationales": rationales}:
            return _from_eraser(rationales, example)
        case {"spans": spans}:
            return _from_spans(item["values"], spans, example)
        case Mapping():
            item = item["values"]
    values, annotated = np.array(item, dtype=float), example.annotated_words
    if values.shape == (annotated.stop - annotated.start,):  # an ERASER query may be left out
        return np.pad(values, (annotated.start, count - annotated.stop))
    if values.shape != (count,):
        raise ValueError(
            f"it has {count:,} words and {values.size:,} values. For other tokens than its words,"
            ' give their character "spans" too'
        )
    return values


def _from_eraser(rationales: Sequence[Mapping[str, Any]], example: Example) -> np.ndarray:
    by_document = {each["docid"]: each["soft_rationale_predictions"] for each in rationales}
    values = np.zeros(len(example.spans))
    for part in example.annotated_parts:
        values[part.words] = np.array(by_document[part.docid], dtype=float)[part.is_word]
    return values


def _from_spans(token_values: Any, spans: Any, example: Example) -> np.ndarray:
    """Each token's value is shared equally among the words that it overlaps."""
    if len(token_values) != len(spans):
        raise ValueError(f"it has {len(spans):,} spans and {len(token_values):,} values")
    starts, ends = np.array(example.spans).T
    values = np.zeros(len(starts))
    for value, (start, end) in zip(token_values, spans, strict=True):
        if not 0 <= start <= end <= len(example.text):
            raise ValueError(f"the span {start} to {end} lies outside the text")
        first, stop = np.searchsorted(ends, start, side="right"), np.searchsorted(starts, end)
        if start < end and first < stop:
            values[first:stop] += value / (stop - first)
    return values
