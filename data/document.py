"""A text with its words and sentences."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import WordshapError
from .deletion import WordDeleter
from .words import Span, has_words, line_ranges, sentence_ranges, token_spans, word_spans

MAX_WORDS = 30_000
MAX_CHARACTERS = 600_000
PAIR_SEPARATOR = "\n\n"
"""Stands between the two parts of a pair in ``Document.text``. No model sees it."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def lazy_field(find: Callable[[Any], Any]) -> Any:
    """A dataclass field that, unless it is given, is computed by ``find`` when it is first read.

    ``__post_init__`` must pass the field's name to ``forget_unless_given``.
    """
    return field(default=cached_property(find), repr=False)


def forget_unless_given(instance: object, names: Iterable[str]) -> None:
    """Remove the defaults that ``__init__`` stored for lazy fields, so reading computes them."""
    for name in names:
        if type(getattr(instance, name)) is cached_property:
            object.__delattr__(instance, name)


@dataclass(frozen=True)
class Document:
    """The user's exact text. ``spans`` index its characters, ``sentences`` its words.

    Unless they are given, both are found on first use, so a large dataset loads quickly.
    """

    text: str
    spans: tuple[Span, ...] = lazy_field(lambda document: document._find_spans())
    sentences: tuple[Span, ...] = lazy_field(lambda document: document._find_sentences())
    pair_start: int | None = field(default=None, repr=False, kw_only=True)
    """In a pair, the character of ``text`` at which the second part starts."""
    presplit: bool = field(default=False, repr=False, kw_only=True)
    """Whether the words and sentences came with the dataset, as ERASER's do."""

    def __post_init__(self) -> None:
        forget_unless_given(self, ("spans", "sentences"))

    def _find_spans(self) -> tuple[Span, ...]:
        find = token_spans if self.presplit else word_spans
        if self.pair_start is None:
            return tuple(find(self.text))
        first, second = self.texts
        return (*find(first), *_shifted(find(second), self.pair_start))

    def _find_sentences(self) -> tuple[Span, ...]:
        # The blank line between a pair's parts ends a sentence under either rule.
        find = line_ranges if self.presplit else sentence_ranges
        return tuple(find(self.text, self.spans))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in self.spans)

    @property
    def is_pair(self) -> bool:
        return self.pair_start is not None

    @cached_property
    def parts(self) -> tuple[int, ...]:
        """For each word, 0 if it is in the first or only part, and 1 if it is in the second."""
        if self.pair_start is None:
            return (0,) * len(self.spans)
        first_count = bisect_left(self.spans, (self.pair_start,))
        return (0,) * first_count + (1,) * (len(self.spans) - first_count)

    @cached_property
    def part_documents(self) -> tuple["Document", ...]:
        """Each part as a document of its own: one for a text, two for a pair."""
        if self.pair_start is None:
            return (self,)
        start, count = self.pair_start, self.parts.count(0)
        first = Document(
            self.texts[0],
            self.spans[:count],
            tuple(sentence for sentence in self.sentences if sentence[0] < count),
            presplit=self.presplit,
        )
        second = Document(
            self.texts[1],
            _shifted(self.spans[count:], -start),
            _shifted(self.sentences[len(first.sentences) :], -count),
            presplit=self.presplit,
        )
        return first, second

    @property
    def texts(self) -> tuple[str, ...]:
        """Each part's exact text."""
        if self.pair_start is None:
            return (self.text,)
        return self.text[: self.pair_start - len(PAIR_SEPARATOR)], self.text[self.pair_start :]

    def texts_keeping(self, present: np.ndarray) -> tuple[str, ...]:
        """Each part's text once the words that ``present`` does not flag are deleted."""
        return tuple(part._deleter.text(flags) for part, flags in self._by_part(present))

    def keeping(self, present: np.ndarray) -> "Document":
        """The document that is left of the words that ``present`` flags. It may have no words.

        Typed text is split afresh, exactly as if the shorter text had been typed. A presplit
        document keeps its dataset's own words and lines.
        """
        if self.is_pair:
            return paired(*(part.keeping(flags) for part, flags in self._by_part(present)))
        text = self._deleter.text(present)
        if not self.presplit:
            return Document(text)
        kept_before = np.append(0, np.cumsum(present))
        edges = {0, *kept_before[[stop for _, stop in self.sentences]].tolist()}
        spans = tuple(self._deleter.spans(present))
        return Document(text, spans, tuple(pairwise(sorted(edges))), presplit=True)

    def _by_part(self, flags: np.ndarray) -> Iterable[tuple["Document", np.ndarray]]:
        count = len(self.part_documents[0].spans)
        return zip(self.part_documents, (flags[:count], flags[count:]), strict=False)

    @cached_property
    def _deleter(self) -> WordDeleter:
        return WordDeleter(self.text, self.spans)

    def passage(self, first: int, stop: int) -> str:
        """The text from word ``first`` up to word ``stop``, as typed."""
        return self.text[self.spans[first][0] : self.spans[stop - 1][1]]

    def covered_by(self, marks: Iterable[Span]) -> tuple[bool, ...]:
        """For each word, whether it overlaps one of the character spans ``marks``."""
        marked = bytearray(len(self.text))
        reached = 0
        for start, end in sorted(marks):
            if end > (start := max(start, reached)):
                marked[start:end], reached = b"\1" * (end - start), end
        return tuple(marked.find(1, start, end) >= 0 for start, end in self.spans)


Text = str | tuple[str, str] | Document
"""What can be explained: a string, a pair of strings, or a dataset's example."""


def paired(first: Document, second: Document) -> Document:
    """One document of two parts, such as a query and a passage."""
    start = len(first.text) + len(PAIR_SEPARATOR)
    return Document(
        first.text + PAIR_SEPARATOR + second.text,
        first.spans + _shifted(second.spans, start),
        first.sentences + _shifted(second.sentences, len(first.spans)),
        pair_start=start,
        presplit=first.presplit or second.presplit,
    )


def _shifted(ranges: Sequence[Span], distance: int) -> tuple[Span, ...]:
    return tuple((start + distance, stop + distance) for start, stop in ranges)


def as_document(text: Text) -> Document:
    """A string or a pair as a document, refusing what is blank or too long."""
    if isinstance(text, Document):
        return text
    texts = text if isinstance(text, tuple) and len(text) == 2 else (text,)
    for part in texts:
        if not isinstance(part, str):
            raise WordshapError(
                f"Expected a text, a tuple of two texts or an Example, not {type(part).__name__}."
            )
        if not has_words(part):
            raise WordshapError("Please give some text: this one has no words.")
    check_length(texts)
    whole, pair_start = joined(texts)
    return Document(whole, pair_start=pair_start)


def joined(texts: Sequence[Any]) -> tuple[str, int | None]:
    """A document's ``text`` and ``pair_start``, from one string or from two."""
    whole = PAIR_SEPARATOR.join(texts)
    if not whole.isascii():
        # Half an emoji, as cut-off JSON leaves it, can be neither tokenised nor shown.
        whole = _SURROGATE.sub("\ufffd", whole)
    return whole, len(texts[0]) + len(PAIR_SEPARATOR) if len(texts) == 2 else None


def check_length(texts: Sequence[Any]) -> None:
    """Refuse a text, or a pair of texts, with too many characters or words."""
    characters = sum(map(len, texts))
    if characters > MAX_CHARACTERS:
        raise WordshapError(
            f"The text has {characters:,} characters; the limit is {MAX_CHARACTERS:,}."
        )
    if characters > MAX_WORDS:  # a shorter text need not be split to tell
        words = sum(len(word_spans(text)) for text in texts)
        if words > MAX_WORDS:
            raise WordshapError(f"The text has {words:,} words; the limit is {MAX_WORDS:,}.")
