"""Shapley values and interactions by enumeration."""

from functools import lru_cache

import numpy as np
from scipy.special import comb


def all_coalitions(players: int) -> np.ndarray:
    """Row ``k`` is the coalition whose members are the set bits of ``k``."""
    return (np.arange(2**players)[:, None] >> np.arange(players) & 1).astype(bool)


@lru_cache(maxsize=256)
def shapley_weights(players: int) -> np.ndarray:
    """By size, the chance that exactly a given coalition precedes a player outside it."""
    return 1 / comb(players - 1, np.arange(players)) / players


def shapley_coefficients(coalitions: np.ndarray) -> np.ndarray:
    """What a coalition's worth counts for in each player's value, coalitions x players."""
    weights = np.append(shapley_weights(coalitions.shape[1]), 0)
    sizes = coalitions.sum(axis=1, keepdims=True)
    return np.where(coalitions, weights[sizes - 1], -weights[sizes])


def shapley(coalitions: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """From distinct coalitions' worth, which may have several columns. Others are worth zero."""
    return shapley_coefficients(coalitions).T @ worth


def interactions(coalitions: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """The Shapley interaction index of each pair (Grabisch and Roubens 1999)."""
    weights = np.append(shapley_weights(coalitions.shape[1] - 1), [0, 0])
    sizes = coalitions.sum(axis=1)
    inside, outside = coalitions.astype(float), (~coalitions).astype(float)
    both, one, neither = (weights[sizes - members] * worth for members in (2, 1, 0))
    split = (inside.T * one) @ outside
    pairs = (inside.T * both) @ inside + (outside.T * neither) @ outside - split - split.T
    np.fill_diagonal(pairs, 0)
    return pairs
