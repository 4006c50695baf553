"""Says which method to use for what, from a leaderboard's standings."""

from collections.abc import Mapping, Sequence

import pandas as pd

FEW_TEXTS = 10
STEADY = 0.8
"""Below this correlation between two seeds, a method is called unstable."""
BLIND = 0.5
"""Above this correlation with its ranking for random weights, a method fails the sanity check."""
_CLEARLY_CHEAPER = 0.9
_PURPOSES = (
    ("default", "comprehensiveness_aopc", "For the words that the prediction needs"),
    ("default", "sufficiency_aopc", "For the words that are enough by themselves"),
    ("default", "average_precision", "For agreement with the rationales"),
    ("equal", "comprehensiveness_aopc", "At equal cost, for the words that the prediction needs"),
)


def verdict(standings: Mapping[str, pd.DataFrame], methods: Sequence[str]) -> list[str]:
    """``standings`` holds ``Leaderboard.standings`` for each cost."""
    texts = int(standings["default"]["texts"].max()) if len(standings["default"]) else 0
    if texts < 2:
        return ["It takes at least two texts to compare methods."]
    sentences = []
    for cost, measure, purpose in _PURPOSES:
        if cost in standings and len(rows := _rows(standings[cost], measure)):
            evaluations = _rows(standings[cost], "evaluations")["mean"]
            sentences.append(f"{purpose}, {_advice(rows, methods, evaluations)}")
    if not sentences:
        return ["No text has a prediction or a rationale, so the methods cannot be ranked."]
    sentences += _checks(standings["default"])
    if texts < FEW_TEXTS:
        sentences.append(f"With only {texts} texts, a tie may hide a real difference.")
    return sentences


def _rows(standings: pd.DataFrame, measure: str) -> pd.DataFrame:
    return standings[standings["measure"] == measure].set_index("method")


def _advice(rows: pd.DataFrame, methods: Sequence[str], evaluations: pd.Series) -> str:
    leader = rows["leader"].iloc[0]
    level = rows.index[rows["outcome"] != "behind"]
    if "random" in level:
        return "no method is shown to beat a random ranking."
    tied = [leader, *(name for name in methods if name in level and name != leader)]
    rivals = rows[rows.index.isin(methods) & ~rows.index.isin(tied)]
    if len(tied) > 1:
        advice = f"{_listed(tied)} tie."
        costs = evaluations.reindex(tied)
        if costs.notna().all() and costs.min() < _CLEARLY_CHEAPER * costs.nsmallest(2).iloc[1]:
            advice += f" The cheapest of them is {costs.idxmin()}."
    elif len(rivals):
        second = rivals.loc[rivals["lead"].idxmin()]
        advice = (
            f"use {leader}. It leads {second.name} by {second['lead']:.2g}"
            f" ({second['lead_low']:.2g} to {second['lead_high']:.2g})."
        )
    else:
        advice = f"{leader} beats a random ranking."
    if "position" in level:
        how = "better" if rows.loc["position", "outcome"] == "ahead" else "no worse"
        advice += f" Simply ranking later words first does {how}."
    return advice


def _checks(standings: pd.DataFrame) -> list[str]:
    sentences = []
    if len(stability := _rows(standings, "stability")["mean"]):
        if len(unstable := stability[stability < STEADY]):
            sentences.append(f"Another seed changes the ranking of {_with_figures(unstable)}.")
        else:
            sentences.append("Every method that was checked is stable across seeds.")
    if len(similarity := _rows(standings, "randomized_similarity")["mean"]):
        if len(blind := similarity[similarity > BLIND]):
            sentences.append(
                f"Do not trust {_with_figures(blind)}: the ranking hardly changes when the model's"
                " weights are randomised."
            )
        else:
            sentences.append("Every method that was checked notices when the weights are random.")
    return sentences


def _with_figures(correlations: pd.Series) -> str:
    return _listed([f"{name} (correlation {value:.2f})" for name, value in correlations.items()])


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
