"""Writes that either finish or leave nothing behind."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import WordshapError

_ASIDE = ".replaced-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder, and move it to ``path`` if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as scratch:
            draft = Path(scratch) / path.name
            yield draft
            for file in [draft] if draft.is_file() else filter(Path.is_file, draft.rglob("*")):
                with file.open("r+b") as written:  # a full disk may show only now
                    os.fsync(written.fileno())
            if path.is_dir() and draft.is_dir():
                # No system call swaps two folders, so the old one waits where it can be found.
                aside = path.with_name(_ASIDE + path.name)
                shutil.rmtree(aside, ignore_errors=True)
                path.rename(aside)
                draft.replace(path)
                aside.rename(draft)
            else:
                draft.replace(path)
    except OSError as error:
        raise WordshapError(f"Could not write {path.name}: {error.strerror or error}.") from error


def restore(parent: Path) -> None:
    """Put back any folder in ``parent`` whose replacement was cut off half-way."""
    for aside in parent.glob(f"{_ASIDE}*"):
        with suppress(OSError):  # its replacement is there
            aside.rename(parent / aside.name.removeprefix(_ASIDE))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
