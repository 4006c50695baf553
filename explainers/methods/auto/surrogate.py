"""A Gaussian process over coalitions, whose Shapley values have a closed form.

A coalition is a vector x of signs, +1 for present. The kernel exp(sum_i r_i x_i y_i) gives each
player a relevance r_i. Shapley values depend only on a game's odd part, (v(x) - v(-x)) / 2, whose
kernel is the sinh of that sum; pair interactions only on its even part, whose kernel is the cosh.
The kernel is proportional to prod_i (1 + a_i x_i y_i) with a = tanh(r), so the Shapley value of
k(., y) for player i is a_i y_i times the integral over u from -1 to 1 of
prod_{j != i} (1 + a_j y_j u), which Gauss-Legendre quadrature does for all players at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_JITTER = 1e-9
# These three were chosen on validation sentences.
_DAMPING = 0.3
_MOST_RELEVANCE, _MOST_TOTAL_RELEVANCE = 0.9, 4.0


@dataclass(frozen=True)
class Prior:
    relevance: np.ndarray
    roughness: float = 0.03
    """The variance of what the kernel cannot follow, relative to the total relevance."""

    @classmethod
    def flat(cls, players: int) -> "Prior":
        return cls(np.full(players, min(1 / players, _MOST_RELEVANCE)))

    @cached_property
    def noise(self) -> float:
        return self.roughness * float(self.relevance.sum())

    def exponent(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (first * self.relevance) @ second.T

    @cached_property
    def _factors(self) -> tuple[np.ndarray, ...]:
        a = np.tanh(self.relevance)
        au = a[:, None] * _NODES
        spread = 1 - au * au
        offset = 0.5 * (np.log(spread).sum(axis=0) - np.log1p(-a * a).sum()) + np.log(_WEIGHTS)
        return a, au, spread, np.arctanh(au), offset

    def _products(self, signs: np.ndarray) -> np.ndarray:
        """prod_j (1 + a_j y_j u) at each node, times the node's weight and the kernel's scale."""
        *_, slopes, offset = self._factors
        return np.exp(signs @ slopes + offset)

    def kernel_values(self, signs: np.ndarray) -> np.ndarray:
        """The Shapley values of the kernel centred on each coalition, coalitions x players."""
        a, au, spread, *_ = self._factors
        products = self._products(signs)
        # Leaving out a player's factor: 1 / (1 + a y u) = (1 - a y u) / (1 - a^2 u^2).
        return a * (signs * (products @ (1 / spread).T) - products @ (au / spread).T)

    def kernel_interactions(self, signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The pair interactions of a weighted sum of kernels, players x players."""
        a, au, *_ = self._factors
        pairs = np.zeros((len(a), len(a)))
        for product, node in zip(self._products(signs).T, au.T, strict=True):
            leaving = a * signs / (1 + signs * node)
            pairs += 2 * (leaving.T * (weights * product)) @ leaving
        np.fill_diagonal(pairs, 0)
        return pairs


class Posterior:
    """The odd process, given the coalitions ``signs``. The first is the full one, and is exact."""

    def __init__(self, prior: Prior, signs: np.ndarray) -> None:
        self.prior, self.signs = prior, signs
        self._exponent = prior.exponent(signs, signs)
        self.precision = _inverse(np.sinh(self._exponent), prior.noise)

    @cached_property
    def operator(self) -> np.ndarray:
        """Maps the odd parts at ``signs`` to Shapley values: coalitions x players."""
        operator = self.precision @ self.prior.kernel_values(self.signs)
        # Rounding apart, the rows already sum to this: the values add up to v(all) - v(none).
        excess = operator.sum(axis=1, keepdims=True)
        excess[0] -= 2
        return operator - excess / self.signs.shape[1]

    def variances(self, odd: np.ndarray) -> np.ndarray:
        """Each value's squared standard error, from the leave-one-out residuals."""
        residuals = (self.precision @ odd) / self.precision.diagonal()
        residuals[0] = 0
        sampling = residuals**2 @ self.operator**2
        if len(odd) >= 2 * self.signs.shape[1]:
            return sampling
        # Residuals cannot show what a small sample has not seen: roughly, the share of each
        # word's own effect that is still prior.
        seen = np.einsum("cp,cp->p", self.signs, self.precision @ self.signs)
        unseen = np.maximum(1 - self.prior.relevance * seen, 0)
        amplitude = odd @ self.precision @ odd / len(odd)
        return np.maximum(sampling, 4 * amplitude * self.prior.relevance * unseen**2)

    def predict(self, signs: np.ndarray, odd: np.ndarray) -> np.ndarray:
        return np.sinh(self.prior.exponent(signs, self.signs)) @ (self.precision @ odd)

    def interactions(self, even: np.ndarray) -> np.ndarray:
        precision = _inverse(np.cosh(self._exponent), self.prior.noise)
        return self.prior.kernel_interactions(self.signs, precision @ (even - even.mean()))

    def better_prior(self, odd: np.ndarray) -> Prior:
        """One damped fixed-point step up the marginal likelihood (MacKay 1992)."""
        weights = self.precision @ odd
        amplitude = odd @ weights / len(odd)
        if amplitude <= 0:
            return self.prior
        slope, pulled = np.cosh(self._exponent), self.signs * weights[:, None]
        wanted = np.einsum("cp,cp->p", pulled, slope @ pulled) / amplitude
        expected = np.einsum("cp,cp->p", self.signs, (self.precision * slope) @ self.signs)
        relevance, noise = self.prior.relevance, self.prior.noise
        relevance = relevance * _step(relevance * wanted, relevance * expected)
        relevance = np.minimum(relevance, _MOST_RELEVANCE)
        relevance *= min(1, _MOST_TOTAL_RELEVANCE / relevance.sum())
        rougher = _step(
            noise * (weights[1:] @ weights[1:]) / amplitude,
            noise * self.precision.diagonal()[1:].sum(),
        )
        return Prior(relevance, self.prior.roughness * float(rougher))

    def most_informative(self, candidates: np.ndarray, count: int) -> list[int]:
        """Greedily, the candidates whose evaluation most lowers the Shapley values' variance."""
        prior = self.prior
        known = np.sinh(prior.exponent(candidates, self.signs))
        solved = known @ self.precision
        gains = prior.kernel_values(candidates) - known @ self.operator
        doubts = np.sinh(prior.relevance.sum()) + prior.noise - np.einsum("ck,ck->c", known, solved)
        merits = np.einsum("cp,cp->c", gains, gains)
        scaled = candidates * prior.relevance
        # Each pick conditions the rest on it: a row of a pivoted Cholesky factor.
        factor, taken = np.zeros((count, len(candidates))), np.zeros((count, gains.shape[1]))
        chosen: list[int] = []
        for step in range(count):
            pick = int((merits / np.maximum(doubts, _JITTER)).argmax())
            chosen.append(pick)
            root, earlier = max(doubts[pick], _JITTER) ** 0.5, factor[:step, pick]
            shared = np.sinh(scaled @ candidates[pick]) - known @ solved[pick]
            row = (shared - earlier @ factor[:step]) / root
            gain = (gains[pick] - earlier @ taken[:step]) / root
            overlap = gains @ gain - (taken[:step] @ gain) @ factor[:step]
            factor[step], taken[step] = row, gain
            merits += row * (row * (gain @ gain) - 2 * overlap)
            merits[pick] = -np.inf
            doubts -= row * row
        return chosen


def _step(wanted: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return np.sqrt((wanted + _DAMPING) / (expected + _DAMPING))


def _inverse(kernel: np.ndarray, noise: float) -> np.ndarray:
    diagonal = kernel.reshape(-1)[:: len(kernel) + 1]
    diagonal[1:] += noise
    diagonal += _JITTER
    lower = lapack.dpotri(lapack.dpotrf(kernel.T, lower=True, overwrite_a=True)[0], lower=True)[0]
    inverse = lower + lower.T
    np.fill_diagonal(inverse, lower.diagonal())
    return inverse
