"""Labelled texts from other datasets to learn from, kept clear of held-out texts."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...data import Document, Example, as_document, eraser_form, load_dataset, match_label
from ...errors import WordshapError

SHARED_RUN = 8
"""A text that shares this many words in a row with a held-out text overlaps it."""
_spelling = lru_cache(maxsize=200_000)(eraser_form)


class SpelledText(NamedTuple):
    sentences: list[str]
    """In ERASER's spelling, with a space between any two tokens."""
    label: int


def spelled_sentences(document: Document) -> list[str]:
    forms = list(map(_spelling, document.words))
    return [" ".join(forms[first:stop]) for first, stop in document.sentences]


class HeldOut:
    """The texts on which a model will be measured, and so must not be trained."""

    def __init__(self, documents: Iterable[Document]) -> None:
        texts = [_plain_words(spelled_sentences(document)) for document in documents]
        self._whole_texts = set(texts)
        self._runs = {run for words in texts for run in _runs(words)}

    def overlaps(self, sentences: Sequence[str]) -> bool:
        """Whether these are a held-out text, or share a run of words with one.

        Punctuation is ignored.
        """
        words = _plain_words(sentences)
        return words in self._whole_texts or not self._runs.isdisjoint(_runs(words))

    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self._whole_texts)).encode()).hexdigest()


def _plain_words(sentences: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(str.isalnum, " ".join(sentences).split()))


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(SHARED_RUN)), strict=False)


def load_extra_texts(
    source: str, labels: Sequence[str], held_out: HeldOut
) -> tuple[list[SpelledText], int]:
    """A dataset's training texts, and how many more were left out for overlapping ``held_out``."""
    examples = [each for each in load_dataset(source) if each.split in (None, "train")]
    indices: dict[str | None, int] = {}
    for label in {example.label for example in examples}:
        if label is None or (known := match_label(label, labels)) is None:
            found = "a text without a label" if label is None else f"the label {label!r}"
            raise WordshapError(
                f"The extra data {source} has {found}, but the classes are {', '.join(labels)}."
                " Store it with `wordshap data add --rename OLD=NEW`, and give its name."
            )
        indices[label] = labels.index(known)
    texts = [
        SpelledText(spelled_sentences(_unsplit(each)), indices[each.label]) for each in examples
    ]
    clear = [text for text in texts if not held_out.overlaps(text.sentences)]
    return clear, len(texts) - len(clear)


def _unsplit(example: Example) -> Document:
    """A copy, so that a large dataset is never held split into words. IMDB has HTML line breaks."""
    if example.presplit:
        return example
    return as_document(example.text.replace("<br />", "\n"))
