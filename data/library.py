"""Adds to, describes and searches the datasets that the user keeps."""

import json
import os
import re
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path

from ..errors import WordshapError
from ..paths import check_name, typed_path
from ..storage import replacing
from .datasets import (
    CHOICES_FILE,
    MOVIES,
    SAMPLE,
    locate,
    read_dataset,
    stored_datasets,
    stored_folder,
    table_files,
)
from .document import Dataset, Example
from .eraser import eraser_files
from .headers import Choices


def describe_dataset(name: str) -> str:
    try:
        sizes = Counter(example.split for example in read_dataset(name).examples)
    except WordshapError as error:
        return str(error)
    listed = ", ".join(f"{size:,} {split or 'texts'}" for split, size in sizes.items())
    return f"{listed} reviews, model-labelled" if name == SAMPLE else listed


def find_example(id: str, source: str | None = None) -> Example:
    """The example with this id, its ``.txt`` optional, in ``source`` or any stored dataset."""
    unreadable = None
    for name in [source] if source else [SAMPLE, *stored_datasets()]:
        try:
            for example in read_dataset(name).examples:
                if id in (example.id, example.id.removesuffix(".txt")):
                    return example
        except WordshapError as error:
            unreadable = error
    if unreadable:
        raise unreadable
    hint = "" if source or MOVIES in stored_datasets() else " Run `wordshap data download` first."
    raise WordshapError(f"No review has the id {id!r}.{hint}")


def source_files(source: str | Path) -> list[Path]:
    """The files that are read for a path. A stored dataset's name has none."""
    path = typed_path(source)
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a long name)
        return [table for table, _ in table_files(path)] or list(eraser_files(path))
    return [path] if os.path.isfile(path) else []  # noqa: PTH113


def add_dataset(
    source: str | Path, name: str | None = None, choices: Choices | None = None
) -> tuple[str, Dataset]:
    """Check a dataset and keep a copy of it. Returns its name, and what was read."""
    if not str(source).strip():
        raise WordshapError("Please choose a file, or give a path.")
    path = locate(Path(source))
    dataset = read_dataset(path, None, choices)
    examples = dataset.examples
    stem = check_name(name or _default_name(path, examples))
    if name == MOVIES and not _is_movies(examples):
        raise WordshapError(f"The name {MOVIES!r} is kept for ERASER Movies: choose another.")
    name, numbers = stem, count(2)
    while name == SAMPLE or name in stored_datasets():
        with suppress(WordshapError):  # a damaged one stays as it is, too
            if read_dataset(name).examples == examples:
                return name, dataset
        name = f"{stem}-{next(numbers)}"  # what is stored is never overwritten
    with replacing(stored_folder(name)) as draft:
        draft.mkdir()
        if path.is_file():
            shutil.copyfile(path, draft / path.name)
        else:
            for file in source_files(path):
                copy = draft / "dataset" / file.relative_to(path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
        if choices and choices != Choices():
            (draft / CHOICES_FILE).write_text(json.dumps({"version": 1, **asdict(choices)}))
    return name, dataset


def _is_movies(examples: list[Example]) -> bool:
    return all(re.fullmatch(r"(neg|pos)R_\d{3}\.txt", example.id) for example in examples)


def _default_name(path: Path, examples: list[Example]) -> str:
    if _is_movies(examples):
        return MOVIES
    stem = re.sub(r"[^\w-]+", "-", path.resolve().name.partition(".")[0]).strip("-")[:60] or "data"
    return f"my-{stem}" if stem.lower() == MOVIES else stem
