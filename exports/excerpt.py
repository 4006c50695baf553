"""The part of a text that a figure shows, as tokens."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..charts import style
from ..charts.panels import panel
from ..data import Span
from ..errors import WordshapError
from ..evaluation.what_if import unit_of_words
from ..explainers import Explanation
from .sheet import Token, shortened, tint

PART_NAMES = ("First text", "Second text")
_LONGEST_WORD = 200


class Excerpt:
    """The chosen sentences, without a part that was held fixed, and cut to a number of words."""

    def __init__(self, e: Explanation, sentences: tuple[int, int] | None, most_words: int) -> None:
        self.document = e.document
        self.rationale: Sequence[bool] | None = e.example.rationale if e.example else None
        self._unit_of_word = unit_of_words(e, self.document)
        self._names_parts = self.document.is_pair and e.fixed is None
        playing = [(first, stop) for first, stop in e.sentences if e.parts[first] != e.fixed]
        first, last = sentences or (1, len(playing))
        if first > len(playing):
            raise WordshapError(f"There is no sentence {first:,}: the last is {len(playing):,}.")
        last = min(last, len(playing))
        start, stop = self.words_of((playing[first - 1][0], playing[last - 1][1]))
        self.words = range(start, min(stop, start + most_words))
        self.units = slice(self._unit_of_word[start], self._unit_of_word[self.words[-1]] + 1)
        self.notes: list[str] = []
        if (first, last) != (1, len(playing)):
            shown = f"Sentences {first:,} to {last:,}" if last > first else f"Sentence {first:,}"
            self.notes.append(f"Shown: {shown.lower()} of {len(playing):,}.")
        if self.words.stop < stop:
            self.notes.append(f"Only the first {most_words:,} of {stop - start:,} words are shown.")

    def words_of(self, units: Span) -> Span:
        """A range of units as a range of words."""
        start, stop = np.searchsorted(self._unit_of_word, units).tolist()
        return start, stop

    def tokens(self, e: Explanation | None, tint_limit: float | None = None) -> list[Token]:
        """The words with their rationale. Given an explanation, also with its mask and its tints.

        ``tint_limit`` is the size of a value with the strongest tint. Without it nothing is tinted.
        """
        tokens = [self._token(word) for word in self.words]
        if e is None:
            return tokens
        strengths = style.strengths(e.values, tint_limit)
        strengths[panel(e).unsure] *= style.UNSURE_TINT
        for index, word in enumerate(self.words):
            unit = self._unit_of_word[word]
            is_tinted = tint_limit is not None and not e.unread[unit]
            tokens[index] = replace(
                tokens[index],
                tint=tint(e.values[unit], strengths[unit]) if is_tinted else None,
                kept=bool(e.kept_words and e.kept_words[word]),
                unread=e.unread[unit],
            )
        return tokens

    def _token(self, word: int) -> Token:
        document = self.document
        space = ""
        if word + 1 < len(document.spans):
            gap = document.text[document.spans[word][1] : document.spans[word + 1][0]]
            space = "\n" if gap.count("\n") > 1 else " " if gap else ""
        return Token(
            shortened(document.words[word], _LONGEST_WORD),
            space,
            marked=bool(self.rationale and self.rationale[word]),
            unit=int(self._unit_of_word[word]),
            word=word,
        )

    def with_part_names(self, tokens: Sequence[Token]) -> list[Token]:
        """In a pair, each part's name stands before the first of its words that is shown."""
        openings = {self.words.start, self.document.parts.count(0)} if self._names_parts else set()
        named = []
        for token in tokens:
            if token.word is not None and token.word in openings:
                named.append(Token(f"{PART_NAMES[self.document.parts[token.word]]}:", bold=True))
            named.append(token)
        return named
