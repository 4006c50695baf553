"""What a study's CNNs say of the questions that the thesis left open, in sentences."""

from ..models import ARMS
from .statistics import SIGNIFICANT
from .verdict import Tables, chosen


def beyond(tables: Tables) -> dict[str, str]:
    """A finding for each question."""
    if tables["searches"].set_index("body")["pairs"].get("cnn", 0) < 2:
        return {}
    reseeded = "noise" in tables and tables["noise"]["n"].max() > 1

    def gaps(variant: str) -> str:
        tests = chosen(tables["tests"], variant).set_index(["body", "metric"]).sort_index()
        top, f1 = (
            "{difference:+.3f} ({low:+.3f} to {high:+.3f})".format(**tests.loc["cnn", metric])
            for metric in ("top_5", "f1_cumulative_50")
        )
        return f"{top} in top-5 precision and {f1} in cumulative F1 at 50%"

    drift = tables["drift"].set_index(["body", "arm", "measure"])["mean"].sort_index()
    return {
        "How large is the gap?": (
            f"Intrinsic less zero_intrinsic is {gaps('partition')}. Less each arm's chance level,"
            f" it is {gaps('above_chance')}."
        ),
        "Is it more than retraining noise?": (
            f"{_noise(tables)} On the second seed, the gap is {gaps('reseeded')}."
            if reseeded
            else "Too few of the second seed's generators keep 5 to 60% of the words to say."
        ),
        "Does the mask's drift explain it?": (
            "Under Partition's coalitions, an intrinsic generator changes its decision on"
            f" {drift['cnn', ARMS[0], 'drift']:.1%} of the words present. On the sample of reviews"
            f" the gap is {gaps('sampled')}; with the mask frozen, {gaps('frozen')}."
        ),
        "What if the values converge?": (
            f"With Shapley values in place of Partition's, it is {gaps('converged')}."
        ),
    }


def _noise(tables: Tables) -> str:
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
        f"Across seeds, the two arms rank words with a tau of {1 - row['across_arms']:.2f}:"
        f" {', and '.join(clauses)}. Scores that differ more between the arms than between two"
        f" runs: {beyond_noise}. Scores that do not: {within_noise}. That is over the {row['n']}"
        " pairs whose second generator selects too."
    )
