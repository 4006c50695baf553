"""What every encoder does, and the segments that it cuts a text into."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

from ...data import Document

Row = Any
"""What a model scores: an array of token ids, or a string or pair of strings for a function."""


@dataclass(frozen=True, eq=False)
class Segment:
    """Words that a model scores by themselves: a whole text, a sentence or a window."""

    places: np.ndarray
    """Each word's place in the document. Every window of a pair holds the whole other part."""
    words: tuple[str, ...]
    row: Row

    @property
    def first(self) -> int:
        return int(self.places[0])

    @property
    def stop(self) -> int:
        return int(self.places[-1]) + 1

    def identity(self) -> bytes:
        """Equal for two segments that a model cannot tell apart, wherever they stand."""
        return repr((self.words, self.row)).encode()


@dataclass(frozen=True)
class Encoding:
    """A text as a model takes it in. Its scores are the weighted sum of the segments' scores."""

    segments: Sequence[Segment]
    weights: np.ndarray
    words_read: int
    """Words after this many are past the model's input size."""


class Encoder(ABC):
    can_mask = False
    takes_pairs = False
    adds_segments = False
    """Whether the segments' scores are added, so that a weak one counts for little, or averaged."""
    inputs_per_row = 1

    @abstractmethod
    def encode(self, document: Document) -> Encoding:
        """The untouched document, which may have no words."""

    @abstractmethod
    def replaced(self, segment: Segment, words: Sequence[str]) -> Row:
        """The segment's row with ``words`` in place of its own."""

    def masked(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        """The segment's row for each row of ``present``, with the absent words masked."""
        raise NotImplementedError("Check can_mask first.")

    def encode_keeping(self, document: Document, present: np.ndarray) -> Encoding:
        """The text that is left when the absent words are deleted."""
        return self.encode(document.keeping(present))

    def network_inputs(self, rows: Sequence[Row]) -> Sequence[Any]:
        """What the backend is given: ``inputs_per_row`` inputs for each row, in order."""
        return rows

    def notes(self, document: Document) -> list[str]:
        """What a reader should know about how this document was taken in."""
        return []

    def identity(self) -> object:
        """All that decides the inputs."""
        return type(self).__name__

    @cached_property
    def digest(self) -> str:
        """The identity, short enough for cache keys."""
        return xxhash.xxh3_128_hexdigest(ascii(self.identity()).encode())
