"""Reads a table cell that marks a rationale: quoted text, character spans, or a 0/1 list."""

import ast
import re
from typing import Any

from .document import MAX_CHARACTERS, Document
from .words import Span

_FLAGS = re.compile(r"[01](?:[\s,;]+[01])*+")
_MISSING = ("na", "n/a", "nan", "null", "none")
_MOST_TRIES = 200
_RANGE = re.compile(r"(\d{1,9})\s*[-:–]\s*(\d{1,9})")


class Unreadable(ValueError):
    """Says why a cell is no rationale of its text."""


def read_rationale(document: Document, cell: str) -> tuple[bool, ...] | None:
    """A flag for each word; None where the cell is empty or marks nothing."""
    if not (cell := cell.strip()):
        return None
    if len(cell) > MAX_CHARACTERS:
        raise Unreadable("is longer than any text")
    found, whole = _quoted(document, cell)
    if found and whole:
        spans = [found]
    elif cell.casefold() in _MISSING:
        spans = []
    else:
        try:
            spans = _spans(document, _listed(cell))
        except Unreadable:
            if not found:
                raise
            spans = [found]  # selections do cut words
    marked = document.covered_by(spans)
    return marked if any(marked) else None


def _quoted(document: Document, quote: str) -> tuple[Span | None, bool]:
    """Where the quote stands, in any letter case and spacing, and whether as whole words.

    Whole words go first, so that "love" is not found in "glove".
    """
    text, sought = _folded(document.text), _folded(quote)
    places = [match.start() for match in re.finditer(r"\S|\s+", document.text)]
    first = at = text.find(sought)
    for _ in range(_MOST_TRIES):
        if at < 0 or not re.search(r"\w", text[max(at - 1, 0) : at] + text[at + len(sought) :][:1]):
            break
        at = text.find(sought, at + 1)
    start = first if at < 0 else at
    return (None if start < 0 else (places[start], places[start + len(sought) - 1] + 1)), at >= 0


def _folded(text: str) -> str:
    """One character for each of the text's, and one for each run of white space."""
    return re.sub(r"\s+", " ", text).replace("İ", "i").lower().replace("ς", "σ")


def _listed(cell: str) -> list[Any]:
    if _FLAGS.fullmatch(cell.strip("[]").strip()):  # NumPy prints a list without commas
        return [int(flag) for flag in re.findall("[01]", cell)]
    if not _RANGE.sub("", cell).strip(" ,;|"):
        return [(int(start), int(end)) for start, end in _RANGE.findall(cell)]
    try:
        items = ast.literal_eval(cell) if cell[0] in "[({" else None
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        items = None
    if not isinstance(items, list | tuple | dict):
        raise Unreadable("is not part of the text")
    items = [items] if isinstance(items, dict) else list(items)
    # A lone number in quotes is a quote.
    return items if len(items) == 1 and isinstance(items[0], str) else _whole_numbers(items)


def _whole_numbers(item: Any) -> Any:
    """Some tools write 12 as 12.0, or as "12"."""
    if isinstance(item, dict):
        item = [item.get("start"), item.get("end")]
    if isinstance(item, list | tuple):
        return [_whole_numbers(part) for part in item]
    return int(float(item)) if re.fullmatch(r"\d{1,9}(\.0*)?", str(item)) else item


def _spans(document: Document, items: list[Any]) -> list[Span]:
    if items and all(item in (0, 1) for item in items):
        # A list follows the words as white space parts them, or as wordshap does.
        for tokens in ([m.span() for m in re.finditer(r"\S+", document.text)], document.spans):
            if len(tokens) == len(items):
                return [span for span, flag in zip(tokens, items, strict=True) if flag]
        raise Unreadable("does not have one 0 or 1 for each word")
    if len(items) == 2 and all(isinstance(item, int) for item in items):
        items = [items]
    if sum(isinstance(item, str) for item in items) > _MOST_TRIES:
        raise Unreadable(f"has more than {_MOST_TRIES} quotes")
    return [_span(document, item) for item in items]


def _span(document: Document, item: Any) -> Span:
    match item:
        case str() if item.strip() and (span := _quoted(document, item.strip())[0]):
            return span
        case [int(start), int(end), *_]:
            if 0 <= start <= end <= len(document.text):
                return start, end
            raise Unreadable("has a span outside the text")
    raise Unreadable("is not part of the text")
