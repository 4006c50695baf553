"""The coalitions of one segment: which to evaluate next, and what they say so far."""

import math
import zlib
from collections.abc import Callable

import numpy as np

from ...segment_games import SegmentGame
from . import exact
from .surrogate import Posterior, Prior

Guide = Callable[[np.ndarray], np.ndarray]
"""From a segment's logits to the worth that steers its sampling."""
_GROWTH = 1.5
# The slower the model, the longer it pays to think about what to ask it. From a cost in
# multiplications a token: candidates for each pick, and steps in fitting the prior.
_CARE = ((5e6, (24, 3)), (2e5, (20, 1)), (0, (3, 1)))
_MOST_CELLS = 4_000_000  # coalitions x players in any one matrix


class Sample:
    """Complementary pairs of coalitions, chosen in rounds.

    What is chosen depends on the segment, the seed and the model's own top class, never on the
    target, the scale or the rest of the text. So changing any of those needs no new evaluation.
    """

    def __init__(self, part: SegmentGame, guide: Guide, seed: int, cost: float) -> None:
        self.part, self.guide = part, guide
        self._seed = [seed, zlib.crc32(part.inputs.identity)]
        self._choice, self._fitting_steps = next(care for least, care in _CARE if cost >= least)
        self.all_pairs = 2 ** (part.size - 1)
        # The surrogate's cost is cubic in its pairs. Later pairs correct it by plain sampling.
        self._capacity = min(max(1024, 3 * part.size), 2048, _MOST_CELLS // part.size)
        self.coalitions = np.zeros((0, part.size), dtype=bool)
        self.scores = np.zeros((2, 0, 0))
        """Logits of the coalitions and of their complements: 2 x pairs x labels."""
        self.is_exact = self.exhausted = False
        self.squared_size, self.squared_error = 0.0, math.inf
        self._prior = Prior.flat(part.size)
        self._posterior: Posterior | None = None

    @property
    def pairs(self) -> int:
        return len(self.coalitions)

    def next_pairs(self, room: int, enumerate_all: bool = False) -> np.ndarray:
        """One coalition of each pair to evaluate next, ``room`` at most."""
        size = self.part.size
        count = math.ceil(self.pairs * (_GROWTH - 1)) if self.pairs else min(8 + size // 2, 32)
        missing = self.all_pairs - self.pairs
        distinct = self.pairs <= self._capacity  # pairs drawn after that may repeat
        if distinct and missing <= room and (enumerate_all or missing <= 2 * count):
            self.is_exact = True
            return self._unseen(~exact.all_coalitions(size)[: self.all_pairs])
        rng = np.random.default_rng([*self._seed, self.pairs])
        if self.pairs >= self._capacity:
            return _draw(rng, min(count, room, _MOST_CELLS // size), size)
        count = min(count, self._capacity - self.pairs)
        if not self.pairs:
            drawn = np.vstack([np.ones(size, dtype=bool), _draw(rng, 3 * count, size)])
            return self._unseen(drawn)[: min(count, room)]
        choice = min(self._choice * count, max(count, 3_000), _MOST_CELLS // size)
        candidates = self._unseen(_draw(rng, 3 * choice, size))[:choice]
        count = min(count, room, len(candidates))
        self.exhausted = count == 0
        return candidates[self.posterior().most_informative(_signs(candidates), count)]

    def _unseen(self, coalitions: np.ndarray) -> np.ndarray:
        """The pairs not yet in the sample, once each, named by the side with the last player."""
        every = np.vstack([self.coalitions, coalitions])
        every = every == every[:, -1:]
        packed = np.packbits(every, axis=1)
        _, first = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
        return every[np.sort(first[first >= self.pairs])]

    def add(self, coalitions: np.ndarray, scores: np.ndarray) -> None:
        """Take in the logits of ``coalitions``, followed by those of their complements."""
        scores = scores.reshape(2, len(coalitions), -1)
        fitting = self.pairs < self._capacity
        self.scores = np.concatenate([self.scores, scores], axis=1) if self.pairs else scores
        self.coalitions = np.vstack([self.coalitions, coalitions])
        worth = self.guide(self.scores)
        if fitting and not self.is_exact:
            self._posterior = None
            for _ in range(self._fitting_steps):
                self._prior = self.posterior().better_prior((worth[0] - worth[1]) / 2)
                self._posterior = None
        values, variances = self.values(worth[..., None])
        self.squared_size, self.squared_error = float(np.sum(values**2)), float(variances.sum())

    def posterior(self) -> Posterior:
        if self._posterior is None:
            self._posterior = Posterior(self._prior, _signs(self.coalitions[: self._capacity]))
        return self._posterior

    def release(self) -> None:
        """Free the surrogate's matrices. They are computed again if needed."""
        self._posterior = None

    def values(self, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Shapley values of games on these coalitions, and the squared errors of their mean.

        ``worth`` is 2 x pairs x games; the values are players x games.
        """
        if self.is_exact:
            return exact.shapley(*self._both_sides(worth)), np.zeros(self.part.size)
        odd = (worth[0] - worth[1]) / 2
        posterior, fitted = self.posterior(), odd[: self._capacity]
        values = posterior.operator.T @ fitted
        variances = posterior.variances(fitted.mean(axis=1))
        if self.pairs > self._capacity + 1:
            correction, doubts = self._correction(posterior, odd.mean(axis=1))
            trust = variances.sum() / max(variances.sum() + doubts.sum(), np.finfo(float).tiny)
            values = values + trust * correction[:, None]
            variances = (1 - trust) ** 2 * variances + trust**2 * doubts
        return values, variances

    def _correction(self, posterior: Posterior, odd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """An unbiased estimate of the Shapley values of what the surrogate missed."""
        size, count = self.part.size, self.pairs - self._capacity
        total, squares = np.zeros(size), np.zeros(size)
        for start in range(self._capacity, self.pairs, self._capacity):
            chunk = slice(start, start + self._capacity)
            members = self.coalitions[chunk]
            missed = odd[chunk] - posterior.predict(_signs(members), odd[: self._capacity])
            sizes = members.sum(axis=1, keepdims=True)
            terms = (size - 1) * missed[:, None] * np.where(members, 1 / sizes, 1 / (sizes - size))
            total += terms.sum(axis=0)
            squares += (terms**2).sum(axis=0)
        return total / count, np.maximum(squares - total**2 / count, 0) / (count * (count - 1))

    def interactions(self, worth: np.ndarray) -> np.ndarray:
        """Each pair of players' Shapley interaction index, from ``worth``: 2 x pairs."""
        if self.is_exact:
            return exact.interactions(*self._both_sides(worth))
        return self.posterior().interactions(worth.mean(axis=0)[: self._capacity])

    def _both_sides(self, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.vstack([self.coalitions, ~self.coalitions]), np.concatenate(list(worth))


def _draw(rng: np.random.Generator, count: int, players: int) -> np.ndarray:
    """Coalitions of every size equally often, and uniform within a size."""
    ranks = rng.random((count, players)).argsort(axis=1)
    return ranks < rng.integers(1, players, (count, 1))


def _signs(coalitions: np.ndarray) -> np.ndarray:
    return np.where(coalitions, 1.0, -1.0)
