"""What the model is given for each coalition."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..data import Document
from ..models import Model, Row, Segment
from .removal import Substitution


class Inputs(NamedTuple):
    """A coalition's scores are the weighted sum of the scores of its rows."""

    rows: list[Row]
    coalitions: np.ndarray
    """For each row, the coalition that it belongs to."""
    weights: np.ndarray


class InputMaker(ABC):
    words: int
    """How many words the model reads for one coalition, at most."""
    identity: bytes
    """Equal for two makers that give the same rows, wherever in a text their words stand."""

    @abstractmethod
    def __call__(self, coalitions: np.ndarray) -> Inputs: ...


class SubstitutedSegments(InputMaker):
    """Segments that keep their places and weights, with something else for each absent word."""

    def __init__(
        self,
        removal: Substitution,
        segments: Sequence[Segment],
        weights: np.ndarray,
        players: Sequence[np.ndarray],
    ) -> None:
        """``players`` holds, for each segment, the player of each of its words."""
        self.removal, self.segments = removal, segments
        self.weights, self.players = weights, players
        self.words = sum(len(segment.words) for segment in segments)
        self.identity = b"".join(segment.identity() for segment in segments)

    def __call__(self, coalitions: np.ndarray) -> Inputs:
        rows: list[Row] = []
        for segment, players in zip(self.segments, self.players, strict=True):
            rows += self.removal.rows(segment, present_words(coalitions, players))
        draws, count = self.removal.draws, len(coalitions)
        owners = np.tile(np.repeat(np.arange(count), draws), len(self.segments))
        return Inputs(rows, owners, np.repeat(self.weights / draws, count * draws))


class ShortenedTexts(InputMaker):
    """The text that is left, taken in afresh: its sentences, windows and length may all change."""

    def __init__(self, model: Model, document: Document, players: np.ndarray) -> None:
        self.model, self.document, self.players = model, document, players
        self.words = len(document.spans)
        layout = (document.texts, document.spans, document.sentences, document.presplit)
        self.identity = ascii(layout).encode()

    def __call__(self, coalitions: np.ndarray) -> Inputs:
        encodings = [
            self.model.encode(self.document, present)
            for present in present_words(coalitions, self.players)
        ]
        rows = [segment.row for encoding in encodings for segment in encoding.segments]
        owners = np.repeat(np.arange(len(encodings)), [len(each.segments) for each in encodings])
        return Inputs(rows, owners, np.concatenate([each.weights for each in encodings]))


def present_words(coalitions: np.ndarray, players: np.ndarray) -> np.ndarray:
    """Coalitions x words. The player of a word that is always present is the last column, -1."""
    return np.column_stack([coalitions, np.ones(len(coalitions), dtype=bool)])[:, players]
