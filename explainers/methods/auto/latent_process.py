"""A Gaussian process that predicts a game's latent number: its logit, or the score itself.

A probability is flat at both ends and steep between them, but its logit is nearly additive. The
process is a sum of four parts:

- a smooth curve over the coalition's size;
- the gradients' guess, if there is one, times a factor that is near 1 and smooth in the size;
- the kernel exp(sum_i r_i x_i y_i) on vectors of signs, with a learned relevance r_i per player;
- a nugget for all that these cannot follow.
"""

from dataclasses import dataclass

import numpy as np

from .coalitions import signs
from .gaussian import bounded, inverse, mackay_factor
from .gradient_prior import GradientPrior

# These were chosen on validation texts. Widths are shares of the range of sizes.
_CURVE_WIDTH, _FACTOR_WIDTH = 0.15, 0.4
_CURVE_SPREAD = 1.2  # times the standard deviation of the latent numbers
_LEVEL_VARIANCE = 4.0  # of the curve's mean, relative to the variance of its shape
_FACTOR_SPREAD = 0.4
_FIRST_TOTAL_RELEVANCE = 2.0
_RELEVANCE_DAMPING, _AMPLITUDE_DAMPING, _NUGGET_DAMPING = 1.0, 2.0, 0.1
_LEAST_NUGGET = 1e-6  # relative to the amplitude


@dataclass(frozen=True)
class Kernel:
    relevance: np.ndarray
    amplitude: float
    nugget: float
    curve_variance: float

    @classmethod
    def first(cls, players: int, latent: np.ndarray, prior: GradientPrior | None) -> "Kernel":
        """Where fitting starts: with what gradients leave open, or else with all players alike."""
        variance = float(latent.var()) or 1.0
        shares, amplitude, nugget = np.full(players, 1 / players), variance / 6, variance / 60
        if prior is not None:
            # A sign runs from -1 to 1, so its coefficient is half of the player's effect.
            shares = prior.variances / prior.variances.sum()
            amplitude = prior.variances.sum() / 4 / _FIRST_TOTAL_RELEVANCE
            nugget = float(prior.effects @ prior.effects) / 20
        relevance = bounded(_FIRST_TOTAL_RELEVANCE * shares)
        return cls(relevance, amplitude, nugget, _CURVE_SPREAD**2 * variance)


class LatentProcess:
    """The process once ``latent`` is known at ``coalitions``."""

    def __init__(
        self,
        kernel: Kernel,
        coalitions: np.ndarray,
        latent: np.ndarray,
        prior: GradientPrior | None,
    ) -> None:
        players, sizes = coalitions.shape[1], coalitions.sum(axis=1)
        self.kernel, self._signs = kernel, signs(coalitions)
        # The curve takes the mean effect, and leaves the guess the differences between players.
        self._effects = np.zeros(players) if prior is None else prior.effects - prior.effects.mean()
        guess = coalitions @ self._effects
        nearby = _size_kernel(players, sizes, _CURVE_WIDTH)
        curve = kernel.curve_variance * (nearby + _LEVEL_VARIANCE)
        factor = _FACTOR_SPREAD**2 * _size_kernel(players, sizes, _FACTOR_WIDTH) * guess
        # Nearly empty and nearly full coalitions differ little from each other.
        share = (np.arange(players + 1) + 0.5) / (players + 1)
        variety = 4 * share * (1 - share)
        self._nuggets = kernel.nugget * variety[sizes]
        self._smooth = kernel.amplitude * np.exp((self._signs * kernel.relevance) @ self._signs.T)
        covariance = self._smooth + curve[sizes] + guess[:, None] * factor[sizes]
        self._precision = inverse(covariance + np.diag(self._nuggets))
        self._weights = self._precision @ (latent - latent.mean() - guess)
        self._curve = latent.mean() + curve @ self._weights
        self._factor = 1 + factor @ self._weights

        residuals = self._weights / self._precision.diagonal()
        self.left_out = latent - residuals
        """The prediction for each known coalition, from all the others."""
        inner = (sizes > 0) & (sizes < players)
        squares, nearby = (residuals**2 / variety[sizes])[inner], nearby[:, inner]
        local = (nearby @ squares + squares.mean()) / (nearby.sum(axis=1) + 1)
        self.spread = np.sqrt(variety * local)
        """By a coalition's size, the standard error of a prediction."""

    def predict(self, coalitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The latent number of each coalition, and of each with one player toggled."""
        rows, relevance = signs(coalitions), self.kernel.relevance
        sizes, guess = coalitions.sum(axis=1), coalitions @ self._effects
        weighted = self.kernel.amplitude * self._weights
        similarity = (rows * relevance) @ self._signs.T
        np.exp(similarity, out=similarity)
        smooth = similarity @ weighted
        own = smooth + self._curve[sizes] + self._factor[sizes] * guess
        # Toggling player i multiplies a kernel by cosh(2 r_i) - x_i y_i sinh(2 r_i).
        agreement = rows * (similarity @ (self._signs * weighted[:, None]))
        toggled = np.outer(smooth, np.cosh(2 * relevance)) - agreement * np.sinh(2 * relevance)
        new_sizes = toggled_sizes(coalitions)
        toggled += self._curve[new_sizes]
        toggled += self._factor[new_sizes] * (guess[:, None] - rows * self._effects)
        return own, toggled

    def better_kernel(self) -> Kernel:
        """The kernel after one step up the marginal likelihood."""
        kernel, weights, smooth = self.kernel, self._weights, self._smooth
        pulled, explained = self._signs * weights[:, None], self._precision * smooth
        relevance = kernel.relevance * mackay_factor(
            kernel.relevance * np.einsum("cp,cp->p", pulled, smooth @ pulled),
            kernel.relevance * np.einsum("cp,cp->p", self._signs, explained @ self._signs),
            _RELEVANCE_DAMPING,
        )
        amplitude = kernel.amplitude * mackay_factor(
            weights @ smooth @ weights, explained.sum(), _AMPLITUDE_DAMPING
        )
        nugget = kernel.nugget * mackay_factor(
            self._nuggets @ weights**2, self._nuggets @ self._precision.diagonal(), _NUGGET_DAMPING
        )
        nugget = np.maximum(nugget, _LEAST_NUGGET * amplitude)
        return Kernel(bounded(relevance), float(amplitude), float(nugget), kernel.curve_variance)


def toggled_sizes(coalitions: np.ndarray) -> np.ndarray:
    """Each coalition's size once a player has joined or left it, coalitions x players."""
    sizes: np.ndarray = coalitions.sum(axis=1, keepdims=True) + 1 - 2 * coalitions
    return sizes


def _size_kernel(players: int, sizes: np.ndarray, width: float) -> np.ndarray:
    """Between every size and the given ones, on a scale that stretches the smallest and largest."""
    places = np.arcsin(np.sqrt(np.arange(players + 1) / players)) * 2 / np.pi
    return np.exp(-0.5 * ((places[:, None] - places[sizes]) / width) ** 2)
