"""A result as plain lists and numbers, with the scores that the pages show for it."""

import math
from typing import Any

from ..charts.levels import leading_level
from ..evaluation import Survey, kendall_tau
from ..evaluation.scoring import card_caveats, charted_scores, scored_words, word_scores
from ..explainers import Explanation
from ..models import model_card
from .results import Explanations, Result, checked, names_of

COMPARISON_VERSION = 1


def agreement_notes(e: Explanation) -> list[str]:
    """What must be said beside the scores against a rationale."""
    return card_caveats(e.model, model_card(e.model), e.example) if e.example else []


def tau_of(explanations: Explanations) -> float | None:
    """Kendall's tau of a comparison of two, unless either gives every word the same value."""
    tau = kendall_tau(*explanations) if len(explanations) == 2 else math.nan
    return None if math.isnan(tau) else tau


def rank_agreement(explanations: Explanations) -> dict[str, Any]:
    """Kendall's tau as the Compare page shows it, and the units that it ranks."""
    level = leading_level(explanations)
    return {"kendall_tau": tau_of(level), "kendall_tau_unit": level[0].unit}


def record(result: Result) -> dict[str, Any]:
    """What a JSON file holds, and what ``--json`` prints."""
    subject = checked(result)
    if isinstance(subject, Survey):
        return subject.to_dict()
    if len(subject) == 1:
        return _explanation_record(subject[0])
    return {
        "version": COMPARISON_VERSION,
        "names": names_of(subject),
        **rank_agreement(subject),
        "explanations": list(map(_explanation_record, subject)),
    }


def _explanation_record(e: Explanation) -> dict[str, Any]:
    if e.example is None or not (scores := charted_scores(e)):
        return e.to_dict()
    words = scored_words(e, e.example)
    scored = {
        "scored_words": [words.start, words.stop],
        "word_values": word_scores(e, e.example).tolist(),
        "scores": scores,
        "notes": agreement_notes(e),
    }
    return e.to_dict() | {"agreement": scored}
