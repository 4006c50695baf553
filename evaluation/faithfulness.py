"""Does the model's answer depend on the words that an explanation ranks first?

Every figure comes from ``predict`` on the text that is left once words are deleted. The measures
are ERASER's comprehensiveness and sufficiency (DeYoung et al. 2020).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Document
from ..models import Model
from .plausibility import KEPT_SHARE, best_first

AOPC_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)
"""ERASER's area over the perturbation curve (AOPC) is the mean at these shares of the words."""
SHARES = (KEPT_SHARE, *AOPC_SHARES)
FAITHFULNESS = ("comprehensiveness_aopc", "sufficiency_aopc", "comprehensiveness", "sufficiency")


@dataclass(frozen=True)
class Erasure:
    """A model's answers once a text's top words are deleted, and once only they are kept.

    An answer has one number for each of ``answer_names``.
    """

    whole: np.ndarray
    without_top: dict[float, np.ndarray]
    """The answer for each share of the words."""
    top_alone: dict[float, np.ndarray]
    answer: int | None
    """The place of the predicted class in an answer. None if there is no prediction."""

    def measures(self) -> dict[str, float]:
        """How far the predicted class falls. It is empty if there is no prediction."""
        if self.answer is None:
            return {}
        figures = {}
        for name, answers in self.by_measure().items():
            falls = {share: (self.whole - answers[share])[self.answer] for share in SHARES}
            figures[f"{name}_aopc"] = float(np.mean([falls[share] for share in AOPC_SHARES]))
            figures[name] = float(falls[KEPT_SHARE])
        return {name: figures[name] for name in FAITHFULNESS}

    def by_measure(self) -> dict[str, dict[float, np.ndarray]]:
        return {"comprehensiveness": self.without_top, "sufficiency": self.top_alone}


def answer_names(model: Model) -> tuple[str, ...]:
    """The model's classes, such as "toxic" and "not toxic", or a regression's outputs."""
    return model.head.classes or model.labels


def top_flags(scores: np.ndarray, share: float) -> np.ndarray:
    """Flags that share of the words, and at least one unless it is 0. Ties are broken by lot."""
    flags = np.zeros(len(scores), dtype=bool)
    if share:
        flags[best_first(scores)[: max(round(share * len(scores)), 1)]] = True
    return flags


def erase(
    model: Model,
    document: Document,
    scores: np.ndarray,
    ranked: slice,
    fixed: int | None,
    target: str,
    shares: Sequence[float] = SHARES,
) -> Erasure:
    """Ask the model about the text without its top words, and about those words alone.

    Args:
        model: The model that was explained.
        document: The whole text or pair.
        scores: One for each of the ``ranked`` words. The highest speaks most for the prediction.
        ranked: The words that can be top words. Any that the model did not read come after them.
        fixed: The part of a pair that is never deleted, if there is one.
        target: The output to follow if the model is a regression.
        shares: How many of the ranked words are top words.
    """
    top = np.zeros((len(shares), len(document.spans)), dtype=bool)
    top[:, ranked] = [top_flags(scores, share) for share in shares]
    protected = np.array(document.parts) == fixed
    protected[: ranked.start] = True  # an ERASER query
    coalitions = np.vstack([np.ones_like(protected), ~top, top | protected])
    # In a short text, several shares are the same words.
    distinct, places = np.unique(coalitions, axis=0, return_inverse=True)
    texts = [document if present.all() else document.keeping(present) for present in distinct]
    predicted_scores = model.predict_scores(texts)[places]
    whole, *erased = _answers(model, predicted_scores)
    followed = model.head.predicted(predicted_scores[0]) if model.head.classes else target
    return Erasure(
        whole,
        dict(zip(shares, erased[: len(shares)], strict=True)),
        dict(zip(shares, erased[len(shares) :], strict=True)),
        None if followed is None else answer_names(model).index(followed),
    )


def _answers(model: Model, scores: np.ndarray) -> np.ndarray:
    if len(answer_names(model)) > len(model.labels):  # one label, and its opposite
        scores = np.hstack([scores, -scores])
    return model.head.outputs(scores)
