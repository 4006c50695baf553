"""A dataset's text, with its label and its rationale."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from .document import Document, forget_unless_given, lazy_field
from .rationales import read_marks
from .words import Span


class AnnotatedPart(NamedTuple):
    """One of the documents that an example's rationale marks, as ERASER's formats describe it."""

    docid: str
    words: slice
    """Which of the example's words are this document's."""
    evidences: tuple[Span, ...] = ()
    """The marked ranges of tokens, counted from the document's start, as the dataset has them."""
    blank_tokens: tuple[int, ...] = ()
    """Tokens that ERASER's reader counts although they are only white space, and so not words."""

    @property
    def is_word(self) -> np.ndarray:
        """For each of ERASER's tokens, whether it is one of ``words``."""
        flags = np.ones(self.words.stop - self.words.start + len(self.blank_tokens), dtype=bool)
        flags[list(self.blank_tokens)] = False
        return flags

    def as_tokens(self, values: Sequence[Any] | np.ndarray) -> np.ndarray:
        """Turn one value for each of ``words`` into one for each of ERASER's tokens."""
        values, is_word = np.asarray(values), self.is_word
        tokens = np.zeros(len(is_word), dtype=values.dtype)
        tokens[is_word] = values
        return tokens


@dataclass(frozen=True, kw_only=True)
class Example(Document):
    """A dataset's text or pair of texts, with its label and rationale where it has them."""

    id: str
    label: str | None = None
    rationale: tuple[bool, ...] | None = lazy_field(lambda example: example._find_rationale())
    """For each word, whether it was marked as a reason for the label. None if no word was."""
    split: str | None = None
    model_labelled: bool = False
    marks: tuple[Span, ...] | str = field(default=(), repr=False, compare=False)
    """The marked character spans, or a quote, from which a table's ``rationale`` is found."""
    eraser_parts: tuple[AnnotatedPart, ...] = field(default=(), repr=False, hash=False)
    """The documents of an example in ERASER's layout, from which its ``rationale`` is found."""
    written_label: str | None = field(default=None, repr=False)
    """The label as ERASER spells it, such as ``NEG``, for its results format."""

    def __post_init__(self) -> None:
        forget_unless_given(self, ("spans", "sentences", "rationale"))

    def _find_rationale(self) -> tuple[bool, ...] | None:
        if isinstance(self.marks, str):
            flags = self.covered_by(read_marks(self.text, self.marks))
        elif self.marks:
            flags = self.covered_by(self.marks)
        elif self.eraser_parts:
            flags = self._flags_from_evidences()
        else:
            return None
        return flags if any(flags) else None

    def _flags_from_evidences(self) -> tuple[bool, ...]:
        flags = np.zeros(self.eraser_parts[-1].words.stop, dtype=bool)
        for part in self.eraser_parts:
            is_word = part.is_word
            marked = np.zeros_like(is_word)
            for start, stop in part.evidences:
                if start >= 0:  # ERASER writes -1 for evidence that has no place in the text
                    marked[start:stop] = True
            flags[part.words] = marked[is_word]
        return tuple(flags.tolist())

    @property
    def has_rationale(self) -> bool:
        """Whether any word is marked. Unlike reading ``rationale``, this splits no text."""
        if "rationale" in vars(self):
            return any(self.rationale or ())
        evidences = (evidence for part in self.eraser_parts for evidence in part.evidences)
        return bool(self.marks) or any(0 <= start < stop for start, stop in evidences)

    @property
    def annotated_parts(self) -> tuple[AnnotatedPart, ...]:
        """The documents that the rationale marks. An ERASER query is not one of them."""
        return self.eraser_parts or (AnnotatedPart(self.id, slice(0, len(self.spans))),)

    @property
    def annotated_words(self) -> slice:
        """The words that could have been marked: all but those of an ERASER query."""
        parts = self.annotated_parts
        return slice(parts[0].words.start, parts[-1].words.stop)

    def changed(self, **fields: str | None) -> Self:
        """A copy with another ``id``, ``label`` or ``split``, whose text is still not split."""
        example = copy(self)
        for name, value in fields.items():
            object.__setattr__(example, name, value)
        return example


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    notes: list[str]
    """What was left out or assumed and why, for the user to see."""
