"""From a study's scores on single reviews to each model's means, and back."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..evaluation import THRESHOLDS, TOP_KS, subset
from ..models import ARMS
from ..models.settings import KEPT_RANGE
from .baselines import shipped_rationales
from .folder import Study

BODY_NAMES = {"cnn": "CNN", "lstm": "LSTM", "transformer": "Transformer"}
THESIS_METRICS = {
    **{f"top_{k}": f"Top-{k} precision" for k in TOP_KS},
    **{f"f1_share_{percent}": f"F1 at {percent}%" for percent in THRESHOLDS},
}
METRICS = {
    "accuracy": "Accuracy",
    **THESIS_METRICS,
    "average_precision": "Average precision",
    **{f"f1_cumulative_{percent}": f"Cumulative F1 at {percent}%" for percent in THRESHOLDS},
}
HEADLINE_METRICS = ("top_5", "f1_share_1", "average_precision", "f1_cumulative_50")
"""One of each family. The last reads the thesis's threshold another way, as a check."""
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


EQUAL_ACCURACY = 0.02
"""Twins count as equally accurate if their test accuracies are at most this far apart."""


class Variant(NamedTuple):
    """One way of making the comparison: which values, reviews and pairs go into it."""

    name: str
    stored_as: str = "partition"
    seed: int = 0
    sampled: bool = False
    above_chance: bool = False
    equal_accuracy: bool = False
    glove: bool = False


VARIANTS = {
    "partition": Variant("Partition"),
    "equal_accuracy": Variant("Pairs of equal accuracy", equal_accuracy=True),
    "glove": Variant("Pairs with fixed GloVe vectors", glove=True),
    "above_chance": Variant("Less each arm's chance level", above_chance=True),
    "reseeded": Variant("Second seed", seed=1),
    "sampled": Variant("Partition, the sample", sampled=True),
    "frozen": Variant("Mask frozen, the sample", "frozen"),
    "converged": Variant("Converged Shapley, the sample", "converged"),
}


class Aggregate(NamedTuple):
    """Names one figure of the findings."""

    body: str
    metric: str
    variant: str = "partition"
    subset: str = "all"


def source_of(study: Study, variant: str) -> Study:
    """The study whose folder holds a variant's pairs."""
    if VARIANTS[variant].glove and study.glove_arm:
        return study.glove_arm
    return study


def review_scores(study: Study, body: str, variant: str, which: str = "all") -> pd.DataFrame:
    """One row per pair, arm and review; ``which`` names a subset of the reviews."""
    source, chosen = source_of(study, variant), VARIANTS[variant]
    if not source.pair_numbers(body):
        return all_scores(study, body).iloc[:0]
    scores = all_scores(source, body)
    rows = (scores["variant"] == chosen.stored_as) & (scores["seed"] == chosen.seed)
    if chosen.glove:
        rows &= scores["pair"].isin(source.glove_pair_numbers(body))
    if chosen.sampled:
        rows &= scores["id"].isin(scores.loc[scores["variant"] == "frozen", "id"].unique())
    if chosen.seed:  # unlike the first, the second seed's generator was not chosen for selecting
        kept = scores[rows & (scores["arm"] == ARMS[0])].groupby("pair")["validation_kept_share"]
        rows &= scores["pair"].map(kept.first()).between(*KEPT_RANGE)
    if chosen.equal_accuracy:
        accuracy = scores[rows].pivot_table("accuracy", index="pair", columns="arm")
        gaps = (accuracy[ARMS[0]] - accuracy[ARMS[1]]).abs().round(3)
        rows &= scores["pair"].map(gaps) <= EQUAL_ACCURACY
    scores = subset(scores[rows], which)
    return _above_chance(scores) if chosen.above_chance else scores


def _above_chance(scores: pd.DataFrame) -> pd.DataFrame:
    """F1 grows with the number of words picked, however well they are picked."""
    scores = scores.copy()
    for name in METRICS:
        if (chance := f"{name}_chance") in scores:
            for column in scores.columns.intersection([name, f"{name}_position"]):
                scores[column] -= scores[chance]
            scores[chance] = 0.0
    return scores


def all_scores(study: Study, body: str) -> pd.DataFrame:
    return _all_scores(study.folder, study.stamp(), body)


@lru_cache(maxsize=12)
def _all_scores(folder: Path, stamp: object, body: str) -> pd.DataFrame:
    study = Study(folder)
    input_sizes = {trial.number: trial.parameters["input_size"] for trial in study.trials(body)}
    pairs = [
        _with_position(study.pair(body, number), input_sizes[number]).assign(pair=number)
        for number in study.pair_numbers(body)
    ]
    scores = pd.concat(pairs, ignore_index=True)
    # A model at even odds predicts nothing, so it is not right.
    correct = scores["correct"] & (scores["confidence"] > 0.5)
    return scores.assign(correct=correct, accuracy=correct.astype(float))


def _with_position(scores: pd.DataFrame, input_size: int) -> pd.DataFrame:
    """A pair's file may lack the position baseline, which depends on the review alone."""
    if "average_precision_position" in scores:
        return scores
    reviews = shipped_rationales()
    by_id = reviews[reviews["input_size"] == input_size].set_index("id")
    return scores.join(by_id.filter(like="_position"), on="id")


def model_means(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per pair; columns by score, then by arm."""
    means = scores.groupby(["pair", "arm"]).mean(numeric_only=True).unstack("arm")
    return means.reindex(columns=pd.MultiIndex.from_product([means.columns.levels[0], ARMS]))


def pairs_behind(study: Study, aggregate: Aggregate) -> pd.DataFrame:
    """Each pair's part in a figure, with what it was trained with."""
    means = model_means(review_scores(study, aggregate.body, aggregate.variant, aggregate.subset))
    trials = source_of(study, aggregate.variant).trials(aggregate.body)
    parameters = {trial.number: trial.parameters for trial in trials}
    kept = means["kept_share"].add_prefix("kept_share_")
    table = _with_difference(means.get(aggregate.metric, means["accuracy"] * np.nan)).join(kept)
    return table.join(pd.DataFrame.from_dict(parameters, orient="index")).reset_index()


def reviews_behind(study: Study, aggregate: Aggregate, pair: int) -> pd.DataFrame:
    """One pair's reviews, those on which the twins' scores differ most first."""
    scores = review_scores(study, aggregate.body, aggregate.variant, aggregate.subset)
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
