"""Drawing and comparing coalitions: rows of a boolean matrix, with one column per player."""

import math
from itertools import combinations

import numpy as np
from scipy.special import comb

from .exact import all_coalitions


def of_sizes(rng: np.random.Generator, sizes: np.ndarray, players: int) -> np.ndarray:
    """One uniformly random coalition of each of the given sizes."""
    return rng.permuted(np.arange(players) < sizes[:, None], axis=1)


def of_any_size(rng: np.random.Generator, count: int, players: int) -> np.ndarray:
    """Coalitions of every size equally often, apart from the empty and the full one."""
    return of_sizes(rng, rng.integers(1, players, count), players)


def stratified(rng: np.random.Generator, count: int, players: int) -> np.ndarray:
    """About ``count`` distinct coalitions, equally many of each size that has enough."""
    if 2**players <= 2 * count:
        return all_coalitions(players)
    per_size = math.ceil(count / (players + 1))
    scarce = comb(players, np.arange(players + 1)) <= 2 * per_size
    sizes = np.flatnonzero(scarce).tolist()
    listed = [each for size in sizes for each in combinations(range(players), size)]
    complete = np.zeros((len(listed), players), dtype=bool)
    for row, members in zip(complete, listed, strict=True):
        row[list(members)] = True
    drawn = of_sizes(rng, np.repeat(np.flatnonzero(~scarce), per_size), players)
    return np.vstack([complete, drawn[unseen(drawn, complete)]])


def unseen(coalitions: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The row numbers of the coalitions that are neither ``known`` nor repeats, in order."""
    packed = np.ascontiguousarray(np.packbits(np.vstack([known, coalitions]), axis=1))
    _, first = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True)
    return np.sort(first[first >= len(known)]) - len(known)


def signs(coalitions: np.ndarray) -> np.ndarray:
    """+1 for a present player and -1 for an absent one."""
    return coalitions * 2.0 - 1.0
