"""Agreement of explanations with rationales and with each other, beside chance."""

from .comparison import has_label, kendall_tau, pair_agreement, shared_target
from .plausibility import KEPT_SHARE, READINGS, THRESHOLDS, TOP_KS
from .scoring import caveats, evaluate, predictions, rationale_scores
from .summary import CONFIDENT, SUBSETS, subset, summarize

__all__ = [
    "CONFIDENT",
    "KEPT_SHARE",
    "READINGS",
    "SUBSETS",
    "THRESHOLDS",
    "TOP_KS",
    "caveats",
    "evaluate",
    "has_label",
    "kendall_tau",
    "pair_agreement",
    "predictions",
    "rationale_scores",
    "shared_target",
    "subset",
    "summarize",
]
