"""What a study's tables say, in sentences."""

from collections.abc import Mapping

import pandas as pd

from ..models import ARMS
from .aggregates import BODY_NAMES, THESIS_METRICS
from .statistics import SIGNIFICANT

Tables = Mapping[str, pd.DataFrame]
_CLAIM = {"cnn": "worse", "lstm": "alike", "transformer": "alike"}
_ENOUGH_PAIRS = 10
_FAMILIES = {"top": "top-k precision", "f1_share": "F1 by share", "f1_cumulative": "cumulative F1"}
_VERBS = {
    "worse": "lowers {}",
    "better": "raises {}",
    "mixed": "moves {} both ways",
    "alike": "makes no clear difference to {}",
}


def chosen(tests: pd.DataFrame, variant: str = "partition", which: str = "all") -> pd.DataFrame:
    return tests[(tests["variant"] == variant) & (tests["subset"] == which)]


def of_one(tests: pd.DataFrame, body: str) -> pd.DataFrame:
    """One architecture's tests, corrected among themselves."""
    own = tests[tests["body"] == body]
    return own.assign(p_holm=own["p_holm_in_architecture"])


def _direction(tests: pd.DataFrame, body: str, family: str = "") -> str:
    """How intrinsic models fare on the thesis's scores, by those that differ significantly."""
    metrics = [metric for metric in THESIS_METRICS if metric.startswith(family)]
    own = tests[(tests["body"] == body) & tests["metric"].isin(metrics)]
    gaps = own.loc[own["p_holm"] < SIGNIFICANT, "difference"]
    names = {(False, False): "alike", (True, False): "worse", (False, True): "better"}
    return names.get((bool((gaps < 0).any()), bool((gaps > 0).any())), "mixed")


def _effect(tests: pd.DataFrame, body: str) -> str:
    """What the rationale loss does to each family of scores."""
    ways = {name: _direction(tests, body, family) for family, name in _FAMILIES.items()}
    return (
        _and(
            [
                phrase.format(_and(names))
                for way, phrase in _VERBS.items()
                if (names := [name for name in ways if ways[name] == way])
            ]
        )
        if set(ways.values()) != {"alike"}
        else "makes no clear difference"
    )


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _listed(bodies: list[str]) -> str:
    return _and([f"{BODY_NAMES[body]}s" for body in bodies])


def answer(tables: Tables) -> list[str]:
    """Whether the thesis replicates, then the grounds."""
    searches = tables["searches"].set_index("body")
    unfinished = []
    if not searches["finished"].all():
        done = searches.sum()
        unfinished = [
            f"This study is unfinished: {done['trials']} of {done['planned_trials']} trials and"
            f" {done['pairs']} of {done['planned_pairs']} pairs are done."
        ]
    bodies = [body for body in searches.index if searches.loc[body, "pairs"] > 1]
    if "cnn" not in bodies:
        return ["There is no answer: that takes two CNN pairs at least.", *unfinished]
    tests = chosen(tables["tests"])
    found = {body: _direction(tests, body) for body in bodies}
    accuracy = tests[tests["metric"] == "accuracy"].set_index("body").loc[bodies]
    unequal = accuracy[accuracy["p_holm"] < SIGNIFICANT]
    if found["cnn"] != _CLAIM["cnn"]:
        outcome = "does not replicate"
    elif found.items() <= _CLAIM.items() and "cnn" not in unequal.index:
        outcome = "replicates"
    else:
        outcome = "replicates in part"
    headline = f"{'So far, the' if unfinished else 'The'} thesis's finding {outcome}."
    if (pairs := searches.loc["cnn", "pairs"]) < _ENOUGH_PAIRS:
        headline = f"{pairs} CNN pairs are too few to say whether the thesis's finding replicates."
    effects = {body: _effect(tests, body) for body in bodies}
    groups = {what: [body for body in bodies if effects[body] == what] for what in effects.values()}
    clauses = "; ".join(f"for {_listed(group)} it {what}" for what, group in groups.items())
    grounds = [
        "The thesis found that the rationale loss lowers SHAP's agreement with human rationales,"
        f" for CNNs alone and at equal accuracy. Here, after Holm's correction, {clauses}."
    ]
    fair = chosen(tables["tests"], "above_chance")
    if len(fair) and (effect := _effect(fair, "cnn")) != effects["cnn"]:
        grounds.append(
            f"F1 also grows with the number of words picked: above chance, the CNNs' loss {effect}."
        )
    if len(unequal):
        gaps = ", ".join(f"{100 * gap:+.1f}" for gap in unequal["difference"])
        grounds.append(
            f"The loss changes the accuracy of {_listed(list(unequal.index))}, by {gaps} points."
        )
    return [headline, *grounds, *unfinished]


def beyond(tables: Tables) -> dict[str, str]:
    """A finding for each question past the thesis, for the CNNs."""
    if "noise" not in tables or tables["noise"]["n"].max() < 2:
        return {}

    def effect(variant: str) -> str:
        return _effect(chosen(of_one(tables["tests"], "cnn"), variant), "cnn")

    def gap(variant: str, metric: str = "top_5") -> str:
        row = chosen(tables["tests"], variant).set_index(["body", "metric"]).loc["cnn", metric]
        return f"{row['difference']:+.3f} ({row['low']:+.3f} to {row['high']:+.3f})"

    noise = tables["noise"][tables["noise"]["distance"] == tables["noise"]["distance"].iloc[0]]
    floor = noise.set_index("arm")
    further = [
        a for a in ARMS if floor.loc[a, "difference"] > 0 and floor.loc[a, "p"] < SIGNIFICANT
    ]
    than = {
        0: "no further apart than two runs of either arm",
        2: "further apart than two runs of either arm",
    }
    apart = (
        than.get(len(further))
        or f"further apart than two {further[0]} runs, but not than two of the other arm"
    )
    taus = _and([f"{1 - floor.loc[arm, 'within_arm']:.2f} for two {arm} runs" for arm in ARMS])
    drift = tables["drift"].set_index(["body", "arm", "measure"])["mean"].sort_index()
    moved = drift["cnn", ARMS[0]]
    return {
        "How large is the gap?": (
            f"For CNNs, the loss changes top-5 precision by {gap('partition')}, and average"
            f" precision by {gap('partition', 'average_precision')}."
        ),
        "Is it more than retraining noise?": (
            f"Across seeds, the two arms rank words {apart}: tau is"
            f" {1 - floor['across_arms'].iloc[0]:.2f}, against {taus}. On the second seed, in the"
            f" {floor['n'].iloc[0]} pairs whose generator selects again, the loss"
            f" {effect('reseeded')}."
        ),
        "Does the mask drift?": (
            f"Under Partition's coalitions, an intrinsic generator changes its mind on"
            f" {moved['drift']:.1%} of the words present. On the sample, the gap in top-5 precision"
            f" is {gap('sampled')}, and {gap('frozen')} with the mask frozen. Then the loss"
            f" {effect('frozen')}."
        ),
        "What if the values converge?": (
            f"With Shapley values in place of Partition's, the gap in top-5 precision is"
            f" {gap('converged')}, and the loss {effect('converged')}."
        ),
    }
