"""A cheap stand-in for a game, played on a large pool of coalitions."""

from functools import cached_property

import numpy as np
from scipy.special import comb, expit

from .coalitions import signs
from .latent_process import LatentProcess, toggled_sizes

_CHUNK = 512  # coalitions at a time, so that the matrices stay in the processor's cache


class Pool:
    """Distinct coalitions of every size. Each stands for the others of its size."""

    def __init__(self, coalitions: np.ndarray) -> None:
        players = coalitions.shape[1]
        self.coalitions, self.sizes = coalitions, coalitions.sum(axis=1)
        self.peers = np.bincount(self.sizes)[self.sizes]
        """For each coalition, how many in the pool have its size."""
        self.population = comb(players, np.arange(players + 1))
        """By size, how many coalitions there are."""
        self.weights = 1 / (self.peers * (players + 1))
        """A Shapley value is the mean of a player's marginal contributions with these weights."""


class Surrogate:
    """The worth that a process expects: its latent number, or the sigmoid of that logit."""

    def __init__(self, process: LatentProcess, is_logit: bool, pool: Pool) -> None:
        self.process, self.is_logit, self.pool = process, is_logit, pool
        # The mean of a sigmoid under a normal distribution is nearly a flatter sigmoid.
        self._flattening = 1 / np.sqrt(1 + np.pi / 8 * process.spread**2)
        unsampled = 1 - pool.peers / pool.population[pool.sizes]
        latent, sums = [], np.zeros((3, pool.coalitions.shape[1]))
        pool_weights = np.array([pool.weights, pool.weights**2 * unsampled])
        for chunk in _chunks(len(pool.sizes)):
            own, marginals = self._marginals(pool.coalitions[chunk])
            latent.append(own)
            sums[:2] += pool_weights[:, chunk] @ marginals
            sums[2] += pool_weights[1, chunk] @ marginals**2
        self.latent = np.concatenate(latent)
        """The prediction for each coalition of the pool."""
        self.values = sums[0]
        """The surrogate's Shapley values, as far as the pool shows them."""
        squares = sums[2] - 2 * self.values * sums[1] + self.values**2 * pool_weights[1].sum()
        self.variances = np.maximum(squares, 0)

    def predict(self, coalitions: np.ndarray) -> np.ndarray:
        """The latent number of each coalition."""
        chunks = _chunks(len(coalitions))
        return np.concatenate([self.process.predict(coalitions[each])[0] for each in chunks])

    def worth(self, latent: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return expit(latent * self._flattening[sizes]) if self.is_logit else latent

    def uncertainty(self, latent: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The standard error of that worth. For a probability it peaks at even odds."""
        spread = self.process.spread[sizes]
        return (expit(latent + spread) - expit(latent - spread)) / 2 if self.is_logit else spread

    @cached_property
    def slope(self) -> float:
        """By how much the mean worth rises with the latent number."""
        if not self.is_logit:
            return 1.0
        worth = self.worth(self.latent, self.pool.sizes)
        return float(self.pool.weights @ (worth * (1 - worth) * self._flattening[self.pool.sizes]))

    def interactions(self) -> np.ndarray:
        """The interaction of i and j is j's Shapley value in the game of i's marginals."""
        pool, players = self.pool, len(self.values)
        pairs = np.zeros((players, players))
        for chunk in _chunks(len(pool.sizes)):
            present = pool.coalitions[chunk]
            marginals = (self._marginals(present)[1] - self.values) * pool.weights[chunk, None]
            others = pool.sizes[chunk, None] - present
            pairs += (marginals / np.maximum(others, 1)).T @ present
            pairs -= (marginals / np.maximum(players - 1 - others, 1)).T @ ~present
        np.fill_diagonal(pairs, 0)
        return players * (pairs + pairs.T) / 2

    def _marginals(self, coalitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each coalition's latent number, and each player's marginal contribution there."""
        own, toggled = self.process.predict(coalitions)
        worth = self.worth(own, coalitions.sum(axis=1))[:, None]
        return own, (worth - self.worth(toggled, toggled_sizes(coalitions))) * signs(coalitions)


def _chunks(count: int) -> list[slice]:
    return [slice(start, start + _CHUNK) for start in range(0, count, _CHUNK)]
