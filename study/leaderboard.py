"""The shipped models by method, on plausibility and faithfulness, on whole test reviews."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..data import Example
from ..evaluation import mean_interval
from ..evaluation.faithfulness import erase
from ..evaluation.plausibility import agreement
from ..evaluation.scoring import word_scores
from ..explainers import explain
from ..models import MOVIE_MODELS, Model
from .statistics import paired

FOLDER = Path(__file__).with_name("leaderboard")
BASELINES = ("random", "human")
ENTRANTS = ("auto", "partition", "lime", "integrated-gradients", *BASELINES)
MEASURES = {
    "average_precision": "Average precision",
    "token_f1": "Token F1",
    "comprehensiveness_aopc": "Comprehensiveness, AOPC",
    "comprehensiveness": "Comprehensiveness at 31%",
    "sufficiency_aopc": "Sufficiency, AOPC (less is better)",
    "sufficiency": "Sufficiency at 31% (less is better)",
}
_JUDGED = {
    "comprehensiveness_aopc": ("comprehensiveness (AOPC)", 1),
    "sufficiency_aopc": ("sufficiency (AOPC)", -1),
    "average_precision": ("average precision", 1),
}


def drawn(reviews: Sequence[Example], count: int) -> list[Example]:
    """A fixed random sample. A larger one holds every smaller one."""
    order = np.random.default_rng(0).permutation(len(reviews))
    return [reviews[index] for index in order[:count]]


def entry(model: Model, method: str, review: Example, seed: int) -> dict[str, float]:
    """One review's figures. The baselines rank words by lot, or the human rationale first."""
    if method in BASELINES:
        scores = np.random.default_rng(seed).random(len(review.spans))
        scores += np.array(review.rationale or 0) * (method == "human")
    else:
        scores = word_scores(explain(review, model, method=method, cache=False), review)
    figures = erase(model, review, scores, slice(0, len(scores)), None, model.labels[0]).measures()
    if (rationale := np.array(review.rationale or (), dtype=bool)[: len(scores)]).any():
        figures |= agreement(scores, rationale, scores)
    plausibility = ("average_precision", "token_f1") * (method == "human")  # that is the answer key
    return {name: figures[name] for name in MEASURES if name in figures.keys() - plausibility}


def entries(model: str) -> pd.DataFrame:
    """A row for each method and review."""
    return pd.read_csv(FOLDER / f"{model}.csv")


@cache
def standings() -> pd.DataFrame:
    """Means with 95% intervals, and the default method's paired lead over each of the others."""
    rows = []
    for model in MOVIE_MODELS:
        table = entries(model).pivot(index="id", columns="method")
        for measure in MEASURES:
            for method in ENTRANTS:
                if (values := table[measure, method]).count():
                    lead = paired(table[measure, "auto"], values)
                    gap = [lead[name] for name in ("difference", "low", "high", "n")]
                    rows.append((model, measure, method, *mean_interval(values), *gap))
    figures = ["mean", "low", "high", "auto_less_this", "gap_low", "gap_high", "reviews"]
    return pd.DataFrame(rows, columns=["model", "measure", "method", *figures])


def standing(own: pd.DataFrame) -> str:
    """How the default method fares against the other methods, from one model's standings."""
    rivals = own[~own["method"].isin(["auto", *BASELINES])]
    clauses = []
    for measure, (name, better) in _JUDGED.items():
        rows = rivals[rivals["measure"] == measure]
        sure = np.sign(rows["gap_low"]) == np.sign(rows["gap_high"])
        outcome = better * np.sign(rows["auto_less_this"]) * sure
        verbs = {1: "beats", 0: "is level with", -1: "trails"}
        said = [
            f"{verb} {', '.join(rows.loc[outcome == sign, 'method'])}"
            for sign, verb in verbs.items()
            if (outcome == sign).any()
        ]
        clauses.append(f"On {name}, auto {'; '.join(said)}.")
    reviews = own["reviews"].max()
    return f"{' '.join(clauses)} That is paired over {reviews} whole reviews, at 95%."
