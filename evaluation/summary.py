"""Means over examples, with 95% confidence intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

CONFIDENT = 0.6
_NOT_SCORES = ("id", "label", "predicted", "confidence", "correct")


def subset(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    if name == "correct":
        return scores[scores["correct"].fillna(False).astype(bool)]
    return scores[scores["confidence"] >= CONFIDENT] if name == "confident" else scores


def t_margin(deviation: Any, count: Any) -> Any:
    """Half the width of a mean's 95% t interval, from the standard deviation of its values."""
    return stdtrit(count - 1, 0.975) * deviation / np.sqrt(count)


def mean_interval(values: pd.Series) -> tuple[float, float, float]:
    """The mean of the values that are there, and the ends of its 95% t interval."""
    margin = t_margin(values.std(), values.count() or np.nan)
    return values.mean(), values.mean() - margin, values.mean() + margin


def summarize(scores: pd.DataFrame) -> pd.DataFrame:
    """From ``evaluate``'s table, a row a metric: mean, low, high, chance and texts counted."""
    from scipy import stats  # slow to import, and most pages never need it

    rows = {}
    if len(right := scores["correct"].dropna()):
        chance = scores.loc[right.index, "label"].value_counts(normalize=True).max()
        interval = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
        rows["accuracy"] = (right.mean(), *interval, chance, len(right))
    for name in scores.select_dtypes("float").columns.difference(_NOT_SCORES, sort=False):
        if name.endswith("_chance") or not len(values := scores[name].dropna()):
            continue
        chance = scores[f"{name}_chance"].mean() if f"{name}_chance" in scores else np.nan
        rows[name] = (*mean_interval(values), chance, len(values))
    columns = ["mean", "low", "high", "chance", "texts"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)
