"""Reads a table cell that marks a rationale: quotes, character positions, or 0/1 lists."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from .document import MAX_CHARACTERS
from .words import Span, has_words, undivided_spans, word_spans

_FLAGS = re.compile(r"[01](?:[\s,;]+[01])*+")
_RANGE = re.compile(r"(\d{1,9})\s*[-:–]\s*(\d{1,9})")
_SPACE_RUN = re.compile(r"\s\s+")
_WORD_CHARACTER = re.compile(r"\w")
_MISSING = ("na", "n/a", "nan", "null", "none")
_MOST_TRIES = 200
# Each is one character for one, which keeps positions. Lower-casing "İ" would give two.
_SAME_CHARACTERS = str.maketrans("İςΣ’‘´`“”„–—", "iσσ''''\"\"\"--")


class Unreadable(ValueError):
    """Says why a cell is no rationale of its text."""


def is_plain_quote(text: str, cell: str) -> bool:
    """Whether the cell surely marks words of the text, so that finding them can wait."""
    return cell[:1].isalpha() and cell in text and cell.rstrip().casefold() not in _MISSING


def read_marks(text: str, cell: str) -> list[Span]:
    """The character spans of ``text`` that the cell marks. An empty cell marks none."""
    if not (cell := cell.strip()):
        return []
    if len(cell) > MAX_CHARACTERS:
        raise Unreadable("is longer than any text")
    found, whole_words = _find_quote(text, cell)
    if found and whole_words:
        return [found] if has_words(cell) else []
    if cell.casefold() in _MISSING:
        spans = []
    else:
        try:
            spans = _spans(text, _parse_list(cell))
        except Unreadable:
            if not found:
                raise
            spans = [found]  # selections do cut words
    return [(start, end) for start, end in spans if has_words(text[start:end])]


def _find_quote(text: str, quote: str) -> tuple[Span | None, bool]:
    """Where the quote stands, in any letter case, spacing and style of quotation marks.

    Also says whether it stands there as whole words. Those go first, so that "love" is not found
    in "glove".
    """
    folded, sought = _folded(text), _folded(quote)
    first = at = folded.find(sought)
    for _ in range(_MOST_TRIES):
        end = at + len(sought)
        if at < 0 or not _WORD_CHARACTER.search(
            folded[max(at - 1, 0) : at] + folded[end : end + 1]
        ):
            break
        at = folded.find(sought, at + 1)
    start = first if at < 0 else at
    if start < 0:
        return None, False
    last = start + len(sought) - 1
    if len(folded) < len(text):
        for run in _SPACE_RUN.finditer(text):  # each was folded into one space
            if run.start() >= last:
                break
            if run.start() < start:
                start += len(run[0]) - 1
            last += len(run[0]) - 1
    return (start, last + 1), at >= 0


def _folded(text: str) -> str:
    """One character for each of the text's, and one for each run of white space."""
    if "`" in text or not text.isascii():
        text = text.translate(_SAME_CHARACTERS)
    if "  " in text or not text.isprintable():  # of all white space, only the space is printable
        text = " ".join(f".{text}.".split())[1:-1]  # the dots keep white space at either end
    return text.lower()


def _parse_list(cell: str) -> list[Any]:
    if _FLAGS.fullmatch(cell.strip("[]").strip()):  # NumPy prints a list without commas
        return [int(flag) for flag in re.findall("[01]", cell)]
    if not _RANGE.sub("", cell).strip(" ,;|"):
        return [(int(start), int(end)) for start, end in _RANGE.findall(cell)]
    items = parse_literal(cell)
    if not isinstance(items, list | tuple | dict):
        raise Unreadable("is not part of the text")
    items = [items] if isinstance(items, dict) else list(items)
    if len(items) == 1 and isinstance(items[0], str):  # a lone number in quotes is a quote
        return items
    try:
        return _whole_numbers(items)
    except RecursionError as error:
        raise Unreadable("is not part of the text") from error


def parse_literal(cell: str) -> Any:
    """The list, tuple or dictionary that a cell spells in JSON or Python, or else None."""
    if cell.startswith(("[", "(", "{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return parse(cell)
    return None


def _whole_numbers(item: Any) -> Any:
    """Some tools write 12 as 12.0, or as "12"."""
    if isinstance(item, int):
        return item
    if isinstance(item, dict):
        item = [item.get("start"), item.get("end")]
    if isinstance(item, list | tuple):
        return [_whole_numbers(part) for part in item]
    return int(float(item)) if re.fullmatch(r"\d{1,9}(\.0*)?", str(item)) else item


def _spans(text: str, items: list[Any]) -> list[Span]:
    if not items:
        return []
    if _is_flags(items):
        return _flagged(text, [items])
    # A list of two numbers is a span, unless it has a 0 or 1 for each of two words.
    if all(map(_is_flags, items)) and (len(items[0]) != 2 or len(text.split()) == 2):
        return _flagged(text, items)
    if all(isinstance(item, int) for item in items):
        return [_span(text, items)] if len(items) == 2 else _from_positions(text, items)
    if sum(isinstance(item, str) for item in items) > _MOST_TRIES:
        raise Unreadable(f"has more than {_MOST_TRIES} quotes")
    return [_span(text, item) for item in items]


def _is_flags(items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(item in (0, 1) for item in items)


def _flagged(text: str, annotators: list[list[int]]) -> list[Span]:
    """The words that more than half of the annotators flagged."""
    # A list follows the words as white space parts them, or as wordshap does.
    for split in (_spaced_spans, word_spans, undivided_spans):
        words = split(text)
        if all(len(flags) == len(words) for flags in annotators):
            votes = map(sum, zip(*annotators, strict=True))
            majority = len(annotators) / 2
            return [word for word, count in zip(words, votes, strict=True) if count > majority]
    raise Unreadable("does not have one 0 or 1 for each word")


def _spaced_spans(text: str) -> list[Span]:
    return [match.span() for match in re.finditer(r"\S+", text)]


def _from_positions(text: str, positions: list[int]) -> list[Span]:
    """Spans from the position of every marked character, as the Toxic Spans data has them."""
    marked = set(positions)
    starts = sorted(at for at in marked if at - 1 not in marked)
    ends = sorted(at + 1 for at in marked if at + 1 not in marked)
    for edge in (*starts, *ends):
        # Numbers of words, which look the same, would mark a few letters of the first words.
        if re.fullmatch("[a-zA-Z]{2}", text[max(edge - 1, 0) : edge + 1]):
            raise Unreadable("is a list of character positions that cut a word")
    return [_span(text, span) for span in zip(starts, ends, strict=True)]


def _span(text: str, item: Any) -> Span:
    match item:
        case str() if item.strip() and (span := _find_quote(text, item.strip())[0]):
            return span
        case [int(start), int(end), *_]:
            if 0 <= start <= end <= len(text):
                return start, end
            raise Unreadable("has a span outside the text")
    raise Unreadable("is not part of the text")
