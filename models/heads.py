"""Heads: raw outputs go in, and the named scores that people read come out.

A head first makes one *score* for each label. Scores are what is added or averaged over a text's
segments. It then turns a text's scores into its *outputs*, which are usually probabilities.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import WordshapError

_TIE = 1e-9  # scores that are closer than this differ only by rounding
_TINY = 1e-12
_ROUNDING_ERROR = 0.00501  # of a probability that is given to two decimals


class Head:
    """Scores on their own scale: a regression's numbers, or margins and logits as they are."""

    scales: tuple[str, ...] = ("score",)
    """The scales on which it can be explained. The first is the default."""

    def __init__(
        self, labels: Sequence[str], *, independent: bool = False, classifies: bool = True
    ) -> None:
        """``independent`` labels each hold or not by themselves. Otherwise they are rivals."""
        self.labels = tuple(labels)
        self.independent = independent or len(self.labels) == 1
        self.classifies = classifies
        if len(set(self.labels)) < len(self.labels):
            raise WordshapError(f"Two labels have the same name: {', '.join(self.labels)}.")

    @property
    def has_probabilities(self) -> bool:
        return "probability" in self.scales

    @property
    def classes(self) -> tuple[str, ...]:
        """All that ``predicted`` can give, apart from None."""
        if not self.classifies:
            return ()
        return (*self.labels, f"not {self.labels[0]}") if len(self.labels) == 1 else self.labels

    def scores(self, raw: Any) -> Any:
        """From rows x inputs per row x raw outputs to rows x labels, in NumPy or PyTorch."""
        return raw[:, 0]

    def outputs(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def predicted(self, scores: np.ndarray) -> str | None:
        """One text's class. There is none at even odds, or if no independent label holds."""
        if not self.classifies:
            return None
        best = int(scores.argmax())
        rival = 0.0 if self.independent else np.delete(scores, best).max()
        if scores[best] > rival + _TIE:
            return self.labels[best]
        return self.classes[-1] if len(self.labels) == 1 and scores[best] < -_TIE else None

    def identity(self) -> object:
        return type(self).__name__, vars(self)


class LogitHead(Head):
    """Logits: a softmax over rival labels, or a sigmoid for each independent one."""

    scales: tuple[str, ...] = ("probability", "log-odds", "score")

    def outputs(self, scores: np.ndarray) -> np.ndarray:
        if self.independent:
            return np.exp(-np.logaddexp(0, -scores))
        return np.exp(scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True))


class EntailmentHead(LogitHead):
    """Zero-shot labels, scored as transformers' pipeline scores them (Yin et al. 2019)."""

    def __init__(self, labels: Sequence[str], entailment: int, *, independent: bool) -> None:
        super().__init__(labels, independent=independent)
        self.entailment = entailment
        self.contradiction = -1 if entailment == 0 else 0

    def scores(self, raw: Any) -> Any:
        if self.independent:
            return raw[..., self.entailment] - raw[..., self.contradiction]
        return raw[..., self.entailment]


class ProbabilityHead(LogitHead):
    """For a function that gives probabilities. It has no raw score behind them."""

    scales: tuple[str, ...] = ("probability", "log-odds")

    def scores(self, raw: Any) -> Any:
        table = raw[:, 0]
        if not np.all((table >= -_TINY) & (table <= 1 + _ROUNDING_ERROR)):
            raise WordshapError(
                "The function must return probabilities, from 0 to 1. If it gives logits, margins"
                " or a number, pass it as FunctionClassifier(function, labels, scores=True)."
            )
        if table.shape[1] == 1 and len(self.labels) == 2 and not self.independent:
            table = np.hstack([1 - table, table])
        _check_width(table, self.labels)
        clipped = table.clip(_TINY, 1 - _TINY)
        if self.independent:
            return np.log(clipped) - np.log1p(-clipped)
        if np.abs(table.sum(axis=1) - 1).max() > _ROUNDING_ERROR * len(self.labels):
            raise WordshapError(
                "The function's probabilities do not add up to 1. If its labels are independent,"
                " pass it as FunctionClassifier(function, labels, multi_label=True)."
            )
        return np.log(clipped)


class MarginHead(Head):
    """For a function that gives scores. One margin for two classes speaks for the second."""

    def scores(self, raw: Any) -> Any:
        table = raw[:, 0]
        if table.shape[1] == 1 and len(self.labels) == 2 and not self.independent:
            table = np.hstack([-table, table])
        _check_width(table, self.labels)
        return table


def _check_width(table: np.ndarray, labels: Sequence[str]) -> None:
    if table.shape[1] != len(labels):
        raise WordshapError(
            f"The function gives {table.shape[1]} numbers for each text, but has {len(labels)}"
            " labels."
        )
