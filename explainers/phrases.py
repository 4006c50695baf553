"""Cuts a text into phrases: runs of words whose values are alike, or that act together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..data import Span, clause_ranges

# Values are measured in units of the text's typical one. These were chosen on validation reviews.
_CUT_COST, _CLAUSE_CUT_COST, _PUNCTUATION_CUT_COST = 1.0, 0.0, 10.0
_SPREAD_COST = 0.35  # times the sum of squares of a phrase's values about their mean
_LENGTH_COST = 0.02  # times the square of its number of words
_MOST_WORDS = 16


def phrase_ranges(
    words: Sequence[str], stretches: Sequence[Span], values: np.ndarray, bonds: np.ndarray
) -> list[Span]:
    """The cheapest way to cut each of the ``stretches``, such as sentences, into phrases.

    A phrase costs more the more its words' values differ, since its one value hides that. A cut
    costs little between clauses, and much before punctuation or between words that interact.

    Args:
        words: The text's words.
        stretches: Ranges that cover the words. No phrase reaches across one's end.
        values: Each word's value.
        bonds: For each word, how strongly the words before it interact with those from it on.
    """
    typical = float(np.sqrt(np.mean(values**2))) or 1.0
    cut_costs = np.full(len(words), _CUT_COST)
    cut_costs[[first for first, _ in clause_ranges(words, stretches)]] = _CLAUSE_CUT_COST
    cut_costs[[not any(map(str.isalnum, word)) for word in words]] = _PUNCTUATION_CUT_COST
    cut_costs += bonds / typical
    starts = [
        first + start
        for first, stop in stretches
        for start in _cheapest_starts(values[first:stop] / typical, cut_costs[first:stop].tolist())
    ]
    return list(pairwise([*starts, len(words)]))


def _cheapest_starts(values: np.ndarray, cut_costs: list[float]) -> list[int]:
    """By dynamic programming (Jackson et al. 2005). A cut's cost stands at the word after it."""
    sums, squares = (np.append(0, np.cumsum(each)).tolist() for each in (values, values**2))

    def cost(start: int, stop: int) -> float:
        length = stop - start
        spread = squares[stop] - squares[start] - (sums[stop] - sums[start]) ** 2 / length
        return float(cut_costs[start] + _SPREAD_COST * spread + _LENGTH_COST * length**2)

    # For each number of words, the least that they can cost, and where their last phrase starts.
    best = [(0.0, 0)]
    for stop in range(1, len(values) + 1):
        starts = range(max(stop - _MOST_WORDS, 0), stop)
        best.append(min((best[start][0] + cost(start, stop), start) for start in starts))
    found = [best[-1][1]]
    while found[-1]:
        found.append(best[found[-1]][1])
    return found[::-1]
