"""Cuts a text into phrases: runs of words that pull in one direction, or that act together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..data import Span, clause_ranges

# Prices are in units of the text's typical word value. They were chosen on validation reviews.
_CUT, _CLAUSE_CUT = 1.0, -0.5
_BOND = 1.0  # for parting words, times the size of their interaction
_LENGTH = 0.03  # times the square of a phrase's words
_MOST_WORDS = 16


def phrase_ranges(
    words: Sequence[str], stretches: Sequence[Span], values: np.ndarray, bonds: np.ndarray
) -> list[Span]:
    """The cheapest way to cut each of the ``stretches``, such as sentences, into phrases.

    A phrase costs what its words cancel of each other, since its one value hides that. A cut costs
    little between clauses, and much between words that interact.

    Args:
        words: The text's words.
        stretches: Ranges that cover the words. No phrase reaches across one's end.
        values: Each word's value.
        bonds: For each word, how strongly the words before it interact with those from it on.
    """
    typical = float(np.sqrt(np.mean(values**2))) or 1.0
    prices = np.full(len(words), _CUT)
    prices[[first for first, _ in clause_ranges(words, stretches)]] = _CLAUSE_CUT
    prices[[not any(map(str.isalnum, word)) for word in words]] = _PUNCTUATION_CUT
    prices += _BOND * bonds / typical
    starts = [
        first + start
        for first, stop in stretches
        for start in _cheapest_starts(values[first:stop] / typical, prices[first:stop])
    ]
    return list(pairwise([*starts, len(words)]))


_PUNCTUATION_CUT = 10.0


def _cheapest_starts(values: np.ndarray, prices: np.ndarray) -> list[int]:
    """By dynamic programming. ``prices`` holds the price of a cut before each word."""
    sums, sizes = (np.append(0, np.cumsum(each)).tolist() for each in (values, np.abs(values)))
    cuts = prices.tolist()
    costs, last_start = [0.0], [0]
    for stop in range(1, len(values) + 1):
        cost, start = min(
            (
                costs[start]
                + cuts[start]
                + (sizes[stop] - sizes[start] - abs(sums[stop] - sums[start]))
                + _LENGTH * (stop - start) ** 2,
                start,
            )
            for start in range(max(stop - _MOST_WORDS, 0), stop)
        )
        costs.append(cost)
        last_start.append(start)
    starts = [last_start[-1]]
    while starts[-1]:
        starts.append(last_start[starts[-1]])
    return starts[::-1]
