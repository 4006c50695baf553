"""What ERASER Movies' test rationales allow a score to be, whatever the model and the explainer."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..data import Example
from ..evaluation import THRESHOLDS, TOP_KS
from ..evaluation.plausibility import agreement
from . import published
from .protocol import Search

POSITION_SCORES = ("average_precision", *(f"top_{k}" for k in TOP_KS))
"""The scores that have a position baseline, ``<name>_position``: later words ranked first."""
RATIONALES_FILE = Path(__file__).with_name("rationales.csv")
"""``describe_rationales`` of the test reviews, from ``build baselines``."""


def describe_rationales(reviews: Sequence[Example]) -> pd.DataFrame:
    """One row per review and input size of the thesis, if the words read hold some rationale."""
    rows = []
    for input_size in Search.input_size:
        for review in reviews:
            rationale = np.array(review.rationale or (), dtype=bool)[:input_size]
            if rationale.any():
                later_first = np.arange(len(rationale), dtype=float)
                scores = agreement(later_first, rationale, later_first)
                rows.append(
                    {
                        "input_size": input_size,
                        "id": review.id,
                        "words": len(rationale),
                        "rationale_words": int(rationale.sum()),
                        **{f"{name}_position": scores[name] for name in POSITION_SCORES},
                    }
                )
    return pd.DataFrame(rows)


@cache
def shipped_rationales() -> pd.DataFrame:
    return pd.read_csv(RATIONALES_FILE)


def f1_ceilings(rationales: pd.DataFrame) -> pd.DataFrame:
    """The highest mean F1 that the thesis's definition allows, by threshold and input size.

    A word is picked if it holds ``threshold`` percent of the values (thesis 4.3.5), so at most
    ``100 / threshold`` words are. The ceiling picks rationale words only, as many as it may.
    Chance picks the most words allowed, at random.
    """
    rows = []
    for threshold in THRESHOLDS:
        most_words = 100 // threshold
        figures = published.f1_figures(threshold)
        for input_size, reviews in rationales.groupby("input_size"):
            words, marked = reviews["words"], reviews["rationale_words"]
            best_pick, random_pick = marked.clip(upper=most_words), words.clip(upper=most_words)
            random_hits = random_pick * marked / words
            rows.append(
                {
                    "threshold": threshold,
                    "most_words": most_words,
                    "input_size": input_size,
                    "ceiling": (2 * best_pick / (best_pick + marked)).mean(),
                    "chance": (2 * random_hits / (random_pick + marked)).mean(),
                    "thesis_lowest": min(figures),
                    "thesis_highest": max(figures),
                }
            )
    return pd.DataFrame(rows)
