"""Brings a stored Explanation up to the present format."""

import math
from typing import Any

import numpy as np

from ..models.heads import LogitHead

_ROUNDING = 1e-9


def from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has no pairs, raw scores or generator's mask, and does not store the prediction."""
    probabilities = np.array(content["probabilities"])
    independent = len(probabilities) == 1 or abs(probabilities.sum() - 1) > _ROUNDING
    head = LogitHead(content["labels"], independent=independent)
    players, errors = content["unread"].count(False), content["errors"]
    return content | {
        "pair_start": None,
        "parts": [0] * len(content["words"]),
        "exact": errors is not None and not any(errors) and content["evaluations"] >= 2**players,
        "kept": None,
        "kept_words": None,
        "example": None,
        # Less one half, probabilities have the order and the signs of their logits.
        "predicted": head.predicted(probabilities - 0.5),
        "classes": list(head.classes),
        "scores": None,
        "sentence_errors": errors and [math.hypot(*errors[a:b]) for a, b in content["sentences"]],
        "coarse": None,
        "inner": None,
    }
