"""Asks the model about changed texts."""

from collections.abc import Iterable, Sequence

import numpy as np
import xxhash

from ...data import Document
from ...models import Encoding, Model, Segment
from ...progress import Progress
from .edits import Edit, edited, present_after
from .goal import Goal
from .search import Edits

_TEXTS_AT_ONCE = 128


class Trials:
    """Scores changed texts as ``predict`` does, but each sentence or window only once."""

    def __init__(
        self,
        model: Model,
        document: Document,
        candidates: Sequence[Edit],
        goal: Goal,
        budget: int,
        spent: int,
        progress: Progress,
    ) -> None:
        self._model, self._document, self._candidates = model, document, candidates
        self._goal, self._budget, self._progress = goal, budget, progress
        self._parts = np.array(document.parts)
        self._known: dict[bytes, np.ndarray] = {}
        self._done = spent

    def margins(self, sets: list[Edits]) -> np.ndarray:
        at_once = int(np.clip(self._model.step_words // len(self._parts), 1, _TEXTS_AT_ONCE))
        margins = []
        for start in range(0, len(sets), at_once):
            self._progress(min(self._done / self._budget, 1), "Trying changes")
            encodings = [self._encode(edits) for edits in sets[start : start + at_once]]
            self._score_new_segments(filter(None, encodings))
            margins += [self._margin(each) for each in encodings]
            self._done += len(encodings)
        return np.array(margins)

    def _encode(self, numbers: Edits) -> Encoding | None:
        """None if a text would be left without words, which is no answer."""
        edits = [self._candidates[number] for number in numbers]
        if any(edit.replacement for edit in edits):
            return self._model.encode(edited(self._document, edits))
        present = present_after(self._document, edits)
        if len(np.unique(self._parts[present])) < len(self._document.texts):
            return None
        return self._model.encode(self._document, present)

    def _margin(self, encoding: Encoding | None) -> float:
        if encoding is None:
            return -np.inf
        scores = np.array([self._known[_name(segment)] for segment in encoding.segments])
        return self._goal.margin(encoding.weights @ scores)

    def _score_new_segments(self, encodings: Iterable[Encoding]) -> None:
        rows = {_name(each): each.row for encoding in encodings for each in encoding.segments}
        new = {name: row for name, row in rows.items() if name not in self._known}
        self._known.update(zip(new, self._model.score(list(new.values())), strict=True))


def _name(segment: Segment) -> bytes:
    row = segment.row
    return xxhash.xxh3_128_digest(row.tobytes() if hasattr(row, "tobytes") else ascii(row).encode())
