"""Reads texts that are one to a file, in a folder for each class, as IMDB's reviews are."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from ..choices import Loading
from ..decoding import decode
from ..table import SPLITS, Row, Table, split_name
from .files import File

_UNLABELLED_FOLDERS = ("unsup", "unlabelled", "unlabeled")
_NOT_TEXTS = ("readme", "license", "licence")


def text_files(files: list[File], root: PurePosixPath) -> list[File]:
    """The files that are texts, in ``split/class/``, else in ``class/``, else in the root."""
    by_depth: dict[int, list[File]] = {0: [], 1: [], 2: []}
    for file in files:
        is_text = file.path.suffix.lower() in (".txt", "") and not file.is_hidden
        if is_text and file.path.stem.lower() not in _NOT_TEXTS:
            folders = file.path.parent.relative_to(root).parts
            if len(folders) < 2 or (len(folders) == 2 and split_name(folders[0]) in SPLITS):
                by_depth[len(folders)].append(file)
    return by_depth[2] or by_depth[1] or by_depth[0]


def read_text_files(files: list[File], root: PurePosixPath, name: str, loading: Loading) -> Table:
    paths = [file.path.relative_to(root) for file in files]
    if not paths[0].parent.parts:  # files such as pos.txt and neg.txt could be lists of texts too
        loading.notes.append(f"{name}: each file is read as one text, without a label.")

    def rows() -> Iterator[Row]:
        for number, (file, path) in enumerate(zip(files, paths, strict=True)):
            loading.limits.check_file(file.size, file.name)
            folders = list(path.parent.parts)
            split = folders.pop(0) if folders and split_name(folders[0]) in SPLITS else ""
            label = folders[0] if folders and folders[0] not in _UNLABELLED_FOLDERS else ""
            yield number, [decode(file.read(), str(path), loading).strip(), label, split]

    return Table(name, rows(), header=["text", "label", "split"], row_names=paths)
