"""What a leaderboard measures, and which way is better."""

from typing import NamedTuple

from ..faithfulness import SHARES

CURVE_SHARES = (0.0, *sorted({*SHARES, 0.75, 1.0}))
"""The shares of the words at which the deletion and insertion curves have a point."""


class Measure(NamedTuple):
    title: str
    more_is_better: bool
    kind: str
    """A "fall" and an "output" are in the model's own units. Others: share, correlation, cost."""


MEASURES = {
    "comprehensiveness_aopc": Measure("Comprehensiveness, AOPC", True, "fall"),
    "sufficiency_aopc": Measure("Sufficiency, AOPC", False, "fall"),
    "average_precision": Measure("Average precision", True, "share"),
    "token_f1": Measure("Token F1", True, "share"),
    "comprehensiveness": Measure("Comprehensiveness at 31%", True, "fall"),
    "sufficiency": Measure("Sufficiency at 31%", False, "fall"),
    "deletion_auc": Measure("Area under the deletion curve", False, "output"),
    "insertion_auc": Measure("Area under the insertion curve", True, "output"),
    "stability": Measure("Stability across seeds", True, "correlation"),
    "randomized_similarity": Measure("Similarity after randomising", False, "correlation"),
    "evaluations": Measure("Evaluations per text", False, "cost"),
    "seconds": Measure("Seconds per text", False, "cost"),
}
