"""A text with its words and sentences, and a labelled example of one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import WordshapError
from .words import Span, sentence_ranges, word_spans

MAX_WORDS = 30_000
MAX_CHARACTERS = 600_000


@dataclass(frozen=True)
class Document:
    """The user's exact text. ``spans`` index its characters, ``sentences`` its words."""

    text: str
    spans: tuple[Span, ...] = field(repr=False)
    sentences: tuple[Span, ...] = field(repr=False)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(self.text[start:end] for start, end in self.spans)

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


def as_document(text: str | Document) -> Document:
    """Split a string into words and sentences, refusing one that is blank or too long."""
    if isinstance(text, Document):
        return text
    if not isinstance(text, str):
        raise WordshapError(f"Expected a text or an Example, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise WordshapError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}."
        )
    # Half an emoji, as cut-off JSON leaves it, can be neither tokenised nor shown.
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    spans = word_spans(text)
    if not spans:
        raise WordshapError("Please give some text: this one has no words.")
    if len(spans) > MAX_WORDS:
        raise WordshapError(f"The text has {len(spans):,} words; the limit is {MAX_WORDS:,}.")
    return Document(text, tuple(spans), tuple(sentence_ranges(text, spans)))
