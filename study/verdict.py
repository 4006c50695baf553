"""What a study's tables say, in sentences."""

from collections.abc import Mapping

import pandas as pd

from .aggregates import BODY_NAMES, THESIS_METRICS
from .statistics import SIGNIFICANT

Tables = Mapping[str, pd.DataFrame]
_CLAIM = {"cnn": "worse", "lstm": "alike", "transformer": "alike"}
_WORDS = {
    "worse": "less well",
    "better": "better",
    "mixed": "better on some scores and less well on others",
    "alike": "neither better nor worse",
}


def chosen(tests: pd.DataFrame, variant: str = "partition", which: str = "all") -> pd.DataFrame:
    return tests[(tests["variant"] == variant) & (tests["subset"] == which)]


def _direction(tests: pd.DataFrame, body: str) -> tuple[str, int]:
    """How intrinsic models fare on the thesis's scores, and how many of those are significant."""
    own = tests[(tests["body"] == body) & tests["metric"].isin(list(THESIS_METRICS))]
    gaps = own.loc[own["p_holm"] < SIGNIFICANT, "difference"]
    names = {(False, False): "alike", (True, False): "worse", (False, True): "better"}
    return names.get((bool((gaps < 0).any()), bool((gaps > 0).any())), "mixed"), len(gaps)


def _listed(bodies: list[str]) -> str:
    names = [f"{BODY_NAMES[body]}s" for body in bodies]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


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
    found = {body: _direction(tests, body)[0] for body in bodies}
    accuracy = tests[tests["metric"] == "accuracy"].set_index("body").loc[bodies]
    unequal = accuracy[accuracy["p_holm"] < SIGNIFICANT]
    if found["cnn"] != _CLAIM["cnn"]:
        headline = "The thesis's finding does not replicate."
    elif found == _CLAIM and "cnn" not in unequal.index:
        headline = "The thesis's finding replicates."
    else:
        headline = "The thesis's finding replicates in part."
    groups = {way: [body for body in bodies if found[body] == way] for way in found.values()}
    clauses = ", and ".join(f"{_WORDS[way]} for {_listed(group)}" for way, group in groups.items())
    grounds = [
        f"With the rationale loss, SHAP matches the human rationales {clauses} (after Holm's"
        " correction); the thesis found it less well for CNNs alone, at equal accuracy."
    ]
    if len(unequal):
        gaps = ", ".join(f"{100 * gap:+.1f}" for gap in unequal["difference"])
        grounds.append(
            f"Here the loss also changes the accuracy of {_listed(list(unequal.index))}, by {gaps}"
            " points."
        )
    return [headline, *grounds, *unfinished]


def beyond(tables: Tables) -> dict[str, str]:
    """A finding for each question past the thesis, for the CNNs."""
    if "noise" not in tables or tables["noise"]["n"].max() < 2:
        return {}

    def gap(variant: str) -> str:
        tests = chosen(tables["tests"], variant)
        way, count = _direction(tests, "cnn")
        top = tests.set_index(["body", "metric"]).loc["cnn", "top_5"]
        return (
            f"{_WORDS[way]} ({count} of {len(THESIS_METRICS)} scores differ; top-5 precision"
            f" {top['difference']:+.3f}, from {top['low']:+.3f} to {top['high']:+.3f})"
        )

    floor = tables["noise"].iloc[0]
    apart = "further apart than" if floor["difference"] > 0 else "closer than"
    drift = tables["drift"].set_index(["body", "arm", "measure"])["mean"].sort_index()
    moved = drift["cnn", "intrinsic"]
    return {
        "How large is the gap?": f"Intrinsic CNNs match {gap('partition')}.",
        "Is it more than retraining noise?": (
            "Across seeds, the two arms' rankings are"
            f" {apart if floor['p'] < SIGNIFICANT else 'no further apart than'} two runs of one"
            f" arm (tau {1 - floor['across_arms']:.2f} against {1 - floor['within_arm']:.2f})."
            f" On the second seed, intrinsic CNNs match {gap('reseeded')}."
        ),
        "Does the mask's drift cause it?": (
            f"Under Partition's coalitions, an intrinsic CNN's generator changes its mind on"
            f" {moved['drift']:.1%} of the words present, and drops {moved['kept_lost']:.1%} of"
            f" those that it had kept. On the sample, intrinsic CNNs match {gap('sampled')}; with"
            f" the mask frozen, {gap('frozen')}."
        ),
        "Do Partition's ties cause it?": (
            f"With converged Shapley values, they match {gap('converged')}."
        ),
    }
