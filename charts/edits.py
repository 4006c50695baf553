"""Two versions of a text, aligned on one row of words."""

from itertools import pairwise

import numpy as np

from ..data import Document, Span
from ..evaluation.what_if import aligned
from ..explainers import Explanation
from .panels import PASSAGE_WORDS, Panel, WordChart

_CONTEXT_WORDS = 8


def before_and_after(before: Explanation, after: Explanation) -> WordChart:
    """The words of both versions: those that went are struck, and those that came are marked.

    Its passages are the stretches around each edit, or the whole of a short text.
    """
    old, new = np.array(aligned(before.words, after.words)).T
    words = [before.words[i] if j < 0 else after.words[j] for i, j in zip(old, new, strict=True)]
    starts = np.cumsum([0] + [len(word) + 1 for word in words]).tolist()
    spans = tuple((start, stop - 1) for start, stop in pairwise(starts))
    whole = (0, len(words))
    return WordChart(
        Document(" ".join(words), spans, (whole,)),
        units=list(pairwise(range(len(words) + 1))),
        passages=_around((old < 0) | (new < 0)) if len(words) > PASSAGE_WORDS else [whole],
        panels=[_panel("before", before, old), _panel("after", after, new)],
        unread=[False] * len(words),
        marks={"Added": (old < 0).tolist()} if (old < 0).any() else {},
        struck=frozenset(np.flatnonzero(new < 0).tolist()),
    )


def _panel(name: str, explanation: Explanation, places: np.ndarray) -> Panel:
    """A place of -1, which a version lacks, takes the zero that is appended."""
    errors = None if explanation.errors is None else np.append(explanation.errors, 0)[places]
    return Panel(name, np.append(explanation.values, 0)[places], errors)


def _around(edited: np.ndarray) -> list[Span]:
    near = np.convolve(edited, np.ones(2 * _CONTEXT_WORDS + 1), "same") > 0
    edges = np.flatnonzero(np.diff(near, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
