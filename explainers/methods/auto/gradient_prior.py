"""A first guess at each player's effect, from marginal contributions estimated by gradients."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

# These were chosen on validation paragraphs.
_TEMPERATURE = 2.0  # softens the weights, so that a few coalitions at even odds do not decide alone
_BIAS = 0.3  # how far gradients are off, as a share of an effect
_SHARED_BIAS = 0.3  # the part of the mean squared effect that counts toward every player's bias


@dataclass(frozen=True)
class GradientPrior:
    effects: np.ndarray
    """What each player's presence adds to the latent number."""
    variances: np.ndarray

    @classmethod
    def of(
        cls, coalitions: np.ndarray, latent: np.ndarray, changes: np.ndarray, is_logit: bool
    ) -> "GradientPrior":
        """``changes`` says how ``latent`` moves if one player joins or leaves each coalition.

        For a logit, the mean is weighted by the slope of the probability, as the values are.
        """
        weights = np.ones((len(latent), 1))
        if is_logit:
            before = latent[:, None] / _TEMPERATURE
            weights = expit(before) * expit(-before)
            changes = (expit(before + changes / _TEMPERATURE) - expit(before)) * _TEMPERATURE
        marginals = np.where(coalitions, -changes, changes)
        effects = marginals.sum(axis=0) / weights.sum()
        sampling = ((marginals - weights * effects) ** 2).sum(axis=0) / weights.sum() ** 2
        bias = _BIAS**2 * (effects**2 + _SHARED_BIAS * np.mean(effects**2))
        return cls(effects, sampling * len(latent) / (len(latent) - 1) + bias)
