"""ERASER's results format (DeYoung et al. 2020), and the figures that its scorer gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data import Example, Span
from ..explainers import explain
from ..models import Model
from ..progress import Progress, silent, tracked
from .plausibility import KEPT_SHARE, average_precision, best_first, f1, runs
from .scoring import word_scores

AOPC_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)
_KINDS = ("comprehensiveness", "sufficiency")
_HIT = 0.5
Result = dict[str, Any]


def eraser_results(
    model: Model, examples: Sequence[Example], progress: Progress = silent, **options: Any
) -> list[Result]:
    """A line of the results file for each example."""
    written = {str(e.label).casefold(): e.written_label or e.label for e in examples}
    classes = [str(written.get(label.casefold(), label)) for label in model.labels]
    results = []
    for example in tracked(examples, progress, "Erasing words from"):
        scores = word_scores(explain(example, model, **options), example)
        results.append(eraser_result(model, example, scores, classes))
    return results


def eraser_result(
    model: Model, example: Example, scores: np.ndarray, classes: Sequence[str]
) -> Result:
    """One line of the results file, from a score for each word read."""
    ranks = best_first(scores).argsort()  # the format needs whole words
    shares = (KEPT_SHARE, *AOPC_SHARES)
    top = np.array([ranks < max(round(share * len(scores)), 1) for share in shares])
    unread = len(example.spans) - len(scores)
    present = np.pad(np.vstack([ranks >= 0, ~top, top]), [(0, 0), (0, unread)])
    present[: 1 + len(top), len(scores) :] = True
    shortened = [example.keeping(flags) for flags in present]  # ERASER deletes words
    whole, *erased = (
        dict(zip(classes, row, strict=True)) for row in model.predict(shortened).tolist()
    )
    faithfulness = [
        {
            f"{kind}_classification_scores": chances
            for kind, chances in zip(_KINDS, pair, strict=True)
        }
        for pair in zip(erased[: len(shares)], erased[len(shares) :], strict=True)
    ]
    rationale = {
        "docid": example.annotated_parts[-1].docid,
        "hard_rationale_predictions": [{"start_token": a, "end_token": b} for a, b in runs(top[0])],
        "soft_rationale_predictions": np.pad(
            scores, (0, len(example.spans) - len(scores))
        ).tolist(),
    }
    return {
        "annotation_id": example.id,
        "rationales": [rationale],
        "classification": max(whole, key=whole.__getitem__),
        "classification_scores": whole,
        **faithfulness[0],
        "thresholded_scores": [
            {"threshold": share, **scored}
            for share, scored in zip(AOPC_SHARES, faithfulness[1:], strict=True)
        ],
    }


def eraser_scores(results: Sequence[Result], examples: Sequence[Example]) -> dict[str, float]:
    """Macro averages. As in the official scorer, a text without a rationale counts in most."""
    from sklearn.metrics import auc, precision_recall_curve

    token_f1s, areas, precisions, span_precisions, span_recalls = [], [], [], [], []
    for result, example in zip(results, examples, strict=True):
        (rationale,) = result["rationales"]
        soft = np.array(rationale["soft_rationale_predictions"])
        truth = np.array(example.rationale or [False] * len(soft))
        spans = [
            (s["start_token"], s["end_token"]) for s in rationale["hard_rationale_predictions"]
        ]
        chosen = np.zeros(len(soft))
        chosen[[word for span in spans for word in range(*span)]] = 1
        token_f1s.append(f1(chosen, truth))
        # With nothing to find, scikit-learn's curve encloses an area of one half.
        areas.append(auc(*precision_recall_curve(truth, soft)[1::-1]) if truth.any() else 0.5)
        if truth.any() and not truth.all():
            precisions.append(average_precision(soft, truth))
        gold = example.annotated_parts[-1].evidences or runs(truth)
        hits = sum(any(_overlap(span, other) >= _HIT for other in gold) for span in spans)
        span_precisions.append(hits / len(spans))
        span_recalls += [hits / len(gold)] if gold else []

    scores = {}
    if precisions:
        precision, recall = np.mean(span_precisions), np.mean(span_recalls)
        scores = {
            "token_f1": np.mean(token_f1s),
            "iou_f1": 2 * precision * recall / (precision + recall or 1),
            "auprc": np.mean(areas),
            "average_precision": np.mean(precisions),
        }
    for kind in _KINDS:
        scores[kind] = np.mean([_drop(result, result, kind) for result in results])
        drops = [
            _drop(result, at, kind) for result in results for at in result["thresholded_scores"]
        ]
        scores[f"{kind}_aopc"] = np.mean(drops)
    return {name: float(value) for name, value in scores.items()}


def _overlap(first: Span, second: Span) -> float:
    shared = max(min(first[1], second[1]) - max(first[0], second[0]), 0)
    return shared / (first[1] - first[0] + second[1] - second[0] - shared)


def _drop(result: Result, erased: Result, kind: str) -> float:
    label = result["classification"]
    return float(
        result["classification_scores"][label] - erased[f"{kind}_classification_scores"][label]
    )
