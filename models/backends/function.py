"""The backend of a Python function: it calls the function, and checks the shape of its answer."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...errors import WordshapError, first_line
from ..encoders.base import Row
from .base import Backend

_BATCH = 256
_STAND_INS = ("...", "the")
"""For a function that fails on the empty text, in the order in which they are tried."""
_PROBE = "a text"


class FunctionBackend(Backend):
    is_deterministic = False

    def __init__(self, function: Callable[[list[Any]], Any], name: str, labels: int | None) -> None:
        """``labels`` is how many the function has, if that is known."""
        self.function, self.name, self.labels = function, name, labels
        self._stand_in: str | None = None

    def probe(self) -> np.ndarray:
        """The function's answer for some text, or for some pair if it takes only pairs."""
        failures = []
        for row in (_PROBE, (_PROBE, _PROBE)):
            try:
                answer = self.function([row])
            except Exception as error:  # the function may raise anything
                failures.append(error)
            else:
                return self._table(answer, 1)[0]
        raise WordshapError(
            f"{self.name} failed on a list with one text ({first_line(failures[0])}). A model must"
            " take a list of texts, so wrap it in a function that prepares them."
        ) from failures[0]

    def run(self, inputs: Sequence[Row]) -> np.ndarray:
        starts = range(0, len(inputs), _BATCH)
        return np.concatenate([self._answers(list(inputs[at : at + _BATCH])) for at in starts])

    def notes(self) -> list[str]:
        if self._stand_in is None:
            return []
        return [f"The function cannot take an empty text, so “{self._stand_in}” stood in for it."]

    def _answers(self, rows: list[Row]) -> np.ndarray:
        if self._stand_in is not None:
            return self._call([_filled(row, self._stand_in) for row in rows])
        try:
            return self._call(rows)
        except Exception as error:  # the function may raise anything
            if all(row == _filled(row, _STAND_INS[0]) for row in rows):
                raise
            for stand_in in _STAND_INS:
                try:
                    table = self._call([_filled(row, stand_in) for row in rows])
                except Exception:
                    continue
                self._stand_in = stand_in
                return table
            raise error from None  # it is not the empty text that it fails on

    def _call(self, rows: list[Row]) -> np.ndarray:
        # A square answer would not show whether it has one row per text or one per label.
        asked = [*rows, rows[0]] if 1 < len(rows) == self.labels else rows
        return self._table(self.function(asked), len(asked))[: len(rows)]

    def _table(self, answer: Any, texts: int) -> np.ndarray:
        """The answer as texts x outputs."""
        try:
            table = np.asarray(_detached(answer), dtype=float)
        except (TypeError, ValueError) as error:
            raise WordshapError(
                f"{self.name} must return a row of numbers for each text. If it calls a"
                " transformers pipeline, give wordshap the pipeline itself."
            ) from error
        if table.ndim == 3 and table.shape[1:] == (texts, 2):
            table = table[..., 1].T  # scikit-learn's MultiOutputClassifier: no and yes, by label
        elif table.ndim == 3 and table.shape[:2] == (texts, 1):
            table = table[:, 0]
        elif table.ndim < 2 and texts in (1, table.size):
            table = table.reshape(texts, -1)
        elif table.ndim == 2 and len(table) != texts and table.shape == (self.labels, texts):
            table = table.T
        if table.ndim != 2 or len(table) != texts:
            raise WordshapError(
                f"{self.name} must return a row of numbers for each text. For {texts:,} of them it"
                f" returned the shape {table.shape}."
            )
        if not np.isfinite(table).all():
            raise WordshapError(f"{self.name} returned a value that is not a finite number.")
        return table


def _detached(answer: Any) -> Any:
    """PyTorch gives NumPy no tensor that has gradients, or that is on a GPU."""
    if hasattr(answer, "detach"):
        return answer.detach().cpu().double()
    if isinstance(answer, list | tuple):
        return [_detached(item) for item in answer]
    return answer


def _filled(row: Row, stand_in: str) -> Row:
    if isinstance(row, tuple):
        return tuple(_filled(text, stand_in) for text in row)
    return row if row.strip() else stand_in
