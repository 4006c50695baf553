"""The reviews as the study's networks read them: one number a word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...data import Example
from ...errors import WordshapError
from ...models.networks.rationale import ABSENT, ABSENT_ID, UNKNOWN, UNKNOWN_ID
from ..protocol import Protocol

_VOCABULARY = 5_000  # with rarer words, the networks learn their training reviews by heart


class Split(NamedTuple):
    ids: np.ndarray
    """Reviews x the longest input size, padded with the absent word."""
    labels: np.ndarray


@dataclass(frozen=True)
class Corpus:
    """What training needs. It holds nothing of the test reviews."""

    words: tuple[str, ...]
    labels: tuple[str, ...]
    train: Split
    validation: Split


class TestReview(NamedTuple):
    example: Example
    ids: np.ndarray
    sampled: bool


def prepare(examples: Sequence[Example], protocol: Protocol) -> tuple[Corpus, list[TestReview]]:
    train, validation, test = (
        [each for each in examples if each.split == name and each.label]
        for name in ("train", "val", "test")
    )
    labels = tuple(sorted({str(each.label) for each in [*train, *validation, *test]}))
    if not (train and validation and any(each.rationale for each in test) and len(labels) == 2):
        raise WordshapError(
            "The study needs two classes, train, val and test splits, and test rationales, as"
            " ERASER Movies has."
        )
    longest = max(max(search.input_size) for search in protocol.searches.values())
    counts = Counter(word.lower() for each in train for word in each.words)
    common = counts.most_common(_VOCABULARY)
    words = (ABSENT, UNKNOWN, *(word for word, count in common if count > 1))
    numbers = {word: number for number, word in enumerate(words)}

    def ids(example: Example) -> np.ndarray:
        read = example.words[:longest]
        return np.array([numbers.get(word.lower(), UNKNOWN_ID) for word in read], dtype=np.int16)

    def split(members: list[Example]) -> Split:
        table = np.full((len(members), longest), ABSENT_ID, dtype=np.int16)
        for row, numbered in zip(table, map(ids, members), strict=True):
            row[: len(numbered)] = numbered
        return Split(table, np.array([labels.index(str(each.label)) for each in members]))

    lots = np.random.default_rng(protocol.seed).permutation(len(test))
    reviews = [
        TestReview(example, ids(example), bool(lot < protocol.sample))
        for example, lot in zip(test, lots, strict=True)
        if lot < (protocol.reviews or len(test))
    ]
    return Corpus(words, labels, split(train), split(validation)), reviews
