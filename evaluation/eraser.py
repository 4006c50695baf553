"""ERASER's results format (DeYoung et al. 2020), and the figures that its scorer gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data import AnnotatedPart, Example, Span, match_label
from ..explainers import Explanation
from ..models import Model
from .faithfulness import AOPC_SHARES, Erasure, answer_names, top_flags
from .plausibility import KEPT_SHARE, average_precision, f1, runs
from .scoring import ranking, scored_words

_MEASURES = ("comprehensiveness", "sufficiency")
_LEAST_OVERLAP = 0.5  # a span is a hit if its intersection over union with an evidence is this
Result = dict[str, Any]


class EraserResults:
    """The lines of a results file, one for each example that is added."""

    def __init__(self, model: Model, examples: Sequence[Example]) -> None:
        self.lines: list[Result] = []
        self._classes = model.head.classes
        self._written = {
            match_label(example.label, self._classes): example.written_label or example.label
            for example in examples
        }
        self._written.pop(None, None)
        self._names = [self._written.get(name, name) for name in answer_names(model)]

    def add(self, example: Example, explanation: Explanation, erasure: Erasure) -> None:
        line = {"annotation_id": example.id, "rationales": _rationales(example, explanation)}
        if self._classes:  # the format has no place for a regression's output
            line |= self._classification(example, erasure)
        self.lines.append(line)

    def notes(self) -> list[str]:
        """What whoever gives the file to ERASER's scorer should know."""
        notes = []
        if undecided := sum("no_prediction" in line for line in self.lines):
            notes.append(
                f"For {undecided:,} texts the model makes no prediction. ERASER's scorer needs a"
                " class, so their lines name one that it counts as wrong."
            )
        predicted = {line["classification"] for line in self.lines if "classification" in line}
        if self._written and (others := sorted(predicted - set(self._written.values()))):
            notes.append(
                f"The model predicts {', '.join(others)}, which no text has as its label. ERASER's"
                " scorer refuses such a class."
            )
        return notes

    def _classification(self, example: Example, erasure: Erasure) -> Result:
        def named(answer: np.ndarray) -> dict[str | None, float]:
            return dict(zip(self._names, answer.tolist(), strict=True))

        def erased(share: float) -> Result:
            return {
                f"{measure}_classification_scores": named(answers[share])
                for measure, answers in erasure.by_measure().items()
            }

        if erasure.answer is None:
            decision = {"classification": self._wrong_class(example), "no_prediction": True}
        else:
            decision = {"classification": self._names[erasure.answer]}
        return {
            **decision,
            "classification_scores": named(erasure.whole),
            **erased(KEPT_SHARE),
            "thresholded_scores": [{"threshold": at, **erased(at)} for at in AOPC_SHARES],
        }

    def _wrong_class(self, example: Example) -> str | None:
        """A class other than the example's label, and one of the dataset's if possible."""
        label = self._written.get(match_label(example.label, self._classes))
        return next(name for name in [*self._written.values(), *self._names] if name != label)


def _rationales(example: Example, explanation: Explanation) -> list[Result]:
    """One for each of the example's documents. A word that was not ranked scores zero."""
    words = scored_words(explanation, example)
    soft, hard = np.zeros(len(example.spans)), np.zeros(len(example.spans), dtype=bool)
    soft[words] = ranking(explanation, example)[words]
    hard[words] = top_flags(soft[words], KEPT_SHARE)
    return [
        {
            "docid": part.docid,
            "hard_rationale_predictions": [
                {"start_token": start, "end_token": stop}
                for start, stop in runs(part.as_tokens(hard[part.words]))
            ],
            "soft_rationale_predictions": part.as_tokens(soft[part.words]).tolist(),
        }
        for part in example.annotated_parts
    ]


def eraser_scores(results: Sequence[Result], examples: Sequence[Example]) -> dict[str, float]:
    """The macro averages that ERASER's scorer gives for these lines."""
    documents = [
        _document_scores(rationale, example, part)
        for result, example in zip(results, examples, strict=True)
        for rationale, part in zip(result["rationales"], example.annotated_parts, strict=True)
    ]

    def mean(name: str) -> float:
        return float(np.mean([each[name] for each in documents if name in each] or [0]))

    scores = {}
    if any("average_precision" in each for each in documents):
        precision, recall = mean("span_precision"), mean("span_recall")
        scores = {
            "token_f1": mean("token_f1"),
            "iou_f1": 2 * precision * recall / (precision + recall or 1),
            "auprc": mean("auprc"),
            "average_precision": mean("average_precision"),
        }
    if "classification" in results[0]:
        for measure in _MEASURES:
            scores[measure] = float(np.mean([_fall(line, line, measure) for line in results]))
            falls = [
                _fall(line, erased, measure)
                for line in results
                for erased in line["thresholded_scores"]
            ]
            scores[f"{measure}_aopc"] = float(np.mean(falls))
    return scores


def _document_scores(rationale: Result, example: Example, part: AnnotatedPart) -> dict[str, float]:
    """One document's scores. Those that the scorer leaves out of its means are missing."""
    from sklearn.metrics import auc, precision_recall_curve

    soft = np.array(rationale["soft_rationale_predictions"])
    marked = example.rationale or (False,) * len(example.spans)
    evidences = part.evidences or runs(np.array(marked[part.words]))
    spans = [(at["start_token"], at["end_token"]) for at in rationale["hard_rationale_predictions"]]
    truth, chosen = _flags(evidences, len(soft)), _flags(spans, len(soft))
    hits = sum(any(_overlap(span, gold) >= _LEAST_OVERLAP for gold in evidences) for span in spans)
    # With nothing to find, scikit-learn's curve encloses an area of one half.
    scores = {"auprc": auc(*precision_recall_curve(truth, soft)[1::-1]) if truth.any() else 0.5}
    if truth.any() or chosen.any():
        scores["token_f1"] = f1(chosen, truth)
    if truth.any() and not truth.all():
        scores["average_precision"] = average_precision(soft, truth)
    if spans:
        scores["span_precision"] = hits / len(spans)
    if evidences:
        scores["span_recall"] = hits / len(evidences)
    return scores


def _flags(spans: Sequence[Span], tokens: int) -> np.ndarray:
    flags = np.zeros(tokens, dtype=bool)
    for start, stop in spans:
        if start >= 0:  # ERASER writes -1 for evidence that has no place in the text
            flags[start:stop] = True
    return flags


def _overlap(first: Span, second: Span) -> float:
    shared = max(min(first[1], second[1]) - max(first[0], second[0]), 0)
    return shared / (first[1] - first[0] + second[1] - second[0] - shared)


def _fall(result: Result, erased: Result, measure: str) -> float:
    label = result["classification"]
    after = erased[f"{measure}_classification_scores"][label]
    return float(result["classification_scores"][label] - after)
