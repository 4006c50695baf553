"""Asks the model about coalitions, in batches, and never about the same one twice."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext

import numpy as np

from ..models import Model, Row
from . import cache
from .inputs import Inputs
from .segment_games import SegmentGame

Request = tuple[SegmentGame, np.ndarray]
"""A game, and coalitions of its players."""


class Evaluator:
    def __init__(self, model: Model, draws: int, rows_repeat: bool, low_precision: bool) -> None:
        """``draws`` is the inputs for each segment of a coalition.

        ``rows_repeat`` is true for one game over several sentences or windows, since many of its
        coalitions leave some of those as they were.
        """
        self._model, self._draws, self._rows_repeat = model, draws, rows_repeat
        self._precision = model.backend.low_precision if low_precision else nullcontext
        # By a game's key, the scores of each coalition, whose bits are packed into bytes.
        self._memories: dict[bytes, dict[bytes, Sequence[float]]] = defaultdict(dict)
        self._recalled: dict[bytes, int] = {}

    def scores(
        self, requests: Sequence[Request], on_step: Callable[[int], None]
    ) -> list[np.ndarray]:
        """Each request's scores. Before each step, ``on_step`` is told the words read so far."""
        names, words = [_names(coalitions) for _, coalitions in requests], 0
        for step in self._steps(requests, names):
            on_step(words)
            played = self.ask([(segment, coalitions) for segment, coalitions, _ in step])
            for (segment, _, new), scores in zip(step, played, strict=True):
                self._memories[segment.key].update(zip(new, scores.tolist(), strict=True))
                words += len(new) * segment.words
        memories = [self._memories[segment.key] for segment, _ in requests]
        return [
            np.array([memory[name] for name in wanted])
            for memory, wanted in zip(memories, names, strict=True)
        ]

    def ask(self, requests: Sequence[Request]) -> list[np.ndarray]:
        """Each request's scores from one call of the model, whatever is remembered."""
        inputs: list[Inputs] = [segment.inputs(coalitions) for segment, coalitions in requests]
        with self._precision():
            scores = self._score([row for each in inputs for row in each.rows])
        results, at = [], 0
        for (rows, owners, weights), (_, coalitions) in zip(inputs, requests, strict=True):
            totals = np.zeros((len(coalitions), scores.shape[1]))
            np.add.at(totals, owners, weights[:, None] * scores[at : at + len(rows)])
            results.append(totals)
            at += len(rows)
        return results

    def recall(self, revision: str, segments: Sequence[SegmentGame]) -> None:
        """Take in what earlier runs of this model evaluated, in this text or in another."""
        wanted = {cache.key(revision, segment.key): segment for segment in segments}
        for name, content in cache.read(wanted).items():
            segment = wanted[name]
            table = np.frombuffer(content, self._record(segment))
            memory = self._memories[segment.key]
            memory.update(zip(table["name"].tolist(), table["scores"].tolist(), strict=True))
            self._recalled[segment.key] = len(memory)

    def store(self, revision: str, segments: Sequence[SegmentGame]) -> None:
        """Keep the new evaluations for ``recall``."""
        entries = {}
        for segment in segments:
            if len(memory := self._memories[segment.key]) > self._recalled.get(segment.key, 0):
                table = np.array(list(memory.items()), self._record(segment))
                entries[cache.key(revision, segment.key)] = table.tobytes()
        cache.write(entries)

    def _record(self, segment: SegmentGame) -> np.dtype:
        name = f"V{math.ceil(segment.size / 8)}"
        return np.dtype([("name", name), ("scores", "<f8", (len(self._model.labels),))])

    def _score(self, rows: Sequence[Row]) -> np.ndarray:
        if not self._rows_repeat:
            return self._model.score(rows)
        distinct = {row.tobytes(): row for row in rows}
        places = {name: place for place, name in enumerate(distinct)}
        return self._model.score(list(distinct.values()))[[places[row.tobytes()] for row in rows]]

    def _steps(
        self, requests: Sequence[Request], names: list[list[bytes]]
    ) -> Iterator[list[tuple[SegmentGame, np.ndarray, list[bytes]]]]:
        """The coalitions not yet evaluated and their names, a bounded amount of work at a time."""
        room = self._model.step_words / self._draws
        step, words = [], 0
        queued: dict[bytes, set[bytes]] = {}
        for (segment, coalitions), wanted in zip(requests, names, strict=True):
            taken, memory = queued.setdefault(segment.key, set()), self._memories[segment.key]
            new = {n: i for i, n in enumerate(wanted) if n not in memory and n not in taken}
            taken.update(new)
            indices, at_once = list(new.values()), math.ceil(room / segment.words)
            for start in range(0, len(indices), at_once):
                chosen = indices[start : start + at_once]
                step.append((segment, coalitions[chosen], [wanted[index] for index in chosen]))
                words += segment.words * len(chosen)
                if words >= room:
                    yield step
                    step, words = [], 0
        if step:
            yield step


def _names(coalitions: np.ndarray) -> list[bytes]:
    packed = np.ascontiguousarray(np.packbits(coalitions, axis=1))
    return list(packed.view(f"V{packed.shape[1]}").ravel().tolist())
