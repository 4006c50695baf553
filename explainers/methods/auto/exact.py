"""Shapley values and interactions by enumeration."""

import numpy as np
from scipy.special import comb


def all_coalitions(players: int) -> np.ndarray:
    """Row ``k`` is the coalition whose members are the set bits of ``k``."""
    return (np.arange(2**players)[:, None] >> np.arange(players) & 1).astype(bool)


def shapley_weights(players: int) -> np.ndarray:
    """By size, the chance that exactly a given coalition precedes a player outside it."""
    return 1 / (players * comb(players - 1, np.arange(players)))


def shapley(coalitions: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """From the worth of every coalition, in any order. ``worth`` may have several columns."""
    weights = np.append(shapley_weights(coalitions.shape[1]), 0)
    sizes = coalitions.sum(axis=1, keepdims=True)
    return np.where(coalitions, weights[sizes - 1], -weights[sizes]).T @ worth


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
