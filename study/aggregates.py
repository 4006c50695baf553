"""From a study's scores on single reviews to each model's means, and back."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..evaluation import READINGS, THRESHOLDS, TOP_KS, subset
from ..models import ARMS
from ..models.settings import KEPT_RANGE
from .folder import Study

BODY_NAMES = {"cnn": "CNN", "lstm": "LSTM", "transformer": "Transformer"}
THESIS_METRICS = {f"top_{k}": f"Top-{k} precision" for k in TOP_KS} | {
    f"f1_{reading}_{percent}": f"F1 at {percent}% ({reading})"
    for reading in READINGS
    for percent in THRESHOLDS
}
METRICS = {"accuracy": "Accuracy", **THESIS_METRICS, "average_precision": "Average precision"}
HEADLINE_METRICS = ("top_5", "f1_share_1", "f1_cumulative_50", "average_precision")
"""One of each family."""
MEASURES = METRICS | {
    "mask_f1": "F1 of the generator's own mask",
    "kept_share": "Words kept",
    "drift": "Mask decisions that change",
    "kept_lost": "Kept words then dropped",
    "tau_twin": "Tau with the twin",
    "tau_same_arm": "Tau with the same arm's other seed",
    "tau_other_arm": "Tau with the other arm's other seed",
}
"""All that a pair has a figure for."""


class Variant(NamedTuple):
    name: str
    stored_as: str
    seed: int = 0
    sampled: bool = False
    above_chance: bool = False


VARIANTS = {
    "partition": Variant("Partition", "partition"),
    "above_chance": Variant("Less each arm's chance level", "partition", above_chance=True),
    "reseeded": Variant("Second seed", "partition", seed=1),
    "sampled": Variant("Partition, the sample", "partition", sampled=True),
    "frozen": Variant("Mask frozen, the sample", "frozen"),
    "converged": Variant("Converged Shapley, the sample", "converged"),
}


class Aggregate(NamedTuple):
    """Names one figure of the findings."""

    body: str
    metric: str
    variant: str = "partition"
    subset: str = "all"


def review_scores(study: Study, body: str, variant: str, which: str = "all") -> pd.DataFrame:
    """A row for each pair, arm and review."""
    scores = all_scores(study, body)
    _, stored_as, seed, sampled, above_chance = VARIANTS[variant]
    rows = (scores["variant"] == stored_as) & (scores["seed"] == seed)
    if sampled:
        rows &= scores["id"].isin(scores.loc[scores["variant"] == "frozen", "id"].unique())
    if seed:  # unlike the first, the second seed's generator was not chosen for selecting
        kept = scores[rows & (scores["arm"] == ARMS[0])].groupby("pair")["validation_kept_share"]
        rows &= scores["pair"].map(kept.first()).between(*KEPT_RANGE)
    scores = subset(scores[rows], which)
    if above_chance:  # F1 grows with the number of words picked, however well they are picked
        for name in METRICS:
            if (chance := f"{name}_chance") in scores:
                scores = scores.assign(**{name: scores[name] - scores[chance], chance: 0.0})
    return scores


def all_scores(study: Study, body: str) -> pd.DataFrame:
    return _all_scores(study.folder, study.stamp(), body)


@lru_cache(maxsize=6)
def _all_scores(folder: Path, stamp: object, body: str) -> pd.DataFrame:
    study = Study(folder)
    pairs = [study.pair(body, number).assign(pair=number) for number in study.pair_numbers(body)]
    scores = pd.concat(pairs, ignore_index=True)
    return scores.assign(accuracy=scores["correct"].astype(float))


def model_means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row a pair; columns by score, then by arm."""
    means = scores.groupby(["pair", "arm"]).mean(numeric_only=True).unstack("arm")
    return means.reindex(columns=pd.MultiIndex.from_product([means.columns.levels[0], ARMS]))


def pairs_behind(study: Study, aggregate: Aggregate) -> pd.DataFrame:
    """Each pair's part in a figure, with what it was trained with."""
    means = model_means(review_scores(study, aggregate.body, *aggregate[2:]))
    parameters = {trial.number: trial.parameters for trial in study.trials(aggregate.body)}
    kept = means["kept_share"].add_prefix("kept_share_")
    table = _with_difference(means.get(aggregate.metric, means["accuracy"] * np.nan)).join(kept)
    return table.join(pd.DataFrame.from_dict(parameters, orient="index")).reset_index()


def reviews_behind(study: Study, aggregate: Aggregate, pair: int) -> pd.DataFrame:
    """One pair's reviews, those on which the twins' scores differ most first."""
    scores = review_scores(study, aggregate.body, *aggregate[2:])
    own = scores[scores["pair"] == pair].reindex(columns=["id", "arm", *MEASURES])
    table = own.pivot(index="id", columns="arm", values=aggregate.metric).reindex(columns=ARMS)
    table = _with_difference(table).join(own.groupby("id")["tau_twin"].first())
    return table.sort_values("difference", key=abs, ascending=False, kind="stable").reset_index()


def word_values(study: Study, body: str, pair: int, id: str) -> dict[str, np.ndarray]:
    """Each twin's Partition values for a review's true label, over the words that it read."""
    scores = review_scores(study, body, "partition")
    rows = scores[(scores["pair"] == pair) & (scores["id"] == id)]
    return {
        arm: largest * np.frombuffer(stored, "<f2").astype(float)
        for arm, largest, stored in zip(rows["arm"], rows["largest"], rows["values"], strict=True)
    }


def _with_difference(arms: pd.DataFrame) -> pd.DataFrame:
    return arms.assign(difference=arms[ARMS[0]] - arms[ARMS[1]]).rename_axis(columns=None)
