"""Calibrates a model's probabilities by temperature scaling (Guo et al. 2017)."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize

from ...data import Example
from ..card import Calibration
from ..model import Model
from .scores import label_indices, log_losses


def calibrate(
    model: Model, validation: Sequence[Example], sentences: Sequence[Example] = ()
) -> Calibration:
    """The temperature with the least log loss on ``validation``.

    A sum over segments grows with the text, so there the temperature follows a power of the length.
    Labelled single ``sentences`` pin down its short end, and count as much as the whole texts.
    """
    adds = model.encoder.adds_segments
    groups = [validation, sentences] if adds and sentences else [validation]
    examples = [example for group in groups for example in group]
    weights = np.concatenate([np.full(len(group), 1 / len(group)) for group in groups])
    encodings = [model.encode(example) for example in examples]
    logits, labels = model.text_scores(encodings), label_indices(model, examples)
    log_lengths = np.log([encoding.words_read for encoding in encodings])

    def loss(change: np.ndarray) -> float:
        factors = np.exp(change[0] - change[1] * log_lengths)
        # The weak prior keeps a small, perfectly separated validation set from running away.
        prior = (change @ change) / (4 * len(examples))
        return float(weights @ log_losses(logits * factors[:, None], labels) + prior)

    bounds = [(-5, 5), (-1, 1) if adds else (0, 0)]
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
