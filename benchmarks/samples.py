"""The texts of the benchmarks. None of them was used for tuning."""

from functools import cache
from pathlib import Path

import numpy as np

from ..data import Document, Example, as_document, load_dataset

TEXTS = Path(__file__).with_name("texts")
_ENDINGS = ((20, 100), (130, 120), (70, 200), (180, 380))  # a test review's place, and words


def sentences(count: int) -> list[Document]:
    """Evenly spread from 10 words to 40."""
    lines = _lines("sentences.txt")
    return [lines[place] for place in np.linspace(0, len(lines) - 1, count).round().astype(int)]


def short_sentences() -> list[Document]:
    """Of 13 words, which can be enumerated. Half of them end without punctuation."""
    return _lines("thirteen_words.txt")


def long_sentences() -> list[Document]:
    """Of 19 to 39 words."""
    return _lines("sentences.txt")[7::5]


def passages(source: str) -> list[Document]:
    """The last sentences of four test reviews, of 89 to 392 words."""
    found = []
    for place, words in _ENDINGS:
        review = _test_reviews(source)[place]
        starts = np.array([first for first, _ in review.sentences])
        first = starts[np.abs(len(review.spans) - starts - words).argmin()]
        found.append(as_document(review.text[review.spans[first][0] :].strip()))
    return found


def reviews(source: str, count: int) -> list[Example]:
    """Test reviews at evenly spread quantiles of length."""
    ranked = sorted(_test_reviews(source), key=lambda review: len(review.spans))
    return [ranked[len(ranked) * (index + 1) // (count + 1)] for index in range(count)]


@cache
def _test_reviews(source: str) -> list[Example]:
    return list(load_dataset(source, "test"))


def _lines(name: str) -> list[Document]:
    return list(map(as_document, (TEXTS / name).read_text(encoding="utf-8").splitlines()))
