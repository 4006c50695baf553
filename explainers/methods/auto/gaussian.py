"""What the two Gaussian processes share: inverting a covariance, and tuning its parameters."""

import numpy as np
from scipy.linalg import lapack

# Beyond these, a kernel says that any two coalitions are unrelated, and so learns nothing.
_MOST_RELEVANCE, _MOST_TOTAL_RELEVANCE = 0.9, 4.0
_JITTERS = (1e-10, 1e-7, 1e-4)
TINY = 1e-300
"""Keeps a divisor from zero."""


def inverse(covariance: np.ndarray) -> np.ndarray:
    """Invert a covariance matrix, which rounding may have left slightly indefinite."""
    for jitter in _JITTERS:
        steadied = covariance.copy()
        np.fill_diagonal(steadied, covariance.diagonal() * (1 + jitter))
        factor, failure = lapack.dpotrf(steadied.T, lower=True, overwrite_a=True)
        if not failure:
            lower, failure = lapack.dpotri(factor, lower=True, overwrite_c=True)
        if not failure:
            precision = lower + lower.T
            np.fill_diagonal(precision, lower.diagonal())
            return precision
    raise np.linalg.LinAlgError("The covariance matrix is not positive definite.")


def mackay_factor(observed: np.ndarray, expected: np.ndarray, damping: float) -> np.ndarray:
    """By how much to scale a variance to raise the marginal likelihood (MacKay 1992).

    Both counts are in degrees of freedom: how many the data show for this part of the kernel, and
    how many the kernel predicts. ``damping`` is added to both, so that a few data change little.
    """
    return np.sqrt((np.maximum(observed, 0) + damping) / (np.maximum(expected, 0) + damping))


def bounded(relevance: np.ndarray) -> np.ndarray:
    relevance = np.minimum(relevance, _MOST_RELEVANCE)
    return relevance * min(1, _MOST_TOTAL_RELEVANCE / relevance.sum())
