"""A benchmark's game as a black box, and its reference values. Every evaluation is kept on disk."""

import hashlib
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..data import Document
from ..explainers.game import Game
from ..explainers.methods.auto import exact
from ..explainers.methods.auto.owen import Contexts
from ..explainers.segment_games import SegmentGame
from ..models import Model, load_model
from ..options import Options
from ..paths import cache_dir
from ..storage import replacing

_BLOCK = 256  # pairs of the reference's sample that come from one seed
_MOST_ENUMERATED = 13
_TIMED_WORDS = 8_000
_SIZE_DEGREE = 11
_ROUNDING = 1e-6


@cache
def loaded(name: str) -> Model:
    return load_model(name)


class StoredScores:
    """A segment's scores, from a file where that has them and else from the model."""

    def __init__(self, path: Path, score: Callable[[np.ndarray], np.ndarray]) -> None:
        self._path, self._score = path, score
        self._known: dict[bytes, np.ndarray] = {}
        self._saved = 0
        if path.exists():
            with np.load(path) as stored:
                self._known = dict(zip(map(bytes, stored["names"]), stored["scores"], strict=True))
            self._saved = len(self._known)

    def __call__(self, coalitions: np.ndarray) -> np.ndarray:
        names = list(map(bytes, np.packbits(coalitions, axis=1)))
        new = list(
            {name: row for row, name in enumerate(names) if name not in self._known}.values()
        )
        for start in range(0, len(new), _BLOCK):
            rows = new[start : start + _BLOCK]
            scores = self._score(coalitions[rows])
            self._known.update(zip((names[row] for row in rows), scores, strict=True))
            if len(self._known) > 1.1 * self._saved:
                self.save()
        return np.array([self._known[name] for name in names])

    def save(self) -> None:
        if len(self._known) > self._saved:
            names = np.frombuffer(b"".join(self._known), np.uint8).reshape(len(self._known), -1)
            with replacing(self._path) as draft, draft.open("wb") as file:
                np.savez(file, names=names, scores=np.array(list(self._known.values())))
            self._saved = len(self._known)


@dataclass
class Case:
    """One game: a model, a text, masking, and the predicted class on a scale."""

    model_name: str
    document: Document
    reference_pairs: int
    """Pairs of evaluations for each segment that is too long to enumerate."""
    scale: str = "probability"
    unit: str = "word"
    _stores: dict[int, StoredScores] = field(default_factory=dict, init=False)

    @property
    def model(self) -> Model:
        return loaded(self.model_name)

    @cached_property
    def game(self) -> Game:
        return Game(self.document, self.model, Options(scale=self.scale, unit=self.unit))

    def black_box(self, coalitions: np.ndarray) -> np.ndarray:
        segments = enumerate(self.game.segments)
        scores = [self._scores(index, coalitions[:, each.players]) for index, each in segments]
        return self.game.readout(np.sum(scores, axis=0))

    def segment_box(self, index: int) -> Callable[[np.ndarray], np.ndarray]:
        return lambda coalitions: self.game.readout(self._scores(index, coalitions))

    def save(self) -> None:
        for store in self._stores.values():
            store.save()

    @cached_property
    def seconds_per_evaluation(self) -> float:
        """Of the whole text, in full batches, with the forward pass that ``auto`` itself uses."""
        count = max(_TIMED_WORDS // self.game.words_read, 32)
        coalitions = np.random.default_rng(0).random((count, self.game.size)) < 0.5
        started = time.process_time()
        for segment in self.game.segments:
            self._ask(segment, coalitions[:, segment.players], self._is_quick)
        return (time.process_time() - started) / count

    @property
    def truth(self) -> np.ndarray:
        return self._reference[0]

    @property
    def truth_variances(self) -> np.ndarray:
        return self._reference[1]

    @property
    def truth_error(self) -> float:
        """The reference's own relative error."""
        return float(np.sqrt(self.truth_variances.sum() / self._squared_size))

    def error(self, values: np.ndarray) -> float:
        """Relative L2 error. The reference's own is independent, so it is taken out in squares."""
        squared = np.sum((values - self.truth) ** 2) - self.truth_variances.sum()
        return float(np.sqrt(max(squared, 0) / self._squared_size))

    def coverage(self, values: np.ndarray, errors: np.ndarray) -> float:
        """The share of estimated values whose 95% interval holds the reference, given its error."""
        margins = 1.96 * np.sqrt(errors**2 + self.truth_variances) + _ROUNDING
        inside = np.abs(values - self.truth) <= margins
        estimated = (errors > 0) | ~inside
        return float(inside[estimated].mean()) if estimated.any() else np.nan

    @property
    def _squared_size(self) -> float:
        return float(self.truth @ self.truth - self.truth_variances.sum()) or 1.0

    @cached_property
    def _reference(self) -> np.ndarray:
        """Values and variances. It shares no sample and no fitting code with a contender."""
        contexts = Contexts(self.game.ends(), self.game.readout, seed=1)
        found = []
        for index, segment in enumerate(self.game.segments):

            def worth(coalitions: np.ndarray, index: int = index) -> np.ndarray:
                return contexts.worth(index, self._scores(index, coalitions)).mean(axis=-1)

            if self._enumerates(segment):
                coalitions = exact.all_coalitions(segment.size)
                found.append([exact.shapley(coalitions, worth(coalitions)), np.zeros(segment.size)])
            else:
                found.append(list(_least_squares(worth, segment.size, self.reference_pairs)))
        self.save()
        return np.hstack(found)

    def _enumerates(self, segment: SegmentGame) -> bool:
        return bool(
            segment.size <= _MOST_ENUMERATED and 2**segment.size <= 4 * self.reference_pairs
        )

    @property
    def _is_quick(self) -> bool:
        return self.game.is_costly and self.game.has_low_precision

    def _scores(self, index: int, coalitions: np.ndarray) -> np.ndarray:
        segment = self.game.segments[index]
        if index not in self._stores:
            ends = self.game.ends()[index].round(2).tolist()  # they change if the model does
            identity = ascii((self.model_name, self.document.text, self.unit, index, ends))
            name = hashlib.sha256(identity.encode()).hexdigest()[:24]
            is_quick = self._is_quick and not self._enumerates(segment)
            self._stores[index] = StoredScores(
                cache_dir() / "references" / f"{name}.npz",
                lambda chosen: self._ask(segment, chosen, is_quick),
            )
        return segment.weight * self._stores[index](coalitions > 0)

    def _ask(self, segment: SegmentGame, coalitions: np.ndarray, is_quick: bool) -> np.ndarray:
        with self.model.backend.low_precision() if is_quick else nullcontext():
            return self.model.score(segment.inputs(coalitions).rows)


def _least_squares(
    worth: Callable[[np.ndarray], np.ndarray], players: int, pairs: int
) -> tuple[np.ndarray, np.ndarray]:
    """Paired KernelSHAP with sizes equally often, and its sandwich variances.

    A polynomial in the size is fitted too. It changes no Shapley value, and removes much noise.
    """
    blocks = []
    for block in range(pairs // _BLOCK):
        rng = np.random.default_rng([2024, block])
        sizes = rng.integers(1, players, _BLOCK)
        blocks.append(rng.random((_BLOCK, players)).argsort(axis=1) < sizes[:, None])
    present = np.vstack(blocks)
    sizes = present.sum(axis=1)
    odd = (worth(present) - worth(~present)) / 2
    curves = np.polynomial.chebyshev.chebvander(2 * sizes / players - 1, _SIZE_DEGREE)[:, 1::2]
    root = (sizes * (players - sizes)) ** -0.5  # Shapley's kernel over the chance of a size
    design = np.hstack([present - sizes[:, None] / players, curves]) * root[:, None]
    operator = np.linalg.pinv(design, rcond=1e-9)
    fitted = operator @ (odd * root)
    leverage = np.einsum("cp,pc->c", design, operator)
    squares = (odd * root - design @ fitted) ** 2 / (1 - leverage)
    share = np.diff(worth(np.repeat([[False], [True]], players, axis=1)))[0] / players
    return share + fitted[:players], operator[:players] ** 2 @ squares
