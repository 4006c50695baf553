"""Scores a model and its explanations on examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..data import Document, Example, match_label
from ..explainers import Explanation, explain
from ..models import Model
from ..models.card import Card
from ..progress import Progress, silent
from .comparison import known_label
from .plausibility import agreement, at_random, f1, runs
from .what_if import unit_of_words


def word_scores(explanation: Explanation, example: Document) -> np.ndarray:
    """A value for each of the example's words that was read. A larger unit shares its own out."""
    units = unit_of_words(explanation, example)
    return (explanation.values / np.bincount(units))[units[units < explanation.words_read]]


def ranking(explanation: Explanation, example: Document) -> np.ndarray:
    """``word_scores``, turned around where a model with one label predicts its opposite."""
    scores = word_scores(explanation, example)
    return scores if ranked_toward(explanation) == explanation.target else -scores


def ranked_toward(explanation: Explanation) -> str:
    """The class that ``ranking`` is for."""
    is_opposite = explanation.predicted not in (None, *explanation.labels)
    return str(explanation.predicted) if is_opposite else explanation.target


def scored_words(explanation: Explanation, example: Example) -> slice:
    """The words whose values are compared with the rationale.

    They are those that the model read, without an ERASER query or a part that was held fixed.
    """
    first, stop = example.annotated_words.start, example.annotated_words.stop
    second_part = example.parts.count(0)
    if explanation.fixed == 0:
        first = max(first, second_part)
    elif explanation.fixed == 1:
        stop = min(stop, second_part)
    return slice(first, min(stop, len(word_scores(explanation, example))))


def rationale_scores(
    explanation: Explanation, example: Example, mask: Sequence[bool] | None = None
) -> dict[str, float]:
    """Agreement with the rationale among ``scored_words``; empty if none of it lies there.

    Words are ranked by ``ranking``. ``mask`` is the generator's, if there is one.
    """
    words = scored_words(explanation, example)
    scores = ranking(explanation, example)[words]
    rationale = np.array(example.rationale or (), dtype=bool)[words]
    if not rationale.any():
        return {}
    starts = [
        first - words.start for first, _ in example.sentences if words.start <= first < words.stop
    ]
    by_sentence = np.repeat(np.add.reduceat(scores, starts), np.diff([*starts, len(scores)]))
    results = agreement(scores, rationale, by_sentence)
    if mask is not None:
        kept = np.array(mask[words], dtype=float)
        results["mask_f1"], results["mask_f1_chance"] = (
            f1(selected, rationale) for selected in (kept, at_random(kept))
        )
    return results


def charted_scores(explanation: Explanation) -> dict[str, float]:
    """``rationale_scores`` of the values as they are charted and exported: toward the target.

    A model with one label is charted for that label, even where it predicts the opposite.
    """
    if explanation.example is None or not explanation.example.rationale:
        return {}
    toward_target = replace(explanation, predicted=explanation.target)
    return rationale_scores(toward_target, explanation.example, explanation.kept_words)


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
    if not model.head.classes:  # a regression's labels are numbers
        return []
    labels = {example.label for example in examples if example.label}
    return sorted(label for label in labels if not match_label(label, model.head.classes))


def caveats(model: Model, example: Example) -> list[str]:
    """What must be said wherever this model's agreement with this kind of rationale is shown."""
    return card_caveats(model.name, model.card, example)


def card_caveats(name: str, card: Card | None, example: Example) -> list[str]:
    """``caveats`` for a model that is not loaded."""
    notes = []
    if card and card.learned_from_rationales:
        notes.append(
            f"{name} learned from the human rationales of its training texts, which favours"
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
    """One row per example, with the model's prediction."""
    scores = model.predict_scores(examples, progress)
    predicted = [model.head.predicted(row) for row in scores]
    return prediction_table(model, examples, predicted, model.head.outputs(scores))


def prediction_table(
    model: Model, examples: Sequence[Example], predicted: Sequence[str | None], outputs: np.ndarray
) -> pd.DataFrame:
    """``predicted`` is missing at even odds, and the text then counts as wrong.

    ``correct`` is missing where the label is none of the model's classes. A model without
    probabilities has no ``confidence``, and gives its highest ``score``.
    """
    labels = [match_label(example.label, model.head.classes) for example in examples]
    correct = [
        None if label is None else label == guess
        for label, guess in zip(labels, predicted, strict=True)
    ]
    best = outputs.max(axis=1)
    if not model.head.has_probabilities:
        confidence = np.full(len(best), np.nan)
    elif len(model.labels) == 1:
        confidence = np.maximum(best, 1 - best)
    else:
        confidence = best
    table = pd.DataFrame(
        {
            "id": [example.id for example in examples],
            "label": [example.label for example in examples],
            "predicted": predicted,
            "confidence": confidence,
            "correct": pd.array(correct, dtype="boolean"),
        }
    )
    return table if model.head.has_probabilities else table.assign(score=best)


def scored_explanation(example: Example, model: Model, **options: Any) -> Explanation:
    """The explanation that is compared with an example's rationale.

    It is of the predicted class. At even odds there is none, so it is of the example's label.
    An ERASER query is held fixed, since no rationale marks it.
    """
    if options.get("fixed") is None and example.annotated_words.start:
        options["fixed"] = 0
    explanation = explain(example, model, **options)
    label = known_label(model, example.label)
    if explanation.predicted is None and label not in (None, explanation.target):
        options["target"] = label
        return explain(example, model, **options)
    return explanation
