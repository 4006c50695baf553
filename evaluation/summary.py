"""Means over examples, with 95% confidence intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from .faithfulness import FAITHFULNESS

CONFIDENT = 0.6
_NOT_SCORES = ("id", "label", "predicted", "confidence", "correct", "score", "relative_error")
_BASELINES = ("chance", "position")


def subset(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    if name == "correct":
        return scores[scores["correct"].fillna(False).astype(bool)]
    return scores[scores["confidence"] >= CONFIDENT] if name == "confident" else scores


def t_margin(deviation: Any, count: Any) -> Any:
    """Half the width of a mean's 95% t interval, from the standard deviation of its values."""
    return stdtrit(count - 1, 0.975) * deviation / np.sqrt(count)


def mean_interval(
    values: pd.Series, bounds: tuple[float, float] = (-np.inf, np.inf)
) -> tuple[float, float, float]:
    """The mean of the values that are there, and its 95% t interval, cut to what is possible."""
    mean, margin = values.mean(), t_margin(values.std(), values.count() or np.nan)
    return mean, *np.clip([mean - margin, mean + margin], *bounds)


def summarize(scores: pd.DataFrame) -> pd.DataFrame:
    """From ``evaluate``'s table, one row per metric: its mean and interval, baselines and texts."""
    from scipy import stats  # slow to import, and most pages never need it

    rows = {}
    if len(right := scores["correct"].dropna()):
        chance = scores.loc[right.index, "label"].value_counts(normalize=True).max()
        interval = stats.binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
        rows["accuracy"] = (right.mean(), *interval, chance, np.nan, len(right))
    for name in scores.select_dtypes("float").columns.difference(_NOT_SCORES, sort=False):
        if name.endswith(_BASELINES) or not len(values := scores[name].dropna()):
            continue
        baselines = scores.reindex(columns=[f"{name}_{each}" for each in _BASELINES]).mean()
        has_chance = f"{name}_chance" in scores
        is_share = name not in FAITHFULNESS and (has_chance or name.endswith("_f1"))
        # The others are correlations, and changes of a probability or of a raw score.
        most = np.inf if "score" in scores and not is_share else 1
        bounds = (0 if is_share else -most, most)
        rows[name] = (*mean_interval(values, bounds), *baselines, len(values))
    columns = ["mean", "low", "high", *_BASELINES, "texts"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)
