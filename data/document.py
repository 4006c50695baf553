"""A text with its words and sentences, and a labelled example of one."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..errors import WordshapError
from .deletion import WordDeleter
from .words import Span, sentence_ranges, word_spans

MAX_WORDS = 30_000
MAX_CHARACTERS = 600_000
PAIR_SEPARATOR = "\n\n"
"""Stands between the two parts of a pair in ``Document.text``. No model sees it."""


@dataclass(frozen=True)
class Document:
    """The user's exact text. ``spans`` index its characters, ``sentences`` its words."""

    text: str
    spans: tuple[Span, ...] = field(repr=False)
    sentences: tuple[Span, ...] = field(repr=False)
    pair_start: int | None = field(default=None, repr=False, kw_only=True)
    """In a pair, the character of ``text`` at which the second part starts."""
    presplit: bool = field(default=False, repr=False, kw_only=True)
    """Whether the words and sentences came with the dataset, as ERASER's do."""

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
            self.text[: start - len(PAIR_SEPARATOR)],
            self.spans[:count],
            tuple(sentence for sentence in self.sentences if sentence[0] < count),
            presplit=self.presplit,
        )
        second = Document(
            self.text[start:],
            _shifted(self.spans[count:], -start),
            _shifted(self.sentences[len(first.sentences) :], -count),
            presplit=self.presplit,
        )
        return first, second

    @property
    def texts(self) -> tuple[str, ...]:
        """Each part's exact text."""
        return tuple(part.text for part in self.part_documents)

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
            return split_text(text)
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


@dataclass(frozen=True, kw_only=True)
class Example(Document):
    """A dataset's text, with its label and rationale (a bool a word) where it has them."""

    id: str
    label: str | None = None
    rationale: tuple[bool, ...] | None = field(default=None, repr=False)
    split: str | None = None
    model_labelled: bool = False
    # As an ERASER dataset has them, for its results format: evidences are ranges of words.
    docid: str | None = field(default=None, repr=False)
    written_label: str | None = field(default=None, repr=False)
    evidences: tuple[Span, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    notes: list[str]
    """What was left out and why, for the user to see."""


Text = str | tuple[str, str] | Document
"""What can be explained: a string, a pair of strings, or a dataset's example."""


def split_text(text: str) -> Document:
    """A string with its words and sentences, of which it may have none."""
    spans = word_spans(text)
    return Document(text, tuple(spans), tuple(sentence_ranges(text, spans)))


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
    """Split a string or a pair into words and sentences, refusing what is blank or too long."""
    if isinstance(text, Document):
        return text
    if isinstance(text, tuple) and len(text) == 2:
        document = paired(*map(_typed, text))
    else:
        document = _typed(text)
    if len(document.spans) > MAX_WORDS:
        raise WordshapError(
            f"The text has {len(document.spans):,} words; the limit is {MAX_WORDS:,}."
        )
    return document


def _typed(text: object) -> Document:
    if not isinstance(text, str):
        raise WordshapError(
            f"Expected a text, a tuple of two texts or an Example, not {type(text).__name__}."
        )
    if len(text) > MAX_CHARACTERS:
        raise WordshapError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}."
        )
    # Half an emoji, as cut-off JSON leaves it, can be neither tokenised nor shown.
    document = split_text(re.sub("[\ud800-\udfff]", "\ufffd", text))
    if not document.spans:
        raise WordshapError("Please give some text: this one has no words.")
    return document
