"""What a study says of the questions that the thesis left open, in sentences."""

import pandas as pd

from ..models import ARMS
from .aggregates import BODY_NAMES, EQUAL_ACCURACY
from .statistics import SIGNIFICANT
from .verdict import Tables, chosen, effects, joined

_INTERVAL = "{difference:+.3f} ({low:+.3f} to {high:+.3f})"


def beyond(tables: Tables) -> dict[str, str]:
    """A finding for each question that the study can answer."""
    if tables["searches"].set_index("body")["pairs"].get("cnn", 0) < 2:
        return {}
    tests = tables["tests"]
    cumulative = {"f1_cumulative": "cumulative F1"}
    findings = {
        "How large is the gap?": (
            f"For CNNs, intrinsic less zero_intrinsic is {_gaps(tests, 'partition')}. Less each"
            f" arm's chance level, it is {_gaps(tests, 'above_chance')}."
        ),
        "What among twins of equal accuracy?": _among_pairs(
            tests,
            "equal_accuracy",
            f"whose twins' test accuracies are within {EQUAL_ACCURACY} of each other",
        ),
        "Does the gap appear with fixed embeddings?": _among_pairs(
            tests, "glove", "with fixed GloVe vectors"
        )
        or "This study cannot say, since it lacks CNN pairs with fixed GloVe vectors.",
        "Does the thesis's GloVe effect appear?": _glove_effect(tables.get("glove_effects")),
        "What if the threshold is read as cumulative?": (
            "As a check, words are picked until together they hold the threshold's share. Then,"
            f" {effects(chosen(tests), cumulative)}. Less each arm's chance level, which allows for"
            f" how many words it picks, {effects(chosen(tests, 'above_chance'), cumulative)}."
        ),
    }
    if not chosen(tests, "frozen").empty:  # the GloVe search leaves these checks out
        findings |= _further_checks(tables)
    return {question: finding for question, finding in findings.items() if finding}


def _further_checks(tables: Tables) -> dict[str, str]:
    tests = tables["tests"]
    drift = tables["drift"].set_index(["body", "arm", "measure"])["mean"].sort_index()
    return {
        "Is it more than retraining noise?": _noise(tables),
        "Does the mask's drift explain it?": (
            "Under Partition's coalitions, an intrinsic CNN's generator changes its decision on"
            f" {drift['cnn', ARMS[0], 'drift']:.1%} of the words present. On the sample of reviews"
            f" the gap is {_gaps(tests, 'sampled')}; with the mask frozen,"
            f" {_gaps(tests, 'frozen')}."
        ),
        "What if the values converge?": (
            f"With Shapley values in place of Partition's, it is {_gaps(tests, 'converged')}."
        ),
    }


def _gaps(tests: pd.DataFrame, variant: str) -> str:
    """The CNNs' gaps in one variant."""
    by_score = chosen(tests, variant).set_index(["body", "metric"]).sort_index()
    top, f1 = (_INTERVAL.format(**by_score.loc["cnn", name]) for name in ("top_5", "f1_share_1"))
    return f"{top} in top-5 precision and {f1} in F1 at 1%"


def _among_pairs(tests: pd.DataFrame, variant: str, which_pairs: str) -> str:
    """The loss's effects in a variant that takes only some pairs. Empty if it has too few."""
    own = chosen(tests, variant)
    own = own[own["n"] > 1]
    counts = own.groupby("body", sort=False)["n"].max()
    if "cnn" not in counts:
        return ""
    pairs = joined([f"{count} {BODY_NAMES[str(body)]}" for body, count in counts.items()])
    return (
        f"Among the {pairs} pairs {which_pairs}, {effects(own)}. The CNNs' gap is"
        f" {_gaps(tests, variant)}."
    )


def _glove_effect(table: pd.DataFrame | None) -> str:
    if table is None:
        return ""
    sentences = []
    for body, own in table.dropna(subset="p").groupby("body", sort=False):
        rows = own.set_index("metric")
        changes = [
            f"{name} by {_INTERVAL.format(**rows.loc[metric])}, against the thesis's"
            f" {rows.loc[metric, 'thesis_difference']:+.3f}"
            for metric, name in (("accuracy", "accuracy"), ("f1_share_1", "F1 at 1%"))
            if metric in rows.index
        ]
        if changes:
            sentences.append(
                f"For {BODY_NAMES[str(body)]}s, GloVe changes {'; and '.join(changes)}."
            )
    if sentences:
        sentences.append("The two kinds of pair differ in their other settings too.")
    return " ".join(sentences)


def _noise(tables: Tables) -> str:
    if "noise" not in tables or tables["noise"]["n"].max() < 2:
        return "Too few of the second seed's generators keep 5 to 60% of the words to say."
    noise = tables["noise"]
    floor = noise[noise["distance"] == noise["distance"].iloc[0]].set_index("arm")
    clauses = []
    for arm in ARMS:
        row = floor.loc[arm]
        way = "further apart than" if row["difference"] > 0 else "closer than"
        way = way if row["p"] < SIGNIFICANT else "about as far apart as"
        clauses.append(f"{way} two {arm} runs ({1 - row['within_arm']:.2f})")
    scores = noise[(noise["arm"] == "either") & (noise["distance"] != floor["distance"].iloc[0])]
    further = (scores["p"] < SIGNIFICANT) & (scores["difference"] > 0)
    beyond_noise = "; ".join(scores.loc[further, "distance"]) or "none"
    within_noise = "; ".join(scores.loc[~further, "distance"]) or "none"
    return (
        f"Across seeds, the CNNs' two arms rank words with a tau of {1 - row['across_arms']:.2f}:"
        f" {', and '.join(clauses)}. Scores that differ more between the arms than between two"
        f" runs: {beyond_noise}. Scores that do not: {within_noise}. That is over the {row['n']}"
        " pairs whose second generator selects too. On the second seed, the gap is"
        f" {_gaps(tables['tests'], 'reseeded')}."
    )
