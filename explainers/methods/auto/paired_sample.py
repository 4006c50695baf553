"""The sample of a cheap game: which pairs of coalitions to evaluate next, and what they say."""

import math
from typing import NamedTuple

import numpy as np

from . import exact
from .coalitions import of_any_size, unseen
from .gaussian import TINY
from .paired_process import Kernel, PairedProcess

_GROWTH = 1.5
_MOST_CELLS = 4_000_000  # coalitions x players in any one matrix
_MOST_CANDIDATES = 3_000
_MOST_PLAYERS_TO_CHOOSE = 128  # with more, chosen coalitions are no better than random ones


class Effort(NamedTuple):
    """The slower a model is, the longer it pays to think about what to ask it."""

    candidates_per_pick: int
    fitting_steps: int

    @classmethod
    def for_cost(cls, multiplications_per_token: float) -> "Effort":
        if multiplications_per_token >= 5e6:
            return cls(candidates_per_pick=24, fitting_steps=3)
        if multiplications_per_token >= 2e5:
            return cls(candidates_per_pick=20, fitting_steps=1)
        return cls(candidates_per_pick=3, fitting_steps=1)


class PairedSample:
    """Complementary pairs of coalitions, chosen in rounds. The first is the full and the empty one.

    Wherever worth is given, it is an array of 2 x pairs: the coalitions', then their complements'.
    """

    def __init__(self, players: int, effort: Effort, seed: list[int]) -> None:
        self.players, self._effort, self._seed = players, effort, seed
        self.all_pairs = 2 ** (players - 1)
        # The process's cost is cubic in its pairs. Later pairs correct it by plain sampling.
        self._capacity = min(max(1024, 3 * players), 2048, _MOST_CELLS // players)
        self.coalitions = np.zeros((0, players), dtype=bool)
        self.is_exact = self.exhausted = False
        self._kernel = Kernel.flat(players)
        self._process: PairedProcess | None = None

    @property
    def pairs(self) -> int:
        return len(self.coalitions)

    def next_pairs(self, room: int, enumerate_all: bool = False) -> np.ndarray:
        """One coalition of each pair to evaluate next, ``room`` at most."""
        players = self.players
        count = math.ceil(self.pairs * (_GROWTH - 1)) if self.pairs else min(8 + players // 2, 32)
        missing = self.all_pairs - self.pairs
        distinct = self.pairs <= self._capacity  # pairs drawn after that may repeat
        if distinct and missing <= room and (enumerate_all or missing <= 2 * count):
            self.is_exact = True
            return self._unseen(~exact.all_coalitions(players)[: self.all_pairs])
        rng = np.random.default_rng([*self._seed, self.pairs])
        if self.pairs >= self._capacity:
            return of_any_size(rng, min(count, room, _MOST_CELLS // players), players)
        count = min(count, self._capacity - self.pairs)
        if not self.pairs:
            drawn = np.vstack([np.ones(players, dtype=bool), of_any_size(rng, 3 * count, players)])
            return self._unseen(drawn)[: min(count, room)]
        if players > _MOST_PLAYERS_TO_CHOOSE:
            return self._unseen(of_any_size(rng, count + 1, players))[: min(count, room)]
        choice = min(self._effort.candidates_per_pick * count, _MOST_CANDIDATES)
        candidates = self._unseen(of_any_size(rng, 3 * choice, players))[:choice]
        count = min(count, room, len(candidates))
        self.exhausted = count == 0
        return candidates[self._fitted().most_informative(candidates, count)]

    def add(self, coalitions: np.ndarray, worth: np.ndarray) -> None:
        """Take in new pairs, and tune the kernel to the ``worth`` of all pairs so far."""
        has_room = self.pairs < self._capacity
        self.coalitions = np.vstack([self.coalitions, coalitions])
        if has_room and not self.is_exact:
            self.release()
            for _ in range(self._effort.fitting_steps):
                self._kernel = self._fitted().better_kernel(_odd(worth)[: self._capacity])
                self.release()

    def release(self) -> None:
        """Free the process's matrices. They are computed again if needed."""
        self._process = None

    def values(self, worth: np.ndarray, swing: float) -> tuple[np.ndarray, np.ndarray]:
        """Shapley values of games on these coalitions, and the squared errors of their mean.

        ``worth`` has a last axis for the games, and so do the values. ``swing`` is how far the
        worth might move at a coalition that was not evaluated.
        """
        if self.is_exact:
            return exact.shapley(*self._both_sides(worth)), np.zeros(self.players)
        odd = _odd(worth)
        process, fitted = self._fitted(), odd[: self._capacity]
        values = process.operator.T @ fitted
        variances = process.variances(fitted.mean(axis=1))
        if self.pairs > self._capacity + 1:
            correction, sampling = self._correction(odd.mean(axis=1))
            trust = variances.sum() / (variances.sum() + sampling.sum() + TINY)
            values = values + trust * correction[:, None]
            variances = (1 - trust) ** 2 * variances + trust**2 * sampling
        return values, variances + self._rare_variance(worth[..., 0], swing)

    def interactions(self, worth: np.ndarray) -> np.ndarray:
        """Each pair of players' Shapley interaction index."""
        if self.is_exact:
            return exact.interactions(*self._both_sides(worth))
        return self._fitted().interactions(worth.mean(axis=0)[: self._capacity])

    def _rare_variance(self, worth: np.ndarray, swing: float) -> float:
        """For a model that mostly gives one answer, but may give another at a rare coalition.

        Residuals cannot show that. What m pairs have not met has a chance of about 1 / m.
        """
        usual_share = np.unique(worth, return_counts=True)[1].max() / worth.size
        unmet = max(1 - self.pairs / self.all_pairs, 0.5)
        return float((usual_share**2 * unmet * _RARE * swing / self.pairs) ** 2)

    def _correction(self, odd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """An unbiased estimate of the values of what the process missed, and its variance."""
        players, count, process = self.players, self.pairs - self._capacity, self._fitted()
        total, squares = np.zeros(players), np.zeros(players)
        for start in range(self._capacity, self.pairs, self._capacity):
            chunk = slice(start, start + self._capacity)
            present = self.coalitions[chunk]
            missed = (players - 1) * (odd[chunk] - process.predict(present, odd[: self._capacity]))
            sizes = present.sum(axis=1)
            inside, outside = missed / sizes, missed / (sizes - players)
            total += (inside - outside) @ present + outside.sum()
            squares += (inside**2 - outside**2) @ present + outside @ outside
        return total / count, np.maximum(squares - total**2 / count, 0) / (count * (count - 1))

    def _fitted(self) -> PairedProcess:
        if self._process is None:
            self._process = PairedProcess(self._kernel, self.coalitions[: self._capacity])
        return self._process

    def _unseen(self, coalitions: np.ndarray) -> np.ndarray:
        """The pairs not yet in the sample, once each, named by the side with the last player."""
        named = coalitions == coalitions[:, -1:]
        return named[unseen(named, self.coalitions)]

    def _both_sides(self, worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.vstack([self.coalitions, ~self.coalitions]), np.concatenate(list(worth))


_RARE = 1.0


def _odd(worth: np.ndarray) -> np.ndarray:
    return (worth[0] - worth[1]) / 2
