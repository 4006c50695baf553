"""Calibrates a model's probabilities, and scores it on a split."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from ...data import Example
from ..card import Calibration
from ..model import Model
from .batching import Item, items

_BINS = 10


def calibrate(model: Model, validation: Sequence[Example]) -> Calibration:
    """Temperature scaling (Guo et al. 2017).

    A sum over segments grows with the text, so there the temperature follows a power of the length.
    Sentences that hold a rationale, with their text's label, pin down its short end.
    """
    groups = [validation]
    if model.encoder.adds_segments and (sentences := evidence_sentences(validation)):
        groups.append(sentences)
    everything = [item for group in groups for item in items(model, group)]
    weights = np.concatenate([np.full(len(group), 1 / len(group)) for group in groups])
    logits, labels = _logits(model, everything)
    lengths = np.log([item.encoding.words_read for item in everything])

    def loss(change: np.ndarray) -> float:
        factors = np.exp(change[0] - change[1] * lengths)
        # The weak prior keeps a small, perfectly separated validation set from running away.
        prior = (change @ change) / (4 * len(everything))
        return float(weights @ _log_losses(logits * factors[:, None], labels) + prior)

    bounds = [(-5, 5), (-1, 1) if model.encoder.adds_segments else (0, 0)]
    change = optimize.minimize(loss, np.zeros(2), bounds=bounds).x
    return Calibration(
        round(model.calibration.scale * float(np.exp(change[0])), 6),
        round(model.calibration.exponent + float(change[1]), 6),
    )


def evidence_sentences(examples: Sequence[Example]) -> list[Example]:
    """Each sentence that holds part of a rationale, labelled as its text is."""
    return [
        _excerpt(example, first, stop)
        for example in examples
        for first, stop in example.sentences
        if example.rationale and any(example.rationale[first:stop])
    ]


def _excerpt(example: Example, first: int, stop: int) -> Example:
    offset = example.spans[first][0]
    spans = tuple((start - offset, end - offset) for start, end in example.spans[first:stop])
    text = example.passage(first, stop)
    return Example(text, spans, ((0, len(spans)),), id=example.id, label=example.label)


def validation_merit(model: Model, validation: Sequence[Item]) -> tuple[float, str]:
    """Minus the log loss at the best temperature: steadier than accuracy on a few hundred texts."""
    logits, labels = _logits(model, validation)
    best = optimize.minimize_scalar(
        lambda change: _log_losses(logits * np.exp(change), labels).mean(), bounds=(-5, 5)
    )
    accuracy = np.mean(logits.argmax(axis=1) == labels)
    return -float(best.fun), f"validation accuracy {accuracy:.3f}, log loss {best.fun:.3f}"


def split_scores(model: Model, examples: Sequence[Example]) -> dict[str, Any]:
    logits, labels = _logits(model, items(model, examples))
    right = logits.argmax(axis=1) == labels
    confidence = model.head.outputs(logits).max(axis=1)
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    interval = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    scores = {
        "accuracy": right.mean(),
        "accuracy_interval": [interval.low, interval.high],
        "calibration_error": np.abs(np.bincount(bins, right - confidence)).sum() / len(right),
        **mask_shape(model, examples),
    }
    return {"texts": len(right)} | {k: np.round(v, 4).tolist() for k, v in scores.items()}


def mask_shape(model: Model, examples: Sequence[Example]) -> dict[str, float]:
    """The share of read words that the generator keeps, and the mean length of a kept phrase."""
    if model.rationale(examples[0]) is None:
        return {}
    masks = [
        np.array(model.rationale(e), dtype=int)[: model.encode(e).words_read] for e in examples
    ]
    phrases = sum(np.sum(np.diff(mask, prepend=0) == 1) for mask in masks)
    kept = np.concatenate(masks)
    return {"kept_share": kept.mean(), "phrase_words": kept.sum() / max(phrases, 1)}


def _logits(model: Model, everything: Sequence[Item]) -> tuple[np.ndarray, np.ndarray]:
    logits = model.text_scores([item.encoding for item in everything])
    return logits, np.array([item.label for item in everything])


def _log_losses(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return -special.log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
