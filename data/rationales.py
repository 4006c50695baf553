"""Reads a table cell that marks a rationale: quoted text, character spans, or a 0/1 list."""

import ast
import re
from typing import Any

from .document import MAX_CHARACTERS, Document
from .words import Span

_FLAGS = re.compile(r"[01](?:[\s,;]+[01])*+")
_RANGE = re.compile(r"(\d{1,9})\s*[-:–]\s*(\d{1,9})")


class Unreadable(ValueError):
    """Says why a cell is no rationale of its text."""


def read_rationale(document: Document, cell: str) -> tuple[bool, ...] | None:
    """A flag for each word; None where the cell is empty or marks nothing."""
    if not (cell := cell.strip()):
        return None
    if len(cell) > MAX_CHARACTERS:
        raise Unreadable("is longer than any text")
    quoted = _quoted(document, cell)
    marked = document.covered_by([quoted] if quoted else _spans(document, _listed(cell)))
    return marked if any(marked) else None


def _quoted(document: Document, quote: str) -> Span | None:
    words = r"\s+".join(map(re.escape, quote.split()))
    # Whole words first, so that "love" is not found in "glove"; but selections do cut words.
    patterns = (rf"(?<!\w){words}(?!\w)", words)
    found = next(filter(None, (re.search(p, document.text, re.IGNORECASE) for p in patterns)), None)
    return found.span() if found else None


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
    return [_whole_numbers(item) for item in ([items] if isinstance(items, dict) else items)]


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
    return [_span(document, item) for item in items]


def _span(document: Document, item: Any) -> Span:
    match item:
        case str() if item.strip() and (span := _quoted(document, item.strip())):
            return span
        case [int(start), int(end), *_]:
            if 0 <= start <= end <= len(document.text):
                return start, end
            raise Unreadable("has a span outside the text")
    raise Unreadable("is not part of the text")
