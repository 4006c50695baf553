"""A Gaussian process over pairs of complementary coalitions, with Shapley values in closed form.

A coalition is a vector x of signs, +1 for present. The kernel exp(sum_i r_i x_i y_i) gives each
player a relevance r_i. Shapley values depend only on a game's odd part, (v(x) - v(-x)) / 2, whose
kernel is the sinh of that sum; pair interactions only on its even part, whose kernel is the cosh.
The kernel is proportional to prod_i (1 + a_i x_i y_i) with a = tanh(r), so the Shapley value of
k(., y) for player i is a_i y_i times the integral over u from -1 to 1 of
prod_{j != i} (1 + a_j y_j u), which Gauss-Legendre quadrature does for all players at once.

What this smooth kernel cannot follow is the nugget: a term of its own for each coalition. A model
repeats its answers, so the nugget is part of the game and not noise. It enters the values with the
coalition's exact Shapley coefficient, which is why they converge however rough the game is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import comb

from . import exact
from .coalitions import signs
from .gaussian import TINY, bounded, inverse, mackay_factor

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_LEAST_VARIANCE = 1e-9
# These were chosen on validation sentences. The slack allows for fitting the kernel to the sample.
_DAMPING, _SLACK = 0.3, 1.1


@dataclass(frozen=True)
class Kernel:
    relevance: np.ndarray
    roughness: float = 0.03
    """The nugget's variance, relative to the total relevance."""

    @classmethod
    def flat(cls, players: int) -> "Kernel":
        return cls(bounded(np.full(players, 1 / players)))

    @cached_property
    def nugget(self) -> float:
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

    def _products(self, rows: np.ndarray) -> np.ndarray:
        """prod_j (1 + a_j y_j u) at each node, times the node's weight and the kernel's scale."""
        *_, slopes, offset = self._factors
        return np.exp(rows @ slopes + offset)

    def covariance_with_values(self, rows: np.ndarray) -> np.ndarray:
        """Between the odd part at each row of signs and each player's value."""
        a, au, spread, *_ = self._factors
        products = self._products(rows)
        # Leaving out a player's factor: 1 / (1 + a y u) = (1 - a y u) / (1 - a^2 u^2).
        smooth = a * (rows * (products @ (1 / spread).T) - products @ (au / spread).T)
        present = rows > 0
        coefficients = exact.shapley_coefficients(present)
        coefficients[present.all(axis=1)] = 0  # the full coalition has no nugget
        return smooth + 2 * self.nugget * coefficients

    def variance_of_values(self) -> np.ndarray:
        """Of each player's value, before anything is evaluated."""
        a, players = np.tanh(self.relevance), len(self.relevance)
        factors = 1 + a[:, None] * np.outer(_NODES, _NODES).ravel()
        products = factors.prod(axis=0) * np.outer(_WEIGHTS, _WEIGHTS).ravel()
        smooth = a * ((1 / factors) @ products) * np.cosh(self.relevance).prod()
        sizes = np.arange(1, players)
        return smooth + 4 * self.nugget * np.sum(1 / comb(players, sizes) / sizes) / players

    def interactions(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The pair interactions of a weighted sum of smooth kernels, players x players."""
        a, au, *_ = self._factors
        pairs = np.zeros((len(a), len(a)))
        for product, node in zip(self._products(rows).T, au.T, strict=True):
            leaving = a * rows / (1 + rows * node)
            pairs += 2 * (leaving.T * (weights * product)) @ leaving
        np.fill_diagonal(pairs, 0)
        return pairs


class PairedProcess:
    """The process once one side of each pair is known. The first coalition is the full one."""

    def __init__(self, kernel: Kernel, coalitions: np.ndarray) -> None:
        self.kernel, self.coalitions, self._signs = kernel, coalitions, signs(coalitions)
        self._exponent = kernel.exponent(self._signs, self._signs)
        self._precision = self._inverse(np.sinh(self._exponent))

    def _inverse(self, covariance: np.ndarray) -> np.ndarray:
        rest = np.arange(1, len(covariance))
        covariance[rest, rest] += self.kernel.nugget
        return inverse(covariance)

    @cached_property
    def _covariance_with_values(self) -> np.ndarray:
        return self.kernel.covariance_with_values(self._signs)

    @cached_property
    def operator(self) -> np.ndarray:
        """Maps the odd parts at the coalitions to Shapley values: coalitions x players."""
        operator = self._precision @ self._covariance_with_values
        # Rounding apart, the rows already sum to this: the values add up to v(all) - v(none).
        excess = operator.sum(axis=1, keepdims=True)
        excess[0] -= 2
        return operator - excess / operator.shape[1]

    def variances(self, odd: np.ndarray) -> np.ndarray:
        """Each value's squared standard error.

        It is the process's posterior variance. A game is not equally rough everywhere, so the
        amplitude is the larger of the whole sample's and that of the leave-one-out residuals of
        the coalitions on which the value rests.
        """
        weights = self._precision @ odd
        squared_residuals = weights**2 / self._precision.diagonal()
        # A coalition's own coefficient is exact. Only its standing in for others is uncertain.
        standing_in = self.operator - 2 * exact.shapley_coefficients(self.coalitions)
        reliance = np.abs(self.operator * standing_in) / self._precision.diagonal()[:, None]
        local = squared_residuals @ reliance / np.maximum(reliance.sum(axis=0), TINY)
        explained = np.einsum("cp,cp->p", self.operator, self._covariance_with_values)
        posterior = np.maximum(self.kernel.variance_of_values() - explained, 0)
        return _SLACK * posterior * np.maximum(local, odd @ weights / len(odd))

    def predict(self, coalitions: np.ndarray, odd: np.ndarray) -> np.ndarray:
        """The odd part of the game whose Shapley values ``operator`` gives, at any coalitions."""
        exponent = self.kernel.exponent(signs(coalitions), self._signs)
        covariance = np.sinh(exponent)
        # Only a known coalition and its complement reach the extreme exponents, and have a nugget.
        extreme = self.kernel.relevance.sum() - self.kernel.relevance.min()
        rows, known = np.nonzero(np.abs(exponent) > extreme)
        covariance[rows, known] += self.kernel.nugget * np.sign(exponent[rows, known])
        return covariance @ (self._precision @ odd)

    def interactions(self, even: np.ndarray) -> np.ndarray:
        """Each pair of players' Shapley interaction index, from the even parts."""
        weights = self._inverse(np.cosh(self._exponent)) @ (even - even.mean())
        nuggets = 2 * self.kernel.nugget * weights[1:]  # a pair's two sides count alike
        smooth = self.kernel.interactions(self._signs, weights)
        return smooth + exact.interactions(self.coalitions[1:], nuggets)

    def better_kernel(self, odd: np.ndarray) -> Kernel:
        """The kernel after one step up the marginal likelihood."""
        weights = self._precision @ odd
        amplitude = odd @ weights / len(odd)
        if amplitude <= 0:
            return self.kernel
        relevance, nugget = self.kernel.relevance, self.kernel.nugget
        slope, pulled = np.cosh(self._exponent), self._signs * weights[:, None]
        observed = np.einsum("cp,cp->p", pulled, slope @ pulled) / amplitude
        expected = np.einsum("cp,cp->p", self._signs, (self._precision * slope) @ self._signs)
        relevance = relevance * mackay_factor(relevance * observed, relevance * expected, _DAMPING)
        rougher = mackay_factor(
            nugget * (weights[1:] @ weights[1:]) / amplitude,
            nugget * self._precision.diagonal()[1:].sum(),
            _DAMPING,
        )
        return Kernel(bounded(relevance), self.kernel.roughness * float(rougher))

    def most_informative(self, candidates: np.ndarray, count: int) -> list[int]:
        """Greedily, the candidates whose evaluation most lowers the Shapley values' variance."""
        kernel, rows = self.kernel, signs(candidates)
        known = np.sinh(kernel.exponent(rows, self._signs))
        solved = known @ self._precision
        # Each candidate's posterior covariance with the values, its square, and its own variance.
        covariances = kernel.covariance_with_values(rows) - known @ self.operator
        squares = np.einsum("cp,cp->c", covariances, covariances)
        prior_variance = np.sinh(kernel.relevance.sum()) + kernel.nugget
        variances = prior_variance - np.einsum("ck,ck->c", known, solved)
        scaled = rows * kernel.relevance
        # Each pick conditions the rest on it: a row of a pivoted Cholesky factor.
        factor, taken = np.zeros((count, len(rows))), np.zeros((count, rows.shape[1]))
        chosen: list[int] = []
        for step in range(count):
            pick = int((squares / np.maximum(variances, _LEAST_VARIANCE)).argmax())
            chosen.append(pick)
            root, earlier = max(variances[pick], _LEAST_VARIANCE) ** 0.5, factor[:step, pick]
            shared = np.sinh(scaled @ rows[pick]) - known @ solved[pick]
            row = (shared - earlier @ factor[:step]) / root
            gain = (covariances[pick] - earlier @ taken[:step]) / root
            overlap = covariances @ gain - (taken[:step] @ gain) @ factor[:step]
            factor[step], taken[step] = row, gain
            squares += row * (row * (gain @ gain) - 2 * overlap)
            squares[pick] = -np.inf
            variances -= row * row
        return chosen
