"""What a study's tables say, in sentences."""

from collections.abc import Mapping

import pandas as pd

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
    """What the rationale loss does to the families of scores in which it makes a difference."""
    ways = {name: _direction(tests, body, family) for family, name in _FAMILIES.items()}
    said = [
        phrase.format(_and(names))
        for way, phrase in _VERBS.items()
        if (names := [name for name in ways if ways[name] == way])
    ]
    return ", but ".join(said) or "makes no clear difference"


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
    lower = [n for family, n in _FAMILIES.items() if _direction(tests, "cnn", family) == "worse"]
    if lower and len(fair) and _direction(fair, "cnn") in ("alike", "better"):
        grounds.append(
            f"The CNNs' lower {_and(lower)} is no longer significant once chance is subtracted,"
            " which allows for how many words each arm picks."
        )
    if len(unequal):
        gaps = _and([f"{100 * gap:+.1f}" for gap in unequal["difference"]])
        grounds.append(
            f"Accuracy is not equal: it moves by {gaps} points for {_listed(list(unequal.index))}."
        )
    return [headline, *grounds, *unfinished]
