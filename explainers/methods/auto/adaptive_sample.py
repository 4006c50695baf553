"""The sample of a costly game: evaluated where a surrogate is unsure, and used to correct it.

This is model-assisted survey sampling (Särndal et al. 1992) with Neyman allocation. The values are
the surrogate's, plus an estimate of the values of what it gets wrong. So they converge to the
game's own however poor the surrogate is.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from . import exact
from .coalitions import of_sizes, stratified, unseen
from .gaussian import TINY
from .gradient_prior import GradientPrior
from .latent_process import Kernel, LatentProcess
from .surrogate import Pool, Surrogate

ENDS = 2
"""A sample starts with the empty and the full coalition."""
_CAPACITY = 2_048  # the process's cost is cubic in its coalitions, so later ones only correct it
_FITTING_STEPS, _SMALL_SAMPLE = 3, 400  # a larger sample gets one step
_LEAST_POOL, _POOL_PER_EVALUATION, _MOST_POOL_CELLS = 2_048, 12, 50_000_000
# These were chosen on validation texts.
_LEAST_PRIORITY = 0.1  # relative to the mean, since the surrogate may be sure and wrong
_PRIOR_SLACK, _SAMPLING_SLACK = 2.0, 1.45
_LEAST_SAMPLING = 0.8
_CORRECTION_DELAY = 16


class AdaptiveSample:
    def __init__(self, players: int, ends: np.ndarray, is_logit: bool, seed: list[int]) -> None:
        """``ends`` is the latent number with no player and with all."""
        self.players, self.is_logit = players, is_logit
        self.coalitions = np.repeat([[False], [True]], players, axis=1)
        self.latent = np.array(ends, dtype=float)
        """The logit of each coalition's worth if ``is_logit``, else the worth itself."""
        self._prior: GradientPrior | None = None
        self._rng = np.random.default_rng(seed)
        self._kernel: Kernel | None = None
        self._surrogate: Surrogate | None = None

    def __len__(self) -> int:
        return len(self.latent)

    @property
    def is_complete(self) -> bool:
        return bool(len(self) == 2**self.players)

    @property
    def worth(self) -> np.ndarray:
        return expit(self.latent) if self.is_logit else self.latent

    def add(self, coalitions: np.ndarray, latent: np.ndarray) -> None:
        self.coalitions = np.vstack([self.coalitions, coalitions])
        self.latent = np.append(self.latent, latent)
        self._surrogate = None

    def use_prior(self, prior: GradientPrior) -> None:
        self._prior, self._kernel, self._surrogate = prior, None, None

    def revise(self, rows: np.ndarray, latent: np.ndarray) -> None:
        """Replace the latent numbers of some coalitions with more precise ones."""
        self.latent[rows] = latent
        self._surrogate = None

    def release(self) -> None:
        """Free the surrogate's matrices. They are computed again if needed."""
        self._surrogate = None

    def spread_coalitions(self, count: int) -> np.ndarray:
        """Up to ``count`` new coalitions, whose sizes are evenly spread."""
        shares = (np.arange(count) + self._rng.random()) / count
        drawn = of_sizes(self._rng, 1 + (shares * (self.players - 1)).astype(int), self.players)
        return drawn[unseen(drawn, self.coalitions)]

    def next_coalitions(self, count: int) -> np.ndarray:
        """Up to ``count`` new coalitions, more of them where the surrogate is unsure."""
        if len(self) + count >= 2**self.players:
            everything = exact.all_coalitions(self.players)
            return everything[unseen(everything, self.coalitions)]
        if len(self) == ENDS:
            return self.spread_coalitions(count)
        surrogate = self._fitted()
        pool = surrogate.pool
        fresh = unseen(pool.coalitions, self.coalitions)
        count = min(count, len(pool.sizes) // 8) if len(pool.sizes) < 2**self.players else count
        latent, sizes = surrogate.latent[fresh], pool.sizes[fresh]
        # Top the sample up, so that it is as if all of it had been drawn with today's priorities.
        before = self._expected_draws(latent, sizes, len(self))
        after = self._expected_draws(latent, sizes, len(self) + count)
        population = pool.population[sizes]
        chances = (after - before) / pool.peers[fresh] / np.maximum(1 - before / population, 1e-9)
        chances = np.where(after < population, chances, 1).clip(1e-12, 1 - 1e-9)
        # Pareto sampling (Rosén 1997) draws a fixed number with given chances.
        lots = self._rng.random(len(fresh))
        ranks = lots / (1 - lots) * (1 - chances) / chances
        return pool.coalitions[fresh[np.argsort(ranks)[:count]]]

    def values(self) -> tuple[np.ndarray, np.ndarray]:
        """The Shapley values and their squared standard errors."""
        worth, players = self.worth, self.players
        if self.is_complete:
            return exact.shapley(self.coalitions, worth), np.zeros(players)
        if len(self) == ENDS:
            total = worth[1] - worth[0]
            return np.full(players, total / players), np.full(players, total**2 / players)
        surrogate = self._fitted()
        predicted, residuals = self._residuals()
        values = surrogate.values + exact.shapley(self.coalitions, residuals)

        # Each held-out residual also stands for the coalitions like it that were not drawn.
        kernel, left_out = surrogate.process.kernel, surrogate.process.left_out
        held_out = np.append(left_out, predicted[len(left_out) :])[ENDS:]
        present = self.coalitions[ENDS:]
        sizes = present.sum(axis=1)
        draws = self._expected_draws(held_out, sizes, len(self))
        not_drawn = 1 - draws / surrogate.pool.population[sizes]
        missed = (worth[ENDS:] - surrogate.worth(held_out, sizes)) / draws
        inside, outside = missed / sizes, missed / (sizes - players)
        correction = (not_drawn * inside) @ present + (not_drawn * outside) @ ~present
        sampling = (not_drawn * inside**2) @ present + (not_drawn * outside**2) @ ~present
        # A few residuals decide each player's figure, so a low one may be luck.
        sampling = _SAMPLING_SLACK * np.maximum(sampling, _LEAST_SAMPLING * sampling.mean())

        # While there are few evaluations per player, the correction is noisier than the prior.
        prior = _PRIOR_SLACK * 4 * kernel.amplitude * kernel.relevance * surrogate.slope**2
        trust = prior.sum() / (prior.sum() + sampling.sum() + TINY)
        values += trust**_CORRECTION_DELAY * correction
        variances = sampling * prior / (sampling + prior + TINY)
        variances += surrogate.variances + self._unmet_variance() + TINY
        values += (worth[1] - worth[0] - values.sum()) * variances / variances.sum()
        return values, variances

    def interactions(self) -> np.ndarray:
        """Each pair of players' Shapley interaction index."""
        if self.is_complete:
            return exact.interactions(self.coalitions, self.worth)
        if len(self) == ENDS:
            return np.zeros((self.players, self.players))
        missed = exact.interactions(self.coalitions, self._residuals()[1])
        return self._fitted().interactions() + missed

    def _residuals(self) -> tuple[np.ndarray, np.ndarray]:
        """At the evaluated coalitions, the predicted latent number and the error in the worth."""
        surrogate = self._fitted()
        predicted = surrogate.predict(self.coalitions)
        return predicted, self.worth - surrogate.worth(predicted, self.coalitions.sum(axis=1))

    def _unmet_variance(self) -> float:
        """What the surrogate's errors at the coalitions not evaluated add to a value's variance."""
        surrogate = self._fitted()
        pool = surrogate.pool
        fresh = unseen(pool.coalitions, self.coalitions)
        sizes = pool.sizes[fresh]
        squares = surrogate.uncertainty(surrogate.latent[fresh], sizes) ** 2 / pool.peers[fresh]
        return float(np.sum(squares / pool.population[sizes] / (sizes * (self.players - sizes))))

    def _expected_draws(self, latent: np.ndarray, sizes: np.ndarray, total: int) -> np.ndarray:
        """How many of a size's coalitions a sample of ``total`` holds, if all are like this one."""
        surrogate = self._fitted()
        pool = surrogate.pool
        every_size = np.arange(self.players + 1)
        size_weights = np.maximum(every_size * (self.players - every_size), 1) ** -0.5
        in_pool = surrogate.uncertainty(surrogate.latent, pool.sizes)
        usual = np.average(in_pool, weights=size_weights[pool.sizes] / pool.peers) + TINY
        priorities = (in_pool / usual + _LEAST_PRIORITY) * size_weights[pool.sizes]
        population = pool.population[pool.sizes]

        def surplus(log_rate: float) -> float:
            draws = np.minimum(np.exp(log_rate) * priorities, population)
            return float(np.sum(draws / pool.peers)) - total

        rate = np.exp(brentq(surplus, -30, 60, xtol=1e-3))
        own = (surrogate.uncertainty(latent, sizes) / usual + _LEAST_PRIORITY) * size_weights[sizes]
        return np.minimum(rate * own, pool.population[sizes])

    def _fitted(self) -> Surrogate:
        if self._surrogate is None:
            known = self.coalitions[:_CAPACITY], self.latent[:_CAPACITY], self._prior
            kernel = self._kernel or Kernel.first(self.players, self.latent, self._prior)
            process = LatentProcess(kernel, *known)
            for _ in range(_FITTING_STEPS if len(self) < _SMALL_SAMPLE else 1):
                process = LatentProcess(process.better_kernel(), *known)
            self._kernel = process.kernel
            wanted = max(_POOL_PER_EVALUATION * len(self), _LEAST_POOL)
            count = min(wanted, _MOST_POOL_CELLS // self.players)
            pool = Pool(stratified(self._rng, count, self.players))
            self._surrogate = Surrogate(process, self.is_logit, pool)
        return self._surrogate
