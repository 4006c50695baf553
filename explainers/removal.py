"""The rules for what a model sees in place of an absent word."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..data import read_sample
from ..data.words import word_spans
from ..errors import WordshapError
from ..models import Model, Row, Segment


class Removal:
    """Deletes absent words. The model is asked about the text that is left."""

    name = "delete"
    draws = 1
    """Inputs for each coalition. Their scores are averaged."""

    def __init__(self, model: Model) -> None:
        self.encoder = model.encoder

    def identity(self) -> object:
        """All that decides the rule's inputs, for cache keys."""
        return self.name


class Substitution(Removal):
    """Puts something in each absent word's place, so the text's segments stay as they are."""

    def rows(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        """``draws`` model inputs for each row of ``present``."""
        own = np.array(segment.words, dtype=object)
        texts = np.where(present[:, None], own, self._substitutes(segment, present))
        versions = texts.reshape(-1, len(own)).tolist()
        return [self.encoder.replaced(segment, words) for words in versions]

    def _substitutes(self, segment: Segment, present: np.ndarray) -> np.ndarray:
        """Words that broadcast to coalitions x draws x words."""
        raise NotImplementedError


class Mask(Substitution):
    name = "mask"

    def rows(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        return self.encoder.masked(segment, present)


class Replace(Substitution):
    """TransSHAP's rule: an absent word gives way to a word drawn from background texts."""

    name = "replace"
    draws = 8

    def __init__(self, model: Model, background: tuple[str, ...] | None, seed: int) -> None:
        super().__init__(model)
        self.words = _background_words(background)
        self.seed = seed

    def identity(self) -> object:
        return self.name, self.seed, self.words.tolist()

    def _substitutes(self, segment: Segment, present: np.ndarray) -> np.ndarray:
        # The same draws serve every coalition, so that the game is a fixed function.
        rng = np.random.default_rng([self.seed, zlib.crc32(segment.identity())])
        return rng.choice(self.words, (self.draws, len(segment.words)))


class Infill(Substitution):
    """A masked language model guesses the absent words from those that are present."""

    name = "infill"

    def __init__(self, model: Model) -> None:
        from ..models.infill import load_filler

        super().__init__(model)
        self.filler = load_filler()

    def identity(self) -> object:
        return self.name, self.filler.revision

    def _substitutes(self, segment: Segment, present: np.ndarray) -> np.ndarray:
        return self.filler.guesses(segment.words, present)[:, None]


def removal_rule(
    name: str, model: Model, background: tuple[str, ...] | None = None, seed: int = 0
) -> Removal:
    if name == "replace":
        return Replace(model, background, seed)
    if name == "infill":
        return Infill(model)
    return Mask(model) if name == "mask" and model.encoder.can_mask else Removal(model)


@lru_cache(maxsize=2)
def _background_words(texts: tuple[str, ...] | None) -> np.ndarray:
    texts = tuple(review.text for review in read_sample()) if texts is None else texts
    words = [text[start:end] for text in texts for start, end in word_spans(text)]
    if not words:
        raise WordshapError("The background texts have no words.")
    return np.array(words, dtype=object)
