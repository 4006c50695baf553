"""What a survey keeps of each explanation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data import Example
from ..explainers import Explanation
from ..explainers.assembly import DELETED_NOTE
from .plausibility import average_precision, chance_average_precision
from .scoring import scored_words, word_scores
from .what_if import top_words

_SHOWN_WORDS = 3


@dataclass(frozen=True, eq=False)
class Finding:
    example: Example
    target: str
    """What the values speak for: the predicted class, if there is one."""
    predicted: str | None
    values: np.ndarray
    """One for each word that the model read."""
    outputs: np.ndarray
    """The probability of each label, or its score if the model has no probabilities."""
    base_value: float
    relative_error: float | None
    notes: tuple[str, ...]
    scored_words: slice
    """The words whose values are compared with the rationale."""
    kept: tuple[bool, ...] | None
    """For a rationale network, whether its generator keeps each word."""
    removal: str
    """The rule that was used, which is "delete" if the model could not mask."""

    @classmethod
    def of(cls, example: Example, e: Explanation) -> "Finding":
        target, values, base_value = e.target, word_scores(e, example), e.base_value
        if e.predicted not in (None, target):  # a model with one label says that it does not hold
            target, values = str(e.predicted), -values
            base_value = 1 - base_value if e.scale == "probability" else -base_value
        return cls(
            example,
            target,
            e.predicted,
            values,
            e.outputs,
            base_value,
            e.relative_error,
            e.notes,
            scored_words(e, example),
            e.kept_words,
            e.removal,
        )

    def word_columns(self) -> dict[str, Any]:
        """The columns of a table with one row for each word. Unread words have the value zero."""
        example, places = self.example, np.arange(len(self.example.spans))
        columns = {
            "word": example.words,
            "start": [start for start, _ in example.spans],
            "end": [end for _, end in example.spans],
            "value": np.pad(self.values, (0, len(places) - len(self.values))),
            "target": [self.target] * len(places),
            "unread": places >= len(self.values),
        }
        if self.kept is not None:
            columns["kept"] = self.kept
        columns["rationale"] = example.rationale or (None,) * len(places)
        return columns | {"scored": np.isin(places, places[self.scored_words])}

    def described(self) -> dict[str, Any]:
        """Its strongest words, its agreement with any rationale, and its caveats."""
        example, values = self.example, self.values
        strongest = sorted(top_words(values, _SHOWN_WORDS), key=lambda place: -values[place])
        rationale = np.array(example.rationale or (), dtype=bool)[self.scored_words]
        scores = values[self.scored_words]
        precision = chance = np.nan
        if rationale.any() and not rationale.all() and np.ptp(scores):  # else there is no ranking
            precision = average_precision(scores, rationale)
            chance = chance_average_precision(rationale)
        return {
            "strongest_words": " · ".join(example.words[place] for place in strongest),
            "average_precision": precision,
            "average_precision_chance": chance,
            "text": example.text,
            "unread_words": len(example.spans) - len(values),
            "relative_error": np.nan if self.relative_error is None else self.relative_error,
            "notes": " ".join(self.notes),
        }


def counted_notes(notes_by_id: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    """Each kind of note once, with how many texts have it and one of them as an example."""
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for id, notes in notes_by_id:
        for note in notes:
            if note != DELETED_NOTE:  # that is how the model is explained, and no caveat of a text
                kinds[re.sub(r"[\d,.]+|“.*”", "", note)].append((id, note))
    return [
        f"For {len(cases):,} of {len(notes_by_id):,} texts, such as {cases[0][0]}: {cases[0][1]}"
        for cases in kinds.values()
    ]
