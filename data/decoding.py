"""Bytes to text, for every reader."""

import re
import sys
import warnings
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import WordshapError
from .choices import Choices, Loading
from .document import MAX_CHARACTERS

_ADVICE = "save it as UTF-8, or choose its encoding, such as mac-roman, cp1251 or shift-jis"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SHOWN_CHARACTERS = 15


def decode(content: bytes, name: str, loading: Loading) -> str:
    """The text in the encoding that the user chose; else in Unicode; else in Windows-1252.

    One-byte encodings cannot be told apart, so the last comes with a note that shows a word.
    """
    if encoding := loading.choices.encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except LookupError as error:
            raise WordshapError(f"There is no text encoding called {encoding!r}.") from error
        except ValueError as error:
            raise WordshapError(f"{name} is not in the encoding {encoding}.") from error
    if not content:
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, found = str(decoded.unicode_markup), str(decoded.original_encoding)
    if not (loading.stored or found.startswith(("utf", "windows-1252"))):
        raise WordshapError(f"{name} is in an unknown or mixed encoding: {_ADVICE}.")
    if not found.startswith("utf") and not any(_ADVICE in note for note in loading.notes):
        loading.notes.append(
            f"{name} is not Unicode and was read as {found.capitalize()}, which gives"
            f" {_first_unusual_word(text)!r}. If that is wrong, {_ADVICE}."
        )
    return text


def _first_unusual_word(text: str) -> str:
    match = _NOT_ASCII.search(text)
    at = match.start() if match else 0
    before = re.split(r'[\s,;"]', text[max(at - _SHOWN_CHARACTERS, 0) : at])[-1]
    return before + text[at : at + 1] + re.split(r'[\s,;"]', text[at + 1 :][:_SHOWN_CHARACTERS])[0]


def split_lines(text: str) -> list[str]:
    """The lines with their ends. ``str.splitlines`` would also cut at form feeds and the like."""
    return _LINE.findall(text)


def read_text(path: Path, encoding: str | None = None) -> str:
    """One text from a file, or from standard input for ``-``."""
    most = 4 * MAX_CHARACTERS
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise WordshapError(f"Could not read {path}: {error.strerror}.") from error
    if len(content) > most:
        raise WordshapError(f"{path.name} is longer than {MAX_CHARACTERS:,} characters, the limit.")
    loading = Loading(Choices(encoding=encoding))
    text = decode(content, path.name, loading)
    for note in loading.notes:
        warnings.warn(note, stacklevel=2)
    return text
