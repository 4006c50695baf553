"""Bytes to text, for every reader."""

import sys
from pathlib import Path

import charset_normalizer

from ..errors import WordshapError
from .document import MAX_CHARACTERS


def decode(content: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""
    # A threshold of 1 turns off the "looks messy" filter, which rejects emoji-heavy text.
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if match is None:
        raise WordshapError(f"{name} is not readable as text: save it as UTF-8.")
    return str(match)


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
    return decode(content, path.name)
