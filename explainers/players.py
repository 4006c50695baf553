"""The units that get a value, and which of them take part in the game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..data import Document, Span, clause_ranges
from ..errors import WordshapError

ALWAYS_PRESENT = -1


@dataclass(frozen=True)
class Players:
    units: list[Span]
    """Every unit of the text, as a range of words."""
    playing: slice
    """The units that are players. The others are held fixed, or the model does not read them."""
    of_word: np.ndarray
    """For each word, the number of its player, or ``ALWAYS_PRESENT``."""

    def __len__(self) -> int:
        return self.playing.stop - self.playing.start

    def spread(self, values: np.ndarray) -> np.ndarray:
        """One value for each unit, from one for each player. The others get zero."""
        return np.pad(values, (self.playing.start, len(self.units) - self.playing.stop))


def unit_ranges(document: Document, unit: str, cuts: Iterable[int] = ()) -> list[Span]:
    """The words of each word, clause or sentence. None reaches across one of the ``cuts``.

    Phrases are put together from the words' values afterward, so their players are the words.
    """
    count = len(document.spans)
    if unit in ("word", "phrase"):
        return list(pairwise(range(count + 1)))
    ranges: Sequence[Span] = document.sentences
    if unit == "clause":
        ranges = clause_ranges(document.words, ranges)
    return list(pairwise(sorted({*(first for first, _ in ranges), *cuts, count})))


def choose_players(
    document: Document, units: list[Span], words_read: int, fixed: int | None
) -> Players:
    """``fixed`` is the part of a pair that is always present, if one is."""
    first, stop = 0, words_read
    if fixed is not None:
        if not document.is_pair:
            raise WordshapError("Only a part of a pair can be held fixed, and this is one text.")
        second_part = document.parts.count(0)
        first, stop = (second_part, words_read) if fixed == 0 else (0, second_part)
    starts = np.array([start for start, _ in units])
    playing = slice(*np.searchsorted(starts, [first, stop]).tolist())
    if playing.start >= playing.stop:
        raise WordshapError("The model reads no word of the part that is not held fixed.")
    places = np.arange(len(document.spans))
    of_word = np.searchsorted(starts, places, side="right") - 1 - playing.start
    return Players(
        units, playing, np.where((first <= places) & (places < stop), of_word, ALWAYS_PRESENT)
    )
