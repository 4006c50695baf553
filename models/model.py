"""What the explainers need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from ..data import Document, as_document
from ..errors import WordshapError
from ..progress import Progress, silent, tracked
from .card import Calibration, Card

_STEP_MULTIPLICATIONS, _STEP_WORDS = 8e10, 200_000
Row = Any
"""One input of a model: an array of token ids, or a string for a function of texts."""


@dataclass(frozen=True)
class Segment:
    """A stretch of words that a model scores by itself."""

    first: int
    words: tuple[str, ...]
    row: Row

    @property
    def stop(self) -> int:
        return self.first + len(self.words)

    def identity(self) -> bytes:
        """Equal for two segments that a model cannot tell apart, wherever they stand."""
        return repr((self.words, self.row)).encode()


@dataclass(frozen=True)
class Reading:
    """How a model takes in a text: its scores are the weighted sum of the segments' scores."""

    segments: Sequence[Segment]
    weights: np.ndarray
    notes: tuple[str, ...] = ()
    adds: bool = False
    """Whether the segments are added, so that a weak one counts for little; else averaged."""

    @property
    def words_read(self) -> int:
        return self.segments[-1].stop


class Model(ABC):
    name: str
    labels: tuple[str, ...]
    revision: str | None = None
    """A digest of everything that decides the scores. Without one, nothing is cached."""
    card: Card | None = None
    calibration = Calibration()
    multi_label = False
    can_mask = False
    cost = 0
    """Multiplications a token, roughly; it bounds the default budget of large models."""

    @abstractmethod
    def read(self, document: Document) -> Reading: ...

    @abstractmethod
    def edited(self, segment: Segment, words: Sequence[str]) -> Row:
        """The segment's input with ``words`` in place of its own; "" deletes a word."""

    @abstractmethod
    def score(self, rows: Sequence[Row]) -> np.ndarray:
        """Logits, rows x labels."""

    def masked(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        """The segment's input for each row of ``present``, with the absent words masked."""
        raise WordshapError(f"{self.name} has no mask token.")

    def rationale(self, document: Document) -> tuple[bool, ...] | None:
        """For each word, whether the model's own generator keeps it, if it has one."""
        return None

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return expit(scores) if self.multi_label else softmax(scores, axis=-1)

    def text_scores(self, readings: Sequence[Reading]) -> np.ndarray:
        """Logits of whole texts, texts x labels."""
        scores = self.score([segment.row for each in readings for segment in each.segments])
        parts = np.split(scores, np.cumsum([len(each.segments) for each in readings])[:-1])
        return np.array([each.weights @ part for each, part in zip(readings, parts, strict=True)])

    @property
    def step_words(self) -> float:
        """Words to score between two progress reports: under a second of a CPU's work."""
        return min(_STEP_WORDS, _STEP_MULTIPLICATIONS / max(self.cost, 1))

    def predict(
        self, texts: Iterable[str | Document] | str | Document, progress: Progress = silent
    ) -> np.ndarray:
        """Probabilities, texts x labels."""
        texts = [texts] if isinstance(texts, str | Document) else list(texts)
        scores, waiting, words = [np.empty((0, len(self.labels)))], [], 0
        for done, text in enumerate(tracked(texts, progress, "Classifying"), start=1):
            waiting.append(self.read(as_document(text)))
            words += waiting[-1].words_read
            if words >= self.step_words or done == len(texts):
                scores.append(self.text_scores(waiting))
                waiting, words = [], 0
        return self.probabilities(np.concatenate(scores))

    def label_index(self, label: str) -> int:
        """The position of a label, in any letter case."""
        if label in self.labels:
            return self.labels.index(label)
        folded = [known.casefold() for known in self.labels]
        if str(label).casefold() not in folded:
            raise WordshapError(
                f"{self.name} has no class {label!r}. Its classes are {', '.join(self.labels)}."
            )
        return folded.index(str(label).casefold())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {', '.join(self.labels)}>"
