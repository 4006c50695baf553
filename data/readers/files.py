"""The files of a folder or an archive, and the content of a compressed file.

An archive is read into memory and never unpacked onto the disk, so nothing can land outside it.
"""

import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ...errors import WordshapError
from ..choices import Limits
from .damage import reporting_damage

_EXPECTED = "a whole archive or compressed file"
COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_ZIP_SIGNATURE = b"PK\x03\x04"
_DEEPEST_FOLDER = 3  # as in download/aclImdb/train/pos/
_BLOCK_BYTES = 2**20
_MOST_FILES = 2_000_000
_SYSTEM_FILES = ("Thumbs.db", "desktop.ini")


class File(NamedTuple):
    path: PurePosixPath
    """From the dataset's folder or the archive's root."""
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_hidden(self) -> bool:
        return self.name.startswith((".", "~$")) or self.name in _SYSTEM_FILES


def disk_file(path: Path, shown_as: str | None = None) -> File:
    return File(PurePosixPath(shown_as or path.name), path.stat().st_size, path.read_bytes)


def folder_files(folder: Path) -> list[File]:
    files: list[File] = []
    for parent, subfolders, names in os.walk(folder, followlinks=True):
        parts = Path(parent).relative_to(folder).parts
        is_deepest = len(parts) == _DEEPEST_FOLDER
        subfolders[:] = [] if is_deepest else sorted(filter(_may_hold_data, subfolders))
        for name in sorted(names):
            if (path := Path(parent, name)).is_file():
                files.append(disk_file(path, "/".join((*parts, name))))
        if len(files) > _MOST_FILES:
            raise WordshapError(f"{folder.name} has more than the limit of {_MOST_FILES:,} files.")
    return files


def _may_hold_data(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name != "__MACOSX"


def archive_files(content: bytes, name: str, limits: Limits) -> list[File] | None:
    """The files in a tar or zip archive, or None if ``content`` is neither."""
    with reporting_damage(name, _EXPECTED):
        if content.startswith(_ZIP_SIGNATURE):
            files = _zip_files(content, name, limits)
        elif _is_tar(content, name):
            files = _tar_files(content, name, limits)
        else:
            files = None
    if files is None:
        return None
    files = [file for file in files if "__MACOSX" not in file.path.parts]
    return sorted(files, key=lambda file: file.path)


def _is_tar(content: bytes, name: str) -> bool:
    return name.lower().endswith((".tar", ".tgz", ".tar.gz")) or (
        any(content[: tarfile.BLOCKSIZE]) and tarfile.is_tarfile(io.BytesIO(content))
    )


def _zip_files(content: bytes, name: str, limits: Limits) -> list[File] | None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "[Content_Types].xml" in archive.namelist():  # a workbook is a zip archive too
        return None
    members = [member for member in archive.infolist() if not member.is_dir()]
    limits.check_unpacked(sum(member.file_size for member in members), name)

    def read(member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise WordshapError(f"{name} is protected by a password: unpack it first.")
        with reporting_damage(name, _EXPECTED), archive.open(member) as file:
            return file.read(member.file_size)

    return [
        File(PurePosixPath(member.filename), member.file_size, partial(read, member))
        for member in members
    ]


def _tar_files(content: bytes, name: str, limits: Limits) -> list[File]:
    files, size = [], 0
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        for member in archive:  # all sizes first, so that too much is never held
            size += member.size + tarfile.BLOCKSIZE
            limits.check_unpacked(size, name)
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                files.append(
                    File(PurePosixPath(member.name), member.size, partial(bytes, file.read()))
                )
    return files


def decompressed(content: bytes, name: str, limits: Limits) -> tuple[bytes, str]:
    """A gzip, bzip2 or xz file's content and name. Any other file is returned as it is."""
    opener = next((each for start, each in _OPENERS.items() if content.startswith(start)), None)
    inner_name = name.rpartition(".")[0] if name.lower().endswith(COMPRESSED_ENDINGS) else name
    if opener is None:
        return content, inner_name
    blocks, size = [], 0
    with reporting_damage(name, _EXPECTED), opener(io.BytesIO(content)) as file:
        while block := file.read(_BLOCK_BYTES):
            size += len(block)
            limits.check_file(size, f"{name}, once unpacked,")
            blocks.append(block)
    return b"".join(blocks), inner_name
