"""Loads a dataset from memory, by its path, or by its name."""

import gc
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import WordshapError
from ..paths import typed_path
from .choices import Choices, Limits, Loading
from .example import Dataset, Example
from .labels import relabelled
from .readers.folders import find_contents, read_contents
from .readers.formats import read_table
from .readers.memory import read_memory
from .sample import read_sample
from .stored import (
    CHOICES_VERSION,
    LABEL_FOLDER,
    MOVIES,
    REPAIR,
    SAMPLE,
    stored_choices,
    stored_datasets,
    stored_folder,
    stored_source,
)
from .table import Row, cell_text, split_name
from .tables import TableReader, label_names

_LIMITS = Limits()


def load_dataset(
    source: Any,
    split: str | None = None,
    *,
    text_column: str | None = None,
    pair_column: str | None = None,
    label_column: str | None = None,
    rationale_column: str | None = None,
    labels: Mapping[Any, str] | None = None,
    label_file: str | Path | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> list[Example]:
    """Load texts or pairs of texts, with their labels and rationales.

    Whatever is left out or assumed, such as a row without text, is reported as a warning.

    Args:
        source: A DataFrame, a Series, a list or array of texts or pairs, or a Hugging Face
            dataset; the path of a table, an archive or a folder; or a stored dataset's name.
        split: Keep only this split, such as ``"test"``.
        text_column: The column with the texts. By default it is found by its name, as the other
            columns are. For those, ``""`` means that there is none.
        pair_column: The column with each pair's second text. In ERASER's layout, ``""`` leaves
            the queries out.
        label_column: The column with the labels.
        rationale_column: The column that marks the words which explain the label.
        labels: New names for the labels, such as ``{1: "positive"}``.
        label_file: A second file that holds the labels of a file of texts.
        header_row: The number of the row that names the columns, from 1. With 0 there is no such
            row, and the columns are called ``"column 1"``, ``"column 2"`` and so on.
        sheet: A workbook's sheet, by its name or its number from 1.
        encoding: A text file's encoding, such as ``"cp1251"``, if it is not Unicode.
    """
    choices = Choices(
        text_column=_optional_text(text_column),
        pair_column=_optional_text(pair_column),
        label_column=_optional_text(label_column),
        rationale_column=_optional_text(rationale_column),
        labels=dict(labels or {}),
        label_file=_optional_text(label_file),
        header_row=header_row,
        sheet=_optional_text(sheet),
        encoding=encoding,
    )
    return _warned(read_dataset(source, split, choices))


def as_examples(source: Any, skip_empty: bool = False) -> list[Example]:
    """Anything that ``load_dataset`` takes, as examples in the same order.

    Args:
        source: As for ``load_dataset``. Examples are passed on as they are.
        skip_empty: Leave out a row without text, with a warning, as is done in files. By default
            such a row is an error, so that the caller's results line up with its rows.
    """
    if isinstance(source, str | os.PathLike):
        return _warned(read_dataset(source))
    loading = Loading()
    return _warned(Dataset(read_memory(source, loading, skip_empty), loading.notes))


def read_dataset(
    source: Any,
    split: str | None = None,
    choices: Choices | None = None,
    *,
    limits: Limits = _LIMITS,
    renamed: bool = True,
) -> Dataset:
    """As ``load_dataset``, but the notes are returned.

    ``choices`` go before those that were stored with the dataset. ``renamed=False`` gives a stored
    dataset's labels as its files have them.
    """
    split, choices = split_name(split) if split else None, choices or Choices()
    _check_header_row(choices)
    if isinstance(source, str) and (source == SAMPLE or source in stored_datasets()):
        dataset = _read_stored(source, split, choices, renamed)
    elif isinstance(source, str | os.PathLike):
        dataset = _read_path(locate(source), split, Loading(choices, limits))
    else:
        if choices.label_file:
            raise WordshapError("A label file goes with a file of texts. Add a label column.")
        loading = Loading(choices)
        dataset = Dataset(read_memory(source, loading, skip_empty=True), loading.notes)
    examples = _with_distinct_ids(relabelled(dataset.examples, choices.labels))
    chosen = [example for example in examples if split in (None, example.split)]
    if not chosen:
        name = Path(source).name if isinstance(source, str | os.PathLike) else "The dataset"
        raise WordshapError(f"{name} has no {split!r} split.")
    return Dataset(chosen, list(dict.fromkeys(dataset.notes)))


def _read_path(path: Path, split: str | None, loading: Loading) -> Dataset:
    with _plain_errors(path), _collector_paused():
        return Dataset(read_contents(find_contents(path, loading), split, loading), loading.notes)


def _read_stored(name: str, split: str | None, given: Choices, renamed: bool) -> Dataset:
    stored, version = stored_choices(name)
    if name == SAMPLE:
        dataset = Dataset(list(read_sample()), [])
    else:
        if stored.label_file:
            copy = stored_folder(name) / LABEL_FOLDER / stored.label_file
            stored = replace(stored, label_file=str(copy))
        overrides = {key: value for key, value in vars(given).items() if value is not None}
        path = stored_source(name)
        if old_rules := version < CHOICES_VERSION:  # then a list of labels kept its brackets
            unlisted = {
                ", ".join(sorted(label_names(old))): new for old, new in stored.labels.items()
            }
            stored = replace(stored, labels=unlisted | stored.labels)
        loading = Loading(replace(stored, **overrides), stored=True, old_rules=old_rules)
        try:
            dataset = _read_path(path, split, loading)
        except WordshapError as error:
            as_added = given == Choices() and split is None  # so it could be read then
            advice = f" {REPAIR}" if as_added else ""
            raise WordshapError(f"In the dataset {name}: {error}{advice}") from error
    return Dataset(relabelled(dataset.examples, stored.labels if renamed else {}), dataset.notes)


@dataclass(frozen=True)
class Preview:
    """The start of a table, as it would be read with some choices."""

    header: list[str]
    header_row: int | None
    """Its number; 0 if the table has no header; None if the format itself names the columns."""
    columns: dict[str, int]
    """For each role (text, pair, label, rationale, id, split) that a column plays, its place."""
    rows: list[Row]
    """The first rows below the header, each as its number and its cells' texts."""
    sheet: str | None
    sheets: list[str]
    notes: list[str]
    """What was assumed, such as the encoding."""


def preview_table(
    source: str | Path, choices: Choices | None = None, *, limits: Limits = _LIMITS
) -> Preview | None:
    """The start of a dataset's first table. None if it has no tables, as in ERASER's layout."""
    path, loading = locate(source), Loading(choices or Choices(), limits)
    _check_header_row(loading.choices)
    with _plain_errors(path):
        if not (tables := find_contents(path, loading).tables):
            return None
        table = read_table(tables[0].file, loading)
        layout = TableReader(table, loading).layout
    rows: list[Row] = [(at, list(map(cell_text, cells))) for at, cells in layout.first_rows]
    return Preview(
        layout.header,
        layout.header_row,
        layout.columns,
        rows,
        table.sheet,
        list(table.sheets),
        loading.notes,
    )


def locate(source: str | os.PathLike[str]) -> Path:
    typed = os.fspath(source)
    path = typed_path(typed)
    if os.path.exists(path) and typed.strip():  # noqa: PTH110 (pathlib raises on a long name)
        return path
    if typed == MOVIES:
        raise WordshapError("ERASER Movies is not here yet: run `wordshap data download`.")
    raise WordshapError(f"There is no file, folder or stored dataset called {typed!r}.")


def _with_distinct_ids(examples: list[Example]) -> list[Example]:
    """A repeated id, within a table or across a folder's, is told apart by a number."""
    taken = {example.id for example in examples}
    if len(taken) == len(examples):
        return examples
    seen: Counter[str] = Counter()
    distinct = []
    for example in examples:
        seen[example.id] += 1
        if seen[example.id] > 1:
            while (id := f"{example.id} ({seen[example.id]})") in taken:
                seen[example.id] += 1
            example = example.changed(id=id)
        distinct.append(example)
    return distinct


def _check_header_row(choices: Choices) -> None:
    row = choices.header_row
    if row is not None and (type(row) is not int or row < 0):
        raise WordshapError(f"The header row must be a row's number, or 0 for none, not {row!r}.")


def _optional_text(value: object) -> str | None:
    return None if value is None else str(value)


def _warned(dataset: Dataset) -> list[Example]:
    for note in dataset.notes:
        warnings.warn(note, stacklevel=3)
    return dataset.examples


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Examples hold no cycles, and searching them for any takes a quarter of the loading time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        name = Path(error.filename or path).name
        raise WordshapError(f"Could not read {name}: {error.strerror}.") from error
    except RecursionError as error:
        raise WordshapError(f"{path.name} has lists that are nested too deeply.") from error
