"""How good a trained model is, beside two baselines. A tie counts as a wrong answer."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from ...data import Example, label_key
from ..heads import Head
from ..model import Model

_CALIBRATION_BINS = 10
_TFIDF_FEATURES = 200_000


def correct_answers(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each text, whether its label is predicted. At even odds nothing is."""
    head = Head([str(index) for index in range(logits.shape[1])])
    return np.array(
        [head.predicted(row) == str(label) for row, label in zip(logits, labels, strict=True)]
    )


def log_losses(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return -special.log_softmax(logits, axis=1)[np.arange(len(labels)), labels]


def least_log_loss(logits: np.ndarray, labels: np.ndarray) -> float:
    """The log loss at the best temperature, which is steadier than accuracy on a few texts."""
    best = optimize.minimize_scalar(
        lambda change: log_losses(logits * np.exp(change), labels).mean(), bounds=(-5, 5)
    )
    return float(best.fun)


def label_indices(model: Model, examples: Sequence[Example]) -> np.ndarray:
    return np.array([model.label_index(str(example.label)) for example in examples])


def split_scores(model: Model, examples: Sequence[Example]) -> dict[str, Any]:
    """What a model's card says of one split."""
    logits = model.predict_scores(examples)
    right = correct_answers(logits, label_indices(model, examples))
    confidence = model.head.outputs(logits).max(axis=1)
    bins = np.minimum((confidence * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    interval = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    scores = {
        "accuracy": right.mean(),
        "accuracy_interval": [interval.low, interval.high],
        "calibration_error": np.abs(np.bincount(bins, right - confidence)).sum() / len(right),
        **_mask_shape(model, examples),
    }
    rounded = {name: np.round(score, 4).tolist() for name, score in scores.items()}
    return {"texts": len(right), **rounded}


def _mask_shape(model: Model, examples: Sequence[Example]) -> dict[str, float]:
    """The share of read words that the generator keeps, and the mean length of a kept phrase."""
    if model.rationale(examples[0]) is None:
        return {}
    masks = [
        np.array(model.rationale(example), dtype=int)[: model.encode(example).words_read]
        for example in examples
    ]
    phrases = sum(np.sum(np.diff(mask, prepend=0) == 1) for mask in masks)
    kept = np.concatenate(masks)
    return {"kept_share": kept.mean(), "phrase_words": kept.sum() / max(phrases, 1)}


def baseline_scores(splits: Mapping[str, Sequence[Example]]) -> dict[str, dict[str, float]]:
    """For each held-out split, the accuracy of two simple models of the training split.

    One always answers the commonest class. The other is a linear support vector machine on the
    TF-IDF weights of words and word pairs (Wang and Manning 2012).
    """
    from sklearn.dummy import DummyClassifier
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    def terms(example: Example) -> list[str]:
        words = [word.casefold() for word in example.words]
        return words + [f"{first} {second}" for first, second in pairwise(words)]

    labels = {name: [label_key(str(each.label)) for each in own] for name, own in splits.items()}
    vectorizer = TfidfVectorizer(analyzer=terms, sublinear_tf=True, max_features=_TFIDF_FEATURES)
    features = vectorizer.fit_transform(splits["train"])
    baselines = {
        "majority_accuracy": DummyClassifier(),
        "tfidf_accuracy": LinearSVC(random_state=0),
    }
    for baseline in baselines.values():
        baseline.fit(features, labels["train"])
    scores = {}
    for split in splits.keys() - {"train"}:
        features = vectorizer.transform(splits[split])
        scores[split] = {
            name: round(float(baseline.score(features, labels[split])), 4)
            for name, baseline in baselines.items()
        }
    return scores
