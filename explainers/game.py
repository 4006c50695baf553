"""The cooperative game of a text: which words are present, and what the model then says."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..data import Document, Span, clause_ranges
from ..models import Model, Row, Segment
from ..progress import Progress, silent
from . import cache
from .removal import Removal

Memory = dict[bytes, Sequence[float]]
"""Logits by coalition, with the coalition's bits packed into bytes."""


@dataclass(eq=False)
class SegmentGame:
    """The small game of one segment. Its players are a slice of the text's."""

    segment: Segment
    weight: float
    players: slice
    unit_sizes: np.ndarray
    key: bytes
    memory: Memory = field(repr=False)
    asked: int = 0

    @property
    def size(self) -> int:
        return len(self.unit_sizes)


class Game:
    """Maps coalitions to logits. It tokenises once, batches, and evaluates nothing twice."""

    def __init__(
        self,
        document: Document,
        model: Model,
        removal: Removal,
        unit: str = "word",
        progress: Progress = silent,
    ) -> None:
        self.document, self.model, self.removal, self.progress = document, model, removal, progress
        self.reading = model.read(document)
        self.units = _units(document, unit, [segment.stop for segment in self.reading.segments])
        self.expected = math.inf
        """The evaluations that the estimator means to make, for progress reports."""
        self._share = 0.0
        self.segments: list[SegmentGame] = []
        self._memories: dict[bytes, Memory] = {}  # repeated sentences share one
        self._stored: dict[bytes, int] = {}
        starts = np.array([first for first, _ in self.units] + [len(document.spans)])
        context = cache.key(model.revision, removal.identity())
        for segment, weight in zip(self.reading.segments, self.reading.weights, strict=True):
            first, stop = np.searchsorted(starts, [segment.first, segment.stop]).tolist()
            sizes = np.diff(starts[first : stop + 1])
            key = cache.key(context, segment.identity(), sizes.tolist())
            memory = self._memories.setdefault(key, {})
            self.segments.append(
                SegmentGame(segment, weight, slice(first, stop), sizes, key, memory)
            )
        self.size = self.segments[-1].players.stop
        """The number of players: the units that the model reads."""

    @property
    def evaluations(self) -> float:
        """Coalitions asked for, in whole texts: a segment counts as its share of the words."""
        words = sum(part.asked * len(part.segment.words) for part in self.segments)
        return words / self.reading.words_read

    def __call__(self, coalitions: np.ndarray) -> np.ndarray:
        """The whole text's logits for each row of a boolean matrix, coalitions x labels."""
        coalitions = np.asarray(coalitions, dtype=bool)
        scores = self.play([(part, coalitions[:, part.players]) for part in self.segments])
        return np.tensordot(self.reading.weights, scores, axes=1)

    def ends(self) -> np.ndarray:
        """Each segment's weighted logits with no word and with all: segments x 2 x labels."""
        requests = [
            (part, np.repeat([[False], [True]], part.size, axis=1)) for part in self.segments
        ]
        return np.array(self._scores(requests, 0)) * self.reading.weights[:, None, None]

    def play(self, requests: Sequence[tuple[SegmentGame, np.ndarray]]) -> list[np.ndarray]:
        """Each segment's own logits, not yet weighted, for coalitions of its players."""
        before = self.evaluations
        for part, coalitions in requests:
            part.asked += len(coalitions)
        return self._scores(requests, before)

    def _scores(
        self, requests: Sequence[tuple[SegmentGame, np.ndarray]], before: float
    ) -> list[np.ndarray]:
        names = [_names(coalitions) for _, coalitions in requests]
        done = before
        for rows, slots, words in self._steps(requests, names):
            self._share = max(self._share, min(done / self.expected, 1))
            self.progress(self._share, f"Asking {self.model.name}")
            scores = self.model.score(rows).reshape(len(slots), self.removal.draws, -1).mean(axis=1)
            for (memory, name), score in zip(slots, scores.tolist(), strict=True):
                memory[name] = score
            done += words / self.reading.words_read
        return [
            np.array([part.memory[name] for name in wanted])
            for (part, _), wanted in zip(requests, names, strict=True)
        ]

    def _steps(
        self, requests: Sequence[tuple[SegmentGame, np.ndarray]], names: list[list[bytes]]
    ) -> Iterator[tuple[list[Row], list[tuple[Memory, bytes]], int]]:
        """The inputs not yet evaluated, a bounded number at a time, and where their scores go."""
        room = self.model.step_words / self.removal.draws
        rows: list[Row] = []
        slots: list[tuple[Memory, bytes]] = []
        words = 0
        queued: dict[bytes, set[bytes]] = {}
        for (part, coalitions), wanted in zip(requests, names, strict=True):
            taken = queued.setdefault(part.key, set())
            new = {n: i for i, n in enumerate(wanted) if n not in part.memory and n not in taken}
            taken.update(new)
            length, indices = len(part.segment.words), list(new.values())
            step = math.ceil(room / length)
            for start in range(0, len(indices), step):
                chosen = indices[start : start + step]
                present = np.repeat(coalitions[chosen], part.unit_sizes, axis=1)
                rows += self.removal.rows(part.segment, present)
                slots += [(part.memory, wanted[index]) for index in chosen]
                words += length * len(chosen)
                if words >= room:
                    yield rows, slots, words
                    rows, slots, words = [], [], 0
        if rows:
            yield rows, slots, words

    def recall(self) -> None:
        """Take in what earlier runs evaluated of these segments, in this text or another."""
        stored = cache.read(self._memories)
        for part in self.segments:
            if content := stored.pop(part.key, None):
                table = np.frombuffer(content, self._record(part))
                part.memory.update(
                    zip(table["name"].tolist(), table["scores"].tolist(), strict=True)
                )
                self._stored[part.key] = len(part.memory)

    def store(self) -> None:
        cache.write(
            {
                part.key: np.array(list(part.memory.items()), self._record(part)).tobytes()
                for part in self.segments
                if len(part.memory) > self._stored.get(part.key, 0)
            }
        )

    def _record(self, part: SegmentGame) -> np.dtype:
        name = f"V{math.ceil(part.size / 8)}"
        return np.dtype([("name", name), ("scores", "<f8", (len(self.model.labels),))])


def _names(coalitions: np.ndarray) -> list[bytes]:
    packed = np.ascontiguousarray(np.packbits(coalitions, axis=1))
    return list(packed.view(f"V{packed.shape[1]}").ravel().tolist())


def _units(document: Document, unit: str, segment_stops: list[int]) -> list[Span]:
    """Word ranges of the players. None reaches across a segment's end."""
    count = len(document.spans)
    if unit == "word":
        return list(pairwise(range(count + 1)))
    ranges: Sequence[Span] = document.sentences
    if unit == "clause":
        ranges = clause_ranges(document.words, ranges)
    return list(pairwise(sorted({*(first for first, _ in ranges), *segment_stops, count})))
