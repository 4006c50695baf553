"""Bytes to text, for every reader."""

import sys
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import WordshapError
from .document import MAX_CHARACTERS


def decode(content: bytes) -> str:
    """UTF-8 or UTF-16 by a byte-order mark; else UTF-8 if it is valid; else Windows-1252."""
    return str(_decoded(content).unicode_markup)[: len(content)]


def check_encoding(content: bytes, name: str) -> None:
    """Refuse what ``decode`` could only guess at."""
    if not str(_decoded(content).original_encoding).startswith(("utf", "windows-1252")):
        raise WordshapError(f"{name} is in an unknown or mixed encoding: save it as UTF-8.")


def _decoded(content: bytes) -> UnicodeDammit:
    return UnicodeDammit(content or b" ", user_encodings=["utf-8", "windows-1252"])


def read_text(path: Path) -> str:
    """One text from a file, or from standard input for ``-``."""
    most = 4 * MAX_CHARACTERS
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise WordshapError(f"Could not read {path}: {error.strerror}.") from error
    if len(content) > most:
        raise WordshapError(f"{path.name} is longer than {MAX_CHARACTERS:,} characters, the limit.")
    check_encoding(content, path.name)
    return decode(content)
