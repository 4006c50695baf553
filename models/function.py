"""Any function from texts to probabilities, such as a scikit-learn pipeline's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logit

from ..data import Document
from ..errors import WordshapError
from .model import Model, Reading, Row, Segment

_BATCH = 256
_TINY = 1e-12


@dataclass(frozen=True)
class _TextSegment(Segment):
    gaps: tuple[str, ...]
    """The text before each word, and after the last."""


class FunctionClassifier(Model):
    """Wraps ``predict``: a function of a list of texts, or an object with ``predict_proba``."""

    def __init__(
        self,
        predict: Any,
        labels: Sequence[str] | None = None,
        *,
        multi_label: bool = False,
        name: str | None = None,
    ) -> None:
        self._predict: Callable[[list[str]], Any] = getattr(predict, "predict_proba", predict)
        if not callable(self._predict):
            raise WordshapError(
                "A model is a name, a folder, a function from texts to probabilities, or an object"
                f" with predict_proba; not {type(predict).__name__}."
            )
        owner = getattr(self._predict, "__self__", predict)
        self.name = name or str(getattr(owner, "__name__", type(owner).__name__))
        self.multi_label = multi_label
        if labels is None:
            labels = getattr(owner, "classes_", None)
        if labels is None:
            labels = [str(index) for index in range(self._call([""]).shape[1])]
        self.labels = tuple(map(str, labels))

    def read(self, document: Document) -> Reading:
        edges = [(0, 0), *document.spans, (len(document.text), 0)]
        gaps = tuple(document.text[end:start] for (_, end), (start, _) in pairwise(edges))
        return Reading([_TextSegment(0, document.words, document.text, gaps)], np.ones(1))

    def edited(self, segment: Segment, words: Sequence[str]) -> Row:
        assert isinstance(segment, _TextSegment)
        text, gap = "", segment.gaps[0]
        for word, own, after in zip(words, segment.words, segment.gaps[1:], strict=True):
            if word:
                text += (gap if word == own else gap or " ") + word
                gap = after if word == own else after or " "
            elif text:  # one gap stays, so the neighbours neither join nor stand twice apart
                gap = gap or after or " "
        return text + segment.gaps[-1]

    def score(self, rows: Sequence[Row]) -> np.ndarray:
        batches = [list(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)]
        probabilities = np.concatenate([self._call(batch) for batch in batches])
        if probabilities.shape[1] != len(self.labels):
            raise WordshapError(
                f"{self.name} gives {probabilities.shape[1]} probabilities a text, but has"
                f" {len(self.labels)} labels."
            )
        probabilities = probabilities.clip(_TINY, 1 - _TINY)
        return logit(probabilities) if self.multi_label else np.log(probabilities)

    def _call(self, texts: list[str]) -> np.ndarray:
        answer = self._predict(texts)
        try:
            table = np.asarray(answer, dtype=float).reshape(len(texts), -1)
        except (TypeError, ValueError) as error:
            raise WordshapError(f"{self.name} must return a row of numbers a text.") from error
        if not np.all((table >= 0) & (table <= 1)):
            raise WordshapError(f"{self.name} must return probabilities, from 0 to 1.")
        if self.multi_label:
            return table
        if table.shape[1] == 1:
            return np.hstack([1 - table, table])
        if not np.allclose(table.sum(axis=1), 1, atol=1e-3):
            raise WordshapError(
                f"The probabilities from {self.name} do not add up to 1. If its labels are"
                " independent, pass it as FunctionClassifier(function, multi_label=True)."
            )
        return table
