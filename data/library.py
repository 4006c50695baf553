"""Adds to, describes and searches the datasets that the user keeps."""

import os
import re
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..errors import WordshapError
from ..paths import check_name, typed_path
from ..storage import is_private, make_private, replacing
from .choices import Choices, Loading
from .datasets import locate, read_dataset
from .example import Dataset, Example
from .readers.folders import find_contents
from .stored import LABEL_FOLDER, MOVIES, SAMPLE, stored_datasets, stored_folder, write_choices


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
        return [path / file.path for file in find_contents(path, Loading()).files]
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
            # Labels that were matched to a model since then do not make it another dataset.
            stored = read_dataset(name, renamed=bool(choices and choices.labels))
            if _same_examples(stored.examples, examples):
                return name, dataset
        name = f"{stem}-{next(numbers)}"  # what is stored is never overwritten
    _store(path, name, choices or Choices())
    return name, dataset


def _store(path: Path, name: str, choices: Choices) -> None:
    if path.is_dir():
        copies = {Path("dataset", file.relative_to(path)): file for file in source_files(path)}
    else:
        copies = {Path(path.name): path}
    if choices.label_file:
        label_file = typed_path(choices.label_file)
        copies[Path(LABEL_FOLDER, label_file.name)] = label_file
        choices = replace(choices, label_file=label_file.name)
    if not all(file.is_file() for file in copies.values()):
        raise WordshapError("Only files can be stored, not a pipe: save it as a file first.")
    with replacing(stored_folder(name)) as draft:
        draft.mkdir()
        for place, file in copies.items():
            (draft / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, draft / place)
        write_choices(draft, choices)
        if any(map(is_private, copies.values())):
            make_private(draft)


def _same_examples(first: list[Example], second: list[Example]) -> bool:
    """As ``==``, but without splitting every text into its words."""

    def content(each: Example) -> tuple[object, ...]:
        return each.id, each.texts, each.label, each.split, each.marks, each.eraser_parts

    return list(map(content, first)) == list(map(content, second))


def _is_movies(examples: list[Example]) -> bool:
    return all(re.fullmatch(r"(neg|pos)R_\d{3}\.txt", example.id) for example in examples)


def _default_name(path: Path, examples: list[Example]) -> str:
    if _is_movies(examples):
        return MOVIES
    stem = re.sub(r"[^\w-]+", "-", path.resolve().name.partition(".")[0]).strip("-")[:60] or "data"
    return f"my-{stem}" if stem.lower() == MOVIES else stem
