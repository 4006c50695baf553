"""The tables of a study's findings, each a list of rows for one architecture."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..evaluation import mean_interval
from ..evaluation.comparison import counterpart_percentiles
from ..models import ARMS
from ..options import SUBSETS
from . import published
from .aggregates import HEADLINE_METRICS, METRICS, VARIANTS, all_scores, model_means, review_scores
from .folder import Study, Trial
from .statistics import importance, paired, regression, unpaired

Rows = Iterator[dict[str, Any]]
INTRINSIC, ZERO = ARMS
_SHAPE = ("embedding", "input_size", "hidden_size", "heads", "layers")


def searches(study: Study, body: str) -> Rows:
    """How far the search has come, and the same of the GloVe search beside it."""
    row = _search_counts(study, body)
    glove = {"pairs": len(study.glove_pair_numbers(body))}
    if study.glove_arm and body in study.glove_arm.protocol.searches:
        glove = _search_counts(study.glove_arm, body)
        row["finished"] = glove.pop("finished") and row["finished"]
    yield row | {f"glove_{name}": count for name, count in glove.items()}


def _search_counts(study: Study, body: str) -> dict[str, Any]:
    trials, planned = study.trials(body), study.protocol.searches[body]
    outcomes = Counter(trial.outcome for trial in trials)
    numbers = study.pair_numbers(body)
    shapes = {tuple(t.parameters[name] for name in _SHAPE) for t in trials if t.number in numbers}
    pairs = len(numbers)
    ranked = not pairs or study.taus(body) is not None
    return {
        "trials": len(trials),
        **{outcome: outcomes[outcome] for outcome in ("eligible", "excluded", "pruned")},
        "pairs": pairs,
        "shapes_among_pairs": len(shapes),
        "planned_trials": planned.trials,
        "planned_pairs": planned.pairs,
        "finished": len(trials) == planned.trials
        and pairs == min(planned.pairs, outcomes["eligible"])
        and ranked,
    }


def tests(study: Study, body: str) -> Rows:
    """Tables 5.2 to 5.4 and figures 5.1 to 5.6, and the same for each further way of explaining."""
    for variant in VARIANTS:
        thesis = variant == "partition"
        for which in SUBSETS if thesis else ("all",):
            scores = review_scores(study, body, variant, which)
            if scores.empty:
                continue
            means = model_means(scores)
            for metric in METRICS:
                if metric not in scores or (metric, which) == ("accuracy", "correct"):
                    continue
                chance = _chance(means, metric).mean()
                position = means.get(f"{metric}_position")
                yield {
                    "variant": variant,
                    "subset": which,
                    "metric": metric,
                    **means[metric].mean(),
                    **paired(means[metric, INTRINSIC], means[metric, ZERO]),
                    **chance.add_prefix("chance_"),
                    "position": np.nan if position is None else position.mean().mean(),
                    **(published.published_test(body, metric) if thesis and which == "all" else {}),
                }


def _chance(means: pd.DataFrame, metric: str) -> pd.DataFrame:
    """For each pair and arm, what as many words picked at random would score, or a coin."""
    return means.get(f"{metric}_chance", pd.DataFrame(0.5, means.index, ARMS))


def glove_effects(study: Study, body: str) -> Rows:
    """Pairs with GloVe's vectors less pairs with trainable ones. A pair is one observation."""
    with_glove = review_scores(study, body, "glove")
    trainable = review_scores(study, body, "partition")
    trainable = trainable[~trainable["pair"].isin(study.glove_pair_numbers(body))]
    if with_glove.empty or trainable.empty:
        return
    groups = {"glove": model_means(with_glove), "trainable": model_means(trainable)}
    for metric in ("accuracy", *HEADLINE_METRICS):
        scores = {name: means[metric].mean(axis=1) for name, means in groups.items()}
        # The two searches may settle on different input sizes, which moves chance.
        above_chance = [
            scores[name] - _chance(means, metric).mean(axis=1) for name, means in groups.items()
        ]
        yield {
            "metric": metric,
            **{name: of_pairs.mean() for name, of_pairs in scores.items()},
            **unpaired(scores["glove"], scores["trainable"]),
            **{f"above_chance_{name}": figure for name, figure in unpaired(*above_chance).items()},
            **published.glove_effect(body, metric),
        }


def generators(study: Study, body: str) -> Rows:
    """Every model that was explained."""
    scores = all_scores(study, body)
    names = ["validation_accuracy", "accuracy", "validation_kept_share", "kept_share"]
    names += ["drift", "kept_lost", "mask_f1", "mask_f1_chance"]
    models = scores[scores["variant"] == "partition"].groupby(["pair", "arm", "seed"])
    table = models[names].mean()
    table["reviews_without_rationale"] = models.size() - models["top_1"].count()
    if "error" in scores:
        table["converged_error"] = scores.groupby(["pair", "arm", "seed"])["error"].mean()
    yield from table.reset_index().to_dict("records")


def ranks(study: Study, body: str) -> Rows:
    """Table 5.1."""
    taus = np.array(study.taus(body) or [], dtype=float)
    if len(taus) > 2:
        own = np.arange(len(taus))
        mean, low, high = mean_interval(
            pd.Series(counterpart_percentiles(taus, (own ^ 1).tolist())).groupby(own // 2).mean()
        )
        yield {
            "percentile": mean,
            "low": low,
            "high": high,
            "thesis": published.PERCENTILES[body],
            "tau_with_twin": pd.Series(taus[own, own ^ 1]).mean(),
            "tau_with_others": pd.Series(taus[own[:, None] // 2 != own // 2]).mean(),
        }


def noise(study: Study, body: str) -> Rows:
    """Across two seeds: how far apart the two arms are, and two runs of one arm."""
    second = review_scores(study, body, "reseeded")
    if second.empty:
        return
    b = model_means(second)
    a = model_means(review_scores(study, body, "partition")).loc[b.index]
    distances = {"1 - Kendall's tau": (1 - a["tau_other_arm"].mean(axis=1), 1 - a["tau_same_arm"])}
    for metric in HEADLINE_METRICS:
        swapped = b[metric].rename(columns={INTRINSIC: ZERO, ZERO: INTRINSIC})
        across, within = (a[metric] - swapped).abs().mean(axis=1), (a[metric] - b[metric]).abs()
        distances[METRICS[metric]] = (across, within)
    for name, (across, within) in distances.items():
        for arm, floor in {"either": within.mean(axis=1), **dict(within.items())}.items():
            means = {"across_arms": across.mean(), "within_arm": floor.mean()}
            yield {"distance": name, "arm": arm, **means, **paired(across, floor)}


def drift(study: Study, body: str) -> Rows:
    means = model_means(review_scores(study, body, "partition"))
    for measure in ("kept_share", "drift", "kept_lost"):
        for arm in ARMS:
            mean, low, high = mean_interval(means[measure, arm])
            yield {"measure": measure, "arm": arm, "mean": mean, "low": low, "high": high}


def hyperparameters(study: Study, body: str) -> Rows:
    """Figure 5.7: what decided validation accuracy, over all trials."""
    trials = _sound_trials(study, body)
    if len({trial.accuracy for trial in trials}) > 1:
        parameters, accuracy = _trial_table(trials)
        yield from importance(parameters, accuracy).to_dict("records")


def regressions(study: Study, body: str) -> Rows:
    """Tables 5.5 to 5.10. Twins share their settings, so a pair's mean is one observation."""
    parameters, _ = _trial_table(study.trials(body))
    accuracy = pd.Series({trial.number: trial.accuracy for trial in _sound_trials(study, body)})
    means = model_means(review_scores(study, body, "partition"))
    outcomes = {name: means[name].mean(axis=1).dropna() for name in ("accuracy", "f1_share_1")}
    for name, outcome in {**outcomes, "validation_accuracy": accuracy}.items():
        table = regression(parameters.loc[outcome.index, list(published.PREDICTORS[1:])], outcome)
        if theirs := published.REGRESSIONS.get((body, name)):
            fit, coefficients, t, p = theirs
            table = table.assign(
                thesis_coefficient=coefficients, thesis_t=t, thesis_p=p, thesis_r_squared=fit
            )
        yield from ({"outcome": name, **row} for row in table.to_dict("records"))


def _sound_trials(study: Study, body: str) -> list[Trial]:
    """Trials with uncentred GloVe vectors measure that fault, not GloVe."""
    trials = study.trials(body)
    if study.has_uncentred_glove:
        return [trial for trial in trials if not trial.uses_glove]
    return trials


def _trial_table(trials: list[Trial]) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.DataFrame([trial.parameters for trial in trials], [t.number for t in trials])
    embedding = table.pop("embedding").str.partition("-")
    table = table.assign(glove=embedding[0] == "glove", embedding_size=embedding[2].astype(int))
    return table, pd.Series([trial.accuracy for trial in trials], table.index)
