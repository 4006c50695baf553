"""The edits that can be made to a text, and the text that they give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...data import Document
from ...data.document import paired
from ...explainers import Explanation
from ..scoring import word_scores
from .goal import Goal

_SUGGESTIONS = 10


class Edit(NamedTuple):
    place: int
    """The word's position in the original text, counted from 0."""
    word: str
    replacement: str | None
    """None if the word is deleted."""


def candidate_edits(
    document: Document, guide: Explanation, goal: Goal, edit: str, budget: int
) -> list[Edit]:
    """The possible edits, with the words that speak most against the goal first."""
    values = word_scores(guide, document)
    read = np.argsort(values if goal.must_rise else -values, kind="stable").tolist()
    unread = range(len(values), len(document.spans))
    words, parts = document.words, document.parts
    if edit == "delete":
        return [Edit(at, words[at], None) for at in [*read, *unread] if parts[at] != guide.fixed]

    from ...models.infill import load_filler  # PyTorch is slow to import

    places = [at for at in read if parts[at] != guide.fixed and words[at][0].isalnum()]
    # Trying each suggestion once should take about a third of the budget.
    places = places[: max(budget // (3 * _SUGGESTIONS), _SUGGESTIONS)]
    return [
        Edit(at, words[at], suggestion.capitalize() if words[at].istitle() else suggestion)
        for at in places
        for suggestion in load_filler().suggestions(words, at, _SUGGESTIONS)
        if suggestion != words[at].lower()
    ]


def edited(document: Document, edits: Sequence[Edit]) -> Document:
    """The document after some deletions, or after some replacements."""
    if all(edit.replacement is None for edit in edits):
        return document.keeping(present_after(document, edits))
    words = list(document.words)
    for edit in edits:
        words[edit.place] = str(edit.replacement)
    parts = []
    for part in document.part_documents:
        parts.append(_with_words(part, words[: len(part.spans)]))
        words = words[len(part.spans) :]
    return paired(*parts) if document.is_pair else parts[0]


def as_typed(document: Document) -> Document:
    return Document(document.text, pair_start=document.pair_start)


def present_after(document: Document, deletions: Sequence[Edit]) -> np.ndarray:
    present = np.ones(len(document.spans), dtype=bool)
    present[[edit.place for edit in deletions]] = False
    return present


def _with_words(part: Document, words: Sequence[str]) -> Document:
    text, spans, at = "", [], 0
    for word, (start, end) in zip(words, part.spans, strict=True):
        text += part.text[at:start] + word
        spans.append((len(text) - len(word), len(text)))
        at = end
    text += part.text[at:]
    if part.presplit:
        return Document(text, tuple(spans), part.sentences, presplit=True)
    return Document(text)
