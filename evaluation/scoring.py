"""Scores a model and its explanations on examples."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data import Document, Example
from ..errors import WordshapError
from ..explainers import Explanation, explain
from ..models import Model, as_model
from ..progress import Progress, silent, tracked
from .comparison import known_label
from .counterfactuals import unit_of_words
from .plausibility import agreement, at_random, f1, runs


def word_scores(explanation: Explanation, example: Document) -> np.ndarray:
    """A value for each of the example's words that was read. A larger unit shares its own out."""
    units = unit_of_words(explanation, example)
    return (explanation.values / np.bincount(units))[units[units < explanation.words_read]]


def rationale_scores(
    explanation: Explanation, example: Example, mask: Sequence[bool] | None = None
) -> dict[str, float]:
    """Agreement with the rationale among the words read; empty if none of it lies there.

    ``explanation`` is of the model's own prediction. ``mask`` is its generator's, if it has one.
    """
    scores = word_scores(explanation, example)
    rationale = np.array(example.rationale or (), dtype=bool)[: len(scores)]
    if not rationale.any():
        return {}
    starts = [first for first, _ in example.sentences if first < len(scores)]
    by_sentence = np.repeat(np.add.reduceat(scores, starts), np.diff([*starts, len(scores)]))
    results = agreement(scores, rationale, by_sentence)
    if mask is not None:
        kept = np.array(mask[: len(scores)], dtype=float)
        results["mask_f1"], results["mask_f1_chance"] = (
            f1(selected, rationale) for selected in (kept, at_random(kept))
        )
    return results


def missed_evidence(explanation: Explanation, example: Example) -> tuple[list[str], int]:
    """The rationale's passages whose values add to zero or less, and how many passages it has."""
    scores, passages = (
        word_scores(explanation, example),
        runs(np.array(example.rationale or (), dtype=bool)),
    )
    missed = [example.passage(*part) for part in passages if scores[slice(*part)].sum() <= 0]
    return missed, len(passages)


def unknown_labels(model: Model, examples: Iterable[Example]) -> list[str]:
    """The examples' labels that are none of the model's classes, in any letter case."""
    labels = {example.label for example in examples if example.label}
    return sorted(label for label in labels if not known_label(model, label))


def caveats(model: Model, example: Example) -> list[str]:
    """What must be said wherever this model's agreement with this kind of rationale is shown."""
    notes = []
    if model.card and model.card.learned_from_rationales:
        notes.append(
            f"{model.name} learned from the human rationales of its training texts, which favours"
            " it in these scores."
        )
    if example.model_labelled:
        notes.append(
            "The sample's rationales are model-labelled: these scores only show how scoring works."
        )
    return notes


def predictions(
    model: Model, examples: Sequence[Example], progress: Progress = silent
) -> pd.DataFrame:
    """A row an example. ``correct`` is missing where its label is none of the model's."""
    return prediction_table(model.labels, examples, model.predict(examples, progress))


def prediction_table(
    classes: Sequence[str], examples: Sequence[Example], probabilities: np.ndarray
) -> pd.DataFrame:
    known = {label.casefold() for label in classes}
    predicted = [classes[index] for index in probabilities.argmax(axis=1)]
    labels = [(example.label or "").casefold() for example in examples]
    correct = [
        label == guess.casefold() if label in known else None
        for label, guess in zip(labels, predicted, strict=True)
    ]
    return pd.DataFrame(
        {
            "id": [example.id for example in examples],
            "label": [example.label for example in examples],
            "predicted": predicted,
            "confidence": probabilities.max(axis=1),
            "correct": pd.array(correct, dtype="boolean"),
        }
    )


def evaluate(
    model: Any, examples: Sequence[Example], progress: Progress = silent, **options: Any
) -> pd.DataFrame:
    """A row an example: the prediction, and how far its explanation agrees with the rationale.

    ``options`` are ``explain``'s keywords, but for the target: that is the model's prediction.
    """
    if options.get("target") is not None:
        raise WordshapError("Rationale scores always explain the predicted class: give no target.")
    if not examples:
        raise WordshapError("There are no examples to evaluate.")
    model = as_model(model, progress)
    rows = []
    for example in tracked(examples, progress, "Explaining"):
        row: dict[str, float] = {}
        if example.rationale:
            explanation = explain(example, model, **options)
            row = rationale_scores(explanation, example, model.rationale(example))
        rows.append(row)
    return predictions(model, examples, progress).join(pd.DataFrame(rows))
