"""Tells which files of a folder or an archive are the dataset, and reads them."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...errors import WordshapError
from ...paths import typed_path
from ..choices import Loading
from ..example import Example
from ..table import SPLITS, split_name
from ..tables import TableReader
from .class_folders import read_text_files, text_files
from .eraser import EraserReader, eraser_files, eraser_roots
from .files import File, archive_files, disk_file, folder_files
from .formats import TABLE_ENDINGS, read_table, stem_and_ending
from .label_files import with_labels

_SHARD = re.compile(r"-\d+-of-\d+(-\w+)?$")  # as in Hugging Face's train-00000-of-00002
_TEXTS_STEM = re.compile(r"(?:(\w+)[_.-])?texts?")  # as in TweetEval's train_text.txt
_LISTED_FILES = 5


class TableFile(NamedTuple):
    file: File
    split: str | None = None
    labels: File | None = None


@dataclass(frozen=True)
class Contents:
    """A dataset's files, which are of one of three kinds."""

    name: str
    tables: list[TableFile] = field(default_factory=list)
    eraser: list[File] = field(default_factory=list)
    texts: list[File] = field(default_factory=list)
    root: PurePosixPath = field(default_factory=PurePosixPath)

    @property
    def files(self) -> list[File]:
        tables = [file for table in self.tables for file in (table.file, table.labels) if file]
        return [*tables, *self.eraser, *self.texts]


def find_contents(path: Path, loading: Loading) -> Contents:
    """What there is to read in a file, an archive or a folder."""
    name = path.resolve().name
    if path.is_dir():
        contents = _folder_contents(folder_files(path), name, loading)
        loading.limits.check_unpacked(sum(file.size for file in contents.files), name)
        return contents
    file = disk_file(path)
    loading.limits.check_file(file.size, file.name)
    with path.open("rb") as opened:  # a pipe does not know its size
        content = opened.read() if path.is_file() else opened.read(loading.limits.file_bytes + 1)
    loading.limits.check_file(len(content), file.name)
    if not loading.stored:
        loading.source_bytes = len(content)
    is_workbook = stem_and_ending(file.name)[1] == ".xlsx"
    files = None if is_workbook else archive_files(content, file.name, loading.limits)
    if files is None:
        return Contents(file.name, [TableFile(file._replace(read=lambda: content))])
    return _folder_contents(files, file.name, loading)


def read_contents(contents: Contents, split: str | None, loading: Loading) -> list[Example]:
    """The examples. Only ERASER's layout uses ``split``, to leave the other splits unread."""
    tables = contents.tables
    if label_file := loading.choices.label_file:
        if len(tables) != 1:
            raise WordshapError(f"A label file goes with one table, which {contents.name} is not.")
        tables = [tables[0]._replace(labels=disk_file(typed_path(label_file)))]
    if contents.eraser:
        return EraserReader(contents.eraser, contents.name, loading).examples(split)
    if contents.texts:
        table = read_text_files(contents.texts, contents.root, contents.name, loading)
        reader = TableReader(table, loading)
        return reader.examples(reader.checked_records())
    return [example for each in tables for example in _read_table_file(each, loading)]


def _read_table_file(source: TableFile, loading: Loading) -> list[Example]:
    # With a second file, a chosen label column is one of that file's.
    for_texts = loading.choosing(label_column="") if source.labels else loading
    reader = TableReader(read_table(source.file, for_texts), for_texts)
    records = reader.checked_records()
    if source.labels:
        records = with_labels(records, reader.table, source.labels, loading)
    return reader.examples(records, source.split)


def _folder_contents(files: list[File], name: str, loading: Loading) -> Contents:
    visible = [file for file in files if not file.is_hidden]
    root = _common_folder(visible)
    roots = eraser_roots(files)
    if root in roots:
        return Contents(name, eraser=eraser_files(files, root))
    tables = [file for file in visible if stem_and_ending(file.name)[1] in TABLE_ENDINGS]
    # Hugging Face keeps a dataset's tables in data/, below its README.
    for folder in (root, root / "data"):
        beside = [file for file in tables if file.path.parent == folder]
        if found := _named_as_splits(beside, loading) or _with_label_files(beside):
            contents = Contents(name, found)
            used = {file.path for file in contents.files}
            loading.notes += [
                f"{file.name} is left out: only one table is read for each of train, val and test."
                for file in [file for file in beside if file.path not in used][:_LISTED_FILES]
            ]
            return contents
    if len(roots) > 1:
        raise WordshapError(f"{name} holds more than one ERASER dataset: name a single one.")
    if roots:
        return Contents(name, eraser=eraser_files(files, roots.pop()))
    if len(visible) == 1:
        return Contents(name, [TableFile(visible[0])])
    return _table_or_texts(tables, text_files(visible, root), root, name, loading)


def _table_or_texts(
    tables: list[File], texts: list[File], root: PurePosixPath, name: str, loading: Loading
) -> Contents:
    """A folder without splits holds one table, or many files that are each a text."""
    tables = [file for file in tables if file.path.stem.lower() != "readme"]
    if len(tables) == 1 and len(texts) <= 1:
        return Contents(name, [TableFile(tables[0])])
    others = sorted({file.path for file in tables} - {file.path for file in texts})
    if len(texts) > len(others):
        if others:
            loading.notes.append(
                f"{name}: each text file is one text. Left out {len(others):,} of the other files,"
                f" such as {others[0].name}."
            )
        return Contents(name, texts=texts, root=root)
    if tables:
        listed = ", ".join(file.name for file in tables[:_LISTED_FILES])
        raise WordshapError(
            f"{name} holds several tables ({listed}): choose one, or name them train, val and test."
        )
    raise WordshapError(
        f"{name} holds no table, no folders of text files and no dataset in ERASER's layout."
    )


def _common_folder(files: list[File]) -> PurePosixPath:
    """The deepest folder that holds all the files, as an archive often has one at its top."""
    parents = {file.path.parent for file in files}
    common = min(parents, default=PurePosixPath())
    while not all(parent.is_relative_to(common) for parent in parents):
        if common == common.parent:
            raise WordshapError("An archive cannot mix absolute and relative paths.")
        common = common.parent
    return common


def _named_as_splits(files: list[File], loading: Loading) -> list[TableFile]:
    """Where one table is there in two formats, one of them is read."""
    tables, seen = [], set()
    for file in sorted(files, key=lambda file: TABLE_ENDINGS.index(stem_and_ending(file.name)[1])):
        stem = stem_and_ending(file.name)[0]
        split = split_name(_SHARD.sub("", stem))
        if split in SPLITS and (stem not in seen or loading.stored):
            tables.append(TableFile(file, split))
            seen.add(stem)
    return sorted(tables, key=lambda table: table.file.path)


def _with_label_files(files: list[File]) -> list[TableFile]:
    """Files of texts that have their labels beside them, as ``texts.txt`` has ``labels.txt``."""
    by_stem = {stem_and_ending(file.name)[0]: file for file in files}
    tables = []
    for stem, file in by_stem.items():
        if match := _TEXTS_STEM.fullmatch(stem):
            prefix = stem[: stem.rindex("text")]
            if labels := by_stem.get(f"{prefix}labels") or by_stem.get(f"{prefix}label"):
                tables.append(TableFile(file, split_name(match[1] or "") or None, labels))
    return tables
