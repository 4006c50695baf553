"""Loads a dataset by path or by name."""

import json
import os
import tarfile
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from ..errors import WordshapError
from ..paths import datasets_dir, typed_path
from .decoding import check_encoding
from .document import Dataset, Example
from .eraser import SPLITS, read_eraser
from .headers import Choices, Layout, preview
from .sample import read_sample
from .table_files import SUFFIXES
from .tables import read_table, split_name

SAMPLE, MOVIES = "sample", "movies"
MAX_FILE_BYTES = 100_000_000
# A stored dataset is the user's own files, unchanged, in datasets/<layout version>/<name>/.
_LAYOUT = "v1"
CHOICES_FILE = ".choices.json"
_REPAIR = " Delete its folder (`wordshap data list` says where), and add or download it again."
_NOT_DATA = (CHOICES_FILE, ".DS_Store", "Thumbs.db", "desktop.ini")


def load_dataset(
    source: str | Path,
    split: str | None = None,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    rationale_column: str | None = None,
    labels: Mapping[str, str] | None = None,
) -> list[Example]:
    """Load a stored dataset's name, an ERASER archive or folder, a table, or a folder of tables.

    ``labels`` gives new names to the dataset's. Rows that were left out are reported as warnings.
    """
    choices = Choices(text_column, label_column, rationale_column, dict(labels or {}))
    dataset = read_dataset(source, split, choices)
    for note in dataset.notes:
        warnings.warn(note, stacklevel=2)
    return dataset.examples


def read_dataset(
    source: str | Path, split: str | None = None, choices: Choices | None = None
) -> Dataset:
    """``choices`` go before those that were stored with the dataset."""
    if not isinstance(source, str | Path):
        raise WordshapError(f"Expected a dataset's name or path, not {type(source).__name__}.")
    split, choices = split and split_name(split), choices or Choices()
    if source == SAMPLE:
        dataset = Dataset(list(read_sample()), [])
    elif isinstance(source, str) and source in stored_datasets():
        dataset = _read_stored(source, split, choices)
    else:
        dataset = _read(locate(source), split, choices)
    examples = relabelled(dataset.examples, choices.labels)
    chosen = [example for example in _distinct(examples) if split in (None, example.split)]
    if not chosen:
        raise WordshapError(f"{Path(source).name} has no {split!r} split.")
    return Dataset(chosen, dataset.notes)


def _read(path: Path, split: str | None, choices: Choices, stored: bool = False) -> Dataset:
    """What is ``stored`` was accepted then, and always opens."""
    try:
        if not (files := table_files(path)):
            return read_eraser(path, split, limited=not stored)
        for file, _ in [] if stored else files:
            if file.suffix.lower() != ".xlsx":
                check_encoding(_within_limit(file).read_bytes(), file.name)
        tables = [read_table(_within_limit(file), choices, name) for file, name in files]
    except OSError as error:
        raise WordshapError(f"Could not read {path.name}: {error.strerror}.") from error
    notes = [note for table in tables for note in table.notes]
    others = sorted(set(_table_paths(path)) - {file for file, _ in files}) if path.is_dir() else []
    notes += [
        f"{file.name} is left out: its name is not train, val or test." for file in others[:5]
    ]
    return Dataset([example for table in tables for example in table.examples], notes)


def _read_stored(name: str, split: str | None, choices: Choices) -> Dataset:
    folder, stored = stored_folder(name), Choices()
    repair = _REPAIR * (choices == Choices() and split is None)  # as added, it could be read
    try:
        if (folder / CHOICES_FILE).exists():
            content = json.loads((folder / CHOICES_FILE).read_bytes())
            if content.pop("version") != 1:
                repair = ""
                raise WordshapError("It needs a newer wordshap.")
            stored = Choices(**content)
        given = {key: value for key, value in asdict(choices).items() if value is not None}
        (path,) = (path for path in folder.iterdir() if path.name not in _NOT_DATA)
        dataset = _read(path, split, replace(stored, **given), stored=True)
        return Dataset(relabelled(dataset.examples, stored.labels), dataset.notes)
    except WordshapError as error:
        raise WordshapError(f"In the dataset {name}: {error}{repair}") from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise WordshapError(f"The stored dataset {name} is damaged.{_REPAIR}") from error


def relabelled(examples: Sequence[Example], labels: Mapping[str, str]) -> list[Example]:
    """The examples with new names for their labels, which match in any letter case."""
    names = {str(old).casefold(): str(new) for old, new in labels.items()}
    return [
        replace(each, label=names[old]) if (old := (each.label or "").casefold()) in names else each
        for each in examples
    ]


def preview_table(source: str | Path, header: bool = True) -> Layout | None:
    """A table's header, rows and likely columns. None for a dataset in ERASER's layout."""
    files = table_files(locate(source))
    return preview(_within_limit(files[0][0]), header) if files else None


def _distinct(examples: list[Example]) -> Iterator[Example]:
    """A repeated id, within a table or across a folder's, is told apart by a number."""
    seen: Counter[str] = Counter()
    taken = {example.id for example in examples}
    for example in examples:
        seen[example.id] += 1
        id = example.id
        while seen[example.id] > 1 and (id := f"{example.id} ({seen[example.id]})") in taken:
            seen[example.id] += 1
        yield example if id == example.id else replace(example, id=id)


def locate(source: str | Path) -> Path:
    path = typed_path(source)
    if os.path.exists(path) and str(source).strip():  # noqa: PTH110 (pathlib raises on a long name)
        return path
    if source == MOVIES:
        raise WordshapError("ERASER Movies is not here yet: run `wordshap data download`.")
    raise WordshapError(f"There is no file, folder or stored dataset called {str(source)!r}.")


def table_files(path: Path) -> list[tuple[Path, str | None]]:
    """The table files of a dataset, each with the split that its name gives. None for ERASER."""
    if path.is_file():
        if path.suffix.lower() not in SUFFIXES:
            _within_limit(path)
            return []
        return [(path, None)]
    if (path / "docs").is_dir() or (path / "docs.jsonl").exists():
        return []
    return [
        (file, name) for file in _table_paths(path) if (name := split_name(file.stem)) in SPLITS
    ]


def _table_paths(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES)


def _within_limit(path: Path) -> Path:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WordshapError(f"{path.name} is larger than the limit of 100 MB.")
    return path


def unpacked_bytes(path: Path, most: int) -> int:
    """What a file unpacks to, counted up to ``most``. Damage is left for its reader to report."""
    size = 0
    with suppress(Exception), zipfile.ZipFile(path) as book:
        size = sum(member.file_size for member in book.infolist())
    with suppress(Exception), tarfile.open(path) as archive:
        for member in archive:
            if (size := size + member.size + tarfile.BLOCKSIZE) > most:
                break
    return max(size, path.stat().st_size)


def stored_folder(name: str) -> Path:
    return datasets_dir() / _LAYOUT / name


def stored_datasets() -> list[str]:
    return sorted(path.name for path in (datasets_dir() / _LAYOUT).glob("[!.]*") if path.is_dir())
