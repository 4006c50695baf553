"""Agreement of explanations with rationales and with each other, beside chance."""

from .assessment import evaluate
from .comparison import kendall_tau, known_label, pair_agreement, side_by_side
from .counterfactuals import Counterfactual, counterfactual
from .leaderboards import Leaderboard, leaderboard
from .plausibility import KEPT_SHARE, READINGS, THRESHOLDS, TOP_KS
from .scoring import caveats, predictions, rationale_scores, unknown_labels
from .summary import CONFIDENT, mean_interval, subset, summarize
from .surveys import Survey, survey
from .what_if import what_if

__all__ = [
    "CONFIDENT",
    "KEPT_SHARE",
    "READINGS",
    "THRESHOLDS",
    "TOP_KS",
    "Counterfactual",
    "Leaderboard",
    "Survey",
    "caveats",
    "counterfactual",
    "evaluate",
    "kendall_tau",
    "known_label",
    "leaderboard",
    "mean_interval",
    "pair_agreement",
    "predictions",
    "rationale_scores",
    "side_by_side",
    "subset",
    "summarize",
    "survey",
    "unknown_labels",
    "what_if",
]
