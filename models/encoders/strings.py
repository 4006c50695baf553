"""The encoder of models that are given the text itself, such as functions."""

from collections.abc import Sequence

import numpy as np

from ...data import Document
from .base import Encoder, Encoding, Row, Segment

_NO_PLACES = np.zeros(0, dtype=int)


class StringSegment(Segment):
    def __init__(self, document: Document) -> None:
        super().__init__(np.arange(len(document.spans)), document.words, _row(document.texts))
        self.document = document


class StringEncoder(Encoder):
    """A row is the text, or a tuple of a pair's two texts."""

    takes_pairs = True

    def encode(self, document: Document) -> Encoding:
        return Encoding([StringSegment(document)], np.ones(1), len(document.spans))

    def encode_keeping(self, document: Document, present: np.ndarray) -> Encoding:
        # Nothing here needs the shorter text's words, so it is not split again.
        segment = Segment(_NO_PLACES, (), _row(document.texts_keeping(present)))
        return Encoding([segment], np.ones(1), int(np.count_nonzero(present)))

    def replaced(self, segment: Segment, words: Sequence[str]) -> Row:
        assert isinstance(segment, StringSegment)
        texts, start = [], 0
        for part in segment.document.part_documents:
            texts.append(_with_words(part, words[start : start + len(part.spans)]))
            start += len(part.spans)
        return _row(texts)


def _row(texts: Sequence[str]) -> Row:
    return texts[0] if len(texts) == 1 else tuple(texts)


def _with_words(document: Document, words: Sequence[str]) -> str:
    """A new word gets a space on each side that has none, so that it joins no neighbour."""
    pieces, at, previous_is_new = [], 0, False
    for word, own, (start, end) in zip(words, document.words, document.spans, strict=True):
        gap, is_new = document.text[at:start], word != own
        if at and not gap and (is_new or previous_is_new):
            gap = " "
        pieces += [gap, word]
        at, previous_is_new = end, is_new
    return "".join(pieces) + document.text[at:]
