"""The text that is left when some of its words are deleted."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import regex

from .words import Span

# Scripts that are written without spaces between words, with their punctuation.
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u30ff\uff00-\uff65]"
)


class WordDeleter:
    """Deletes words from one text, quickly enough to do so for thousands of coalitions.

    One gap stays where words were deleted, so their neighbours neither join nor stand twice as far
    apart. It is the first gap with the most line breaks, which keeps lines and paragraphs apart.
    """

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._opening = text[: spans[0][0]] if spans else text
        self._closing = text[spans[-1][1] :] if spans else ""
        words = [text[start:end] for start, end in spans]
        gaps = [text[end:start] for (_, end), (start, _) in pairwise(spans)]
        self._words = np.array(words, dtype=object)
        self._gaps = np.array(gaps, dtype=object)
        self._unspaced = np.array([bool(_UNSPACED.match(word)) for word in words], dtype=bool)
        # Places of the gaps from the most wanted to the least, and each gap's rank in that order.
        self._by_preference = np.argsort(
            [-(bool(gap) + gap.count("\n")) for gap in gaps], kind="stable"
        )
        self._ranks = np.argsort(self._by_preference)

    def text(self, present: np.ndarray) -> str:
        """The text with only the words that ``present`` flags."""
        return self._opening + "".join(self._pieces(present).tolist()) + self._closing

    def spans(self, present: np.ndarray) -> list[Span]:
        """Where those words stand in that text."""
        lengths = [len(self._opening), *map(len, self._pieces(present))]
        edges = np.cumsum(lengths).tolist()
        return list(zip(edges[::2], edges[1::2], strict=False))

    def _pieces(self, present: np.ndarray) -> np.ndarray:
        """The words that stay, with the gap between each two."""
        kept = np.flatnonzero(present)
        pieces = np.empty(max(2 * len(kept) - 1, 0), dtype=object)
        pieces[::2] = self._words[kept]
        if len(kept) > 1:
            best_ranks = np.minimum.reduceat(self._ranks[: kept[-1]], kept[:-1])
            gaps = self._gaps[self._by_preference[best_ranks]]
            spaced = ~(self._unspaced[kept[:-1]] | self._unspaced[kept[1:]])
            would_join = (gaps == "") & (np.diff(kept) > 1) & spaced
            pieces[1::2] = np.where(would_join, " ", gaps)
        return pieces
