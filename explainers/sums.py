"""The standard errors of sums over ranges of words, such as sentences and phrases."""

from collections.abc import Sequence

import numpy as np

from ..data import Span


def errors_of_sums(
    errors: np.ndarray, ranges: Sequence[Span], segments: Sequence[Span], total_errors: np.ndarray
) -> np.ndarray:
    """The standard error of each range's sum. The ranges and the segments each cover the words.

    Words' errors are nearly independent, except that a segment's values must add up to its total.
    So they cancel as a range comes to fill its segment, until only ``total_errors`` is left.
    """
    range_starts, segment_starts = ([first for first, _ in each] for each in (ranges, segments))
    pieces = np.union1d(range_starts, segment_starts)
    segment = np.searchsorted(segment_starts, pieces, side="right") - 1
    own = np.add.reduceat(errors**2, pieces)
    share = own / np.bincount(segment, own)[segment].clip(min=np.finfo(float).tiny)
    # A single word's error already allows for the total.
    sizes = np.diff([*segment_starts, len(errors)])[segment]
    variances = own * (1 - share) * sizes / np.maximum(sizes - 1, 1)
    variances += (share * total_errors[segment]) ** 2
    return np.sqrt(np.add.reduceat(variances, np.searchsorted(pieces, range_starts)))
