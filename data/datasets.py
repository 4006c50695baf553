"""Loads a dataset by path or by name, and keeps the user's own."""

import re
import shutil
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..errors import WordshapError
from ..paths import check_name, datasets_dir, typed_path
from ..storage import replacing
from .document import Example
from .eraser import SPLITS, eraser_files, read_eraser
from .sample import read_sample
from .table_files import SUFFIXES
from .tables import read_table, split_name

SAMPLE, MOVIES = "sample", "movies"
MAX_FILE_BYTES = 100_000_000
# A stored dataset is the user's own files, unchanged, in datasets/<layout version>/<name>/.
_LAYOUT = "v1"


def load_dataset(
    source: str | Path,
    split: str | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
) -> list[Example]:
    """Load a stored dataset's name, an ERASER archive or folder, a table, or a folder of tables.

    Rows that had to be left out are reported as warnings.
    """
    split = split and split_name(split)
    if source == SAMPLE:
        examples = list(read_sample())
    else:
        path = _locate(source)
        tables = _tables(path)
        if not tables:
            return read_eraser(path, split)
        examples = []
        for table_path, table_split in tables:
            _check_size(table_path)
            table = read_table(table_path, text_column, label_column, table_split)
            examples += table.examples
            for note in table.notes:
                warnings.warn(note, stacklevel=2)
    chosen = [example for example in _distinct(examples) if split in (None, example.split)]
    if not chosen:
        raise WordshapError(f"{Path(source).name} has no {split!r} split.")
    return chosen


def _distinct(examples: list[Example]) -> Iterator[Example]:
    """A repeated id, within a table or across a folder's, is told apart by a number."""
    seen: Counter[str] = Counter()
    for example in examples:
        seen[example.id] += 1
        times = seen[example.id]
        yield example if times == 1 else replace(example, id=f"{example.id} ({times})")


def _locate(source: str | Path) -> Path:
    if isinstance(source, str) and source in stored_datasets():
        return next(stored_folder(source).iterdir())
    path = typed_path(source)
    if path.exists() and str(source).strip():
        return path
    if source == MOVIES:
        raise WordshapError("ERASER Movies is not here yet: run `wordshap data download`.")
    raise WordshapError(f"There is no file, folder or stored dataset called {str(source)!r}.")


def _tables(path: Path) -> list[tuple[Path, str | None]]:
    """The table files of a dataset, each with the split that its name gives. None for ERASER."""
    if path.is_file():
        if path.suffix.lower() not in SUFFIXES:
            _check_size(path)
            return []
        return [(path, None)]
    if (path / "docs").is_dir():
        return []
    files = sorted(file for file in path.iterdir() if file.suffix.lower() in SUFFIXES)
    return [(file, name) for file in files if (name := split_name(file.stem)) in SPLITS]


def _check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WordshapError(f"{path.name} is larger than the limit of 100 MB.")


def stored_folder(name: str) -> Path:
    return datasets_dir() / _LAYOUT / name


def stored_datasets() -> list[str]:
    return sorted(path.name for path in (datasets_dir() / _LAYOUT).glob("[!.]*") if path.is_dir())


def describe_dataset(name: str) -> str:
    try:
        sizes = Counter(example.split for example in load_dataset(name))
    except WordshapError as error:
        return str(error)
    listed = ", ".join(f"{size:,} {split or 'texts'}" for split, size in sizes.items())
    return f"{listed} reviews, model-labelled" if name == SAMPLE else listed


def find_example(id: str, source: str | None = None) -> Example:
    """The example with this id, its ``.txt`` optional, in ``source`` or any stored dataset."""
    for name in [source] if source else [SAMPLE, *stored_datasets()]:
        for example in load_dataset(name):
            if id in (example.id, example.id.removesuffix(".txt")):
                return example
    hint = "" if source or MOVIES in stored_datasets() else " Run `wordshap data download` first."
    raise WordshapError(f"No review has the id {id!r}.{hint}")


def add_dataset(source: str | Path, name: str | None = None) -> tuple[str, list[Example]]:
    """Check a dataset and keep a copy of it. Returns its name and its examples."""
    if not str(source).strip():
        raise WordshapError("Please choose a file, or give a path.")
    path = _locate(Path(source))
    examples = load_dataset(path)
    stem = check_name(name or _default_name(path, examples))
    if name == MOVIES and not _is_movies(examples):
        raise WordshapError(f"The name {MOVIES!r} is kept for ERASER Movies: choose another.")
    name, numbers = stem, count(2)
    while name == SAMPLE or name in stored_datasets():
        if load_dataset(name) == examples:
            return name, examples
        name = f"{stem}-{next(numbers)}"  # what is stored is never overwritten
    with replacing(stored_folder(name)) as draft:
        draft.mkdir()
        if path.is_file():
            shutil.copyfile(path, draft / path.name)
        else:
            for file in [table for table, _ in _tables(path)] or eraser_files(path):
                copy = draft / "dataset" / file.relative_to(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    return name, examples


def _is_movies(examples: list[Example]) -> bool:
    return all(re.fullmatch(r"(neg|pos)R_\d{3}\.txt", example.id) for example in examples)


def _default_name(path: Path, examples: list[Example]) -> str:
    if _is_movies(examples):
        return MOVIES
    stem = re.sub(r"[^\w-]+", "-", path.resolve().name.partition(".")[0]).strip("-")[:60] or "data"
    return f"my-{stem}" if stem.lower() == MOVIES else stem
