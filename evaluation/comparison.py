"""Two explanations of one text, side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data import Document, Example
from ..explainers import Explanation, explain
from ..models import Classifier
from ..progress import Progress, silent


def shared_target(document: Document, models: Sequence[Classifier]) -> str | None:
    """One class for all: an example's true label, else the first model's prediction.

    None if the models do not all have that class.
    """
    label = document.label if isinstance(document, Example) else None
    if label is None or not all(has_label(model, label) for model in models):
        label = models[0].labels[int(models[0].predict([document]).argmax())]
    return label if all(has_label(model, label) for model in models) else None


def has_label(model: Classifier, label: str) -> bool:
    return label.casefold() in (known.casefold() for known in model.labels)


def kendall_tau(first: Explanation, second: Explanation) -> float:
    """Tau-b over the words that both models read; NaN if either ranks them all alike."""
    from scipy.stats import kendalltau

    count = min(first.words_read, second.words_read)
    a, b = first.values[:count], second.values[:count]
    return float(kendalltau(a, b).statistic) if np.ptp(a) and np.ptp(b) else float("nan")


def pair_agreement(
    models: Sequence[Classifier],
    examples: Sequence[Example],
    progress: Progress = silent,
    **options: Any,
) -> list[float]:
    """Kendall's tau between two models' explanations of each example."""
    taus = []
    for done, example in enumerate(examples):
        progress(done / len(examples), f"Comparing {done + 1:,} of {len(examples):,} texts")
        target = shared_target(example, models)
        taus.append(kendall_tau(*(explain(example, m, target=target, **options) for m in models)))
    return taus
