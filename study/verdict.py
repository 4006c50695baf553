"""What a study's tables say of the thesis's finding, in sentences."""

from collections.abc import Mapping

import pandas as pd

from .aggregates import BODY_NAMES
from .statistics import SIGNIFICANT

Tables = Mapping[str, pd.DataFrame]
QUESTION = "Does a model that picks its own evidence get worse SHAP explanations?"
_CLAIM = {"cnn": "worse", "lstm": "alike", "transformer": "alike"}
_ENOUGH_PAIRS = 10
_THESIS_FAMILIES = {"top": "top-k precision", "f1_share": "F1"}
"""The thesis's own scores, by how their names begin. They alone decide the verdict."""
_VERBS = {"worse": "lowers {}", "better": "raises {}", "mixed": "moves {} both ways"}


def chosen(tests: pd.DataFrame, variant: str = "partition", which: str = "all") -> pd.DataFrame:
    """The tests of one variant, on one subset of the reviews."""
    return tests[(tests["variant"] == variant) & (tests["subset"] == which)]


def of_one(tests: pd.DataFrame, body: str) -> pd.DataFrame:
    """One architecture's tests, corrected among themselves."""
    own = tests[tests["body"] == body]
    return own.assign(p_holm=own["p_holm_in_architecture"])


def _direction(tests: pd.DataFrame, body: str, *families: str) -> str:
    """How intrinsic models fare on the scores of ``families`` that differ significantly."""
    own = tests[(tests["body"] == body) & tests["metric"].str.startswith(families)]
    gaps = own.loc[own["p_holm"] < SIGNIFICANT, "difference"]
    lower, higher = (gaps < 0).any(), (gaps > 0).any()
    if lower and higher:
        return "mixed"
    if lower:
        return "worse"
    return "better" if higher else "alike"


def _effect(tests: pd.DataFrame, body: str, families: Mapping[str, str]) -> str:
    """What the rationale loss does to the families of scores in which it makes a difference."""
    directions = {name: _direction(tests, body, family) for family, name in families.items()}
    clauses = []
    for direction, phrase in _VERBS.items():
        if names := [name for name in directions if directions[name] == direction]:
            clauses.append(phrase.format(joined(names)))
    return ", but ".join(clauses) or "makes no clear difference"


def effects(tests: pd.DataFrame, families: Mapping[str, str] = _THESIS_FAMILIES) -> str:
    """Such as "for CNNs it raises F1; for LSTMs it makes no clear difference"."""
    bodies_by_effect: dict[str, list[str]] = {}
    for body in tests["body"].unique():
        bodies_by_effect.setdefault(_effect(tests, body, families), []).append(body)
    return "; ".join(f"for {_listed(group)} it {what}" for what, group in bodies_by_effect.items())


def joined(names: list[str]) -> str:
    """Such as "a, b and c"."""
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _listed(bodies: list[str]) -> str:
    return joined([f"{BODY_NAMES[body]}s" for body in bodies])


def answer(tables: Tables) -> list[str]:
    """Whether the thesis replicates, then the grounds."""
    searches = tables["searches"].set_index("body")
    unfinished = [] if searches["finished"].all() else [_progress(searches)]
    bodies = [body for body in searches.index if searches.loc[body, "pairs"] > 1]
    if "cnn" not in bodies:
        return ["There is no answer: that takes two CNN pairs at least.", *unfinished]
    tests = chosen(tables["tests"])
    tests = tests[tests["body"].isin(bodies)]
    found = {body: _direction(tests, body, *_THESIS_FAMILIES) for body in bodies}
    accuracy = tests[tests["metric"] == "accuracy"].set_index("body")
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
    grounds = [
        "The thesis found that training a CNN to pick its own evidence makes SHAP agree less with"
        f" the words that people marked. Here, {effects(tests)}."
    ]
    if len(unequal):
        gaps = joined([f"{100 * gap:+.1f}" for gap in unequal["difference"]])
        grounds.append(
            f"It also changes accuracy, by {gaps} points for {_listed(list(unequal.index))}."
        )
    if "glove_trials" in searches and (searches["glove_pairs"] > 1).any():
        with_glove = chosen(tables["tests"], "glove").query("n > 1")
        grounds.append(f"In a second search, with fixed GloVe word vectors: {effects(with_glove)}.")
    return [headline, *grounds, *unfinished]


def _progress(searches: pd.DataFrame) -> str:
    totals = searches.sum()
    if "glove_trials" in totals:
        for name in ("trials", "planned_trials", "pairs", "planned_pairs"):
            totals[name] += totals[f"glove_{name}"]
    return (
        f"This study is unfinished: {totals['trials']:.0f} of {totals['planned_trials']:.0f} trials"
        f" and {totals['pairs']:.0f} of {totals['planned_pairs']:.0f} pairs are done."
    )
