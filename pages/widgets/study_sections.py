"""The Study page's evidence, with one function for each tab."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial

import pandas as pd
import streamlit as st

from ...charts import study as charts
from ...evaluation import CONFIDENT
from ...options import SUBSETS
from ...study import published, verdict
from ...study.aggregates import BODY_NAMES, HEADLINE_METRICS, METRICS
from ...study.baselines import f1_ceilings, shipped_rationales
from ...study.beyond import beyond
from ...study.folder import Study
from ...study.protocol import PRESETS
from ...study.verdict import Tables
from . import display, frame, inputs
from .study_memory import once
from .study_pairs import ask_for

SUBSET_HELP = (
    f"Correct: the model is right. Confident: it gives its answer {CONFIDENT:.0%} or more."
)
SCORES_HELP = (
    "Top-k precision is the share of the k strongest words that lie in the human rationale. F1 at a"
    " threshold picks each word that alone has that share of the values, as the thesis does."
    " Cumulative F1 is a check: it picks the strongest words until together they have that share."
)
_OUTCOMES = {
    "accuracy": "test accuracy",
    "f1_share_1": "F1 at 1%",
    "validation_accuracy": "validation accuracy, all trials",
}


def _has(tables: Tables, name: str) -> bool:
    if name not in tables:
        st.info("The study has not come this far.")
    return name in tables


def _search(study: Study, tables: Tables) -> None:
    frame.note(
        "A trial is excluded if its generator keeps under 5% or over 60% of the validation words,"
        " and pruned if it is still near chance half-way. The most accurate of the rest become"
        " pairs."
    )
    display.dots(charts.outcomes(tables["searches"]), "outcomes")
    display.table(tables["searches"], "searches")
    spaces = {
        f"{body}, {source}": {
            name: str(value) for name, value in asdict(protocol.searches[body]).items()
        }
        for body in study.protocol.searches
        for source, protocol in (("here", study.protocol), ("thesis preset", PRESETS["thesis"]))
    }
    display.table(
        pd.DataFrame(spaces).reset_index(names="setting"), "space", "The search space (table 4.1)"
    )
    if "generators" in tables:
        display.table(tables["generators"], "generators", "Every model's accuracy and kept share")
    shapes = ", ".join(
        f"{BODY_NAMES[row.body]} {row.shapes_among_pairs}"
        for row in tables["searches"].itertuples()
    )
    frame.note(
        f"A search settles on what works, so the pairs have few network shapes ({shapes}): the"
        " intervals speak for those. The manual's page on the study lists each departure from the"
        " thesis's protocol."
    )


def _scores(study: Study, tables: Tables) -> None:
    if not _has(tables, "tests"):
        return
    which = inputs.pills("Reviews", SUBSETS, "subset", help=SUBSET_HELP)
    tests = verdict.chosen(tables["tests"], which=which)
    for key, metrics in (("accuracies", ["accuracy"]), ("levels", list(METRICS)[1:])):
        plot = once(tables, (key, which), partial(charts.levels, tests, metrics))
        display.dots(plot, key, on_click=ask_for)
    pipelines = " and ".join(
        f"{name} {a} and {f1}" for name, (a, f1) in published.PIPELINES.items()
    )
    frame.note(
        "The thesis's tables 5.2 to 5.4 and figures 5.1 to 5.6; it gives numbers for all reviews"
        " only. Chance is as many words, picked at random. Position ranks later words first. For"
        f" ERASER's own pipelines, the thesis quotes an accuracy and F1 of: {pipelines}."
    )
    display.table(tests, "tests", "Means, t-tests, effect sizes and Holm's correction")
    ceilings = once(tables, "ceilings", lambda: f1_ceilings(shipped_rationales()))
    display.dots(once(tables, "ceilings chart", partial(charts.ceilings, ceilings)), "ceilings")
    frame.note(
        "At a threshold of 50%, at most two words can be picked, so F1 has a ceiling. It is shown"
        " for ERASER Movies' test reviews, cut to three of the thesis's input sizes. Where a"
        " published figure lies above it, that figure cannot have come from the thesis's definition"
        " at that input size."
    )
    display.table(ceilings, "ceilings")


def _rankings(study: Study, tables: Tables) -> None:
    if _has(tables, "ranks"):
        display.dots(charts.percentiles(tables["ranks"]), "percentiles", ask_for)
        frame.note(
            "Table 5.1. At 100, a model ranks words more like its twin than like any other model of"
            " its architecture, by Kendall's tau. Twins share their seed, which favours this."
        )
        display.table(tables["ranks"], "ranks")


def _hyperparameters(study: Study, tables: Tables) -> None:
    if not _has(tables, "hyperparameters"):
        return
    display.dots(charts.hyperparameters(tables["hyperparameters"]), "importance")
    frame.note(
        "Figure 5.7, over all trials: a random forest's importances, and linear correlations. The"
        " thesis gives no numbers, and says that GloVe lowered its CNNs' accuracy.",
        "This search's GloVe trials are left out: uncentred vectors stalled their training."
        if study.has_uncentred_glove
        else "",
    )
    display.table(tables["hyperparameters"], "hyperparameters")
    if not _has(tables, "regressions"):
        return
    outcome = inputs.pills("Regression of", _OUTCOMES, "regression")
    rows = tables["regressions"][tables["regressions"]["outcome"] == outcome]
    display.dots(charts.regressions(rows), "regressions")
    frame.note(
        "Tables 5.5 to 5.10. Beyond ±2, a setting matters at about the 5% level. One that did not"
        " vary among these models has no dot."
    )
    display.table(rows, "regressions")


def _beyond(study: Study, tables: Tables) -> None:
    if not (said := once(tables, "beyond", partial(beyond, tables))):
        st.info("This takes two CNN pairs at least.")
        return
    for question, finding in said.items():
        st.markdown(f"**{question}** {frame.literal(finding)}")
    plot = once(
        tables, "variants", partial(charts.variants, tables["tests"], "cnn", HEADLINE_METRICS)
    )
    display.dots(plot, "variants", on_click=ask_for)
    display.table(tables["tests"][tables["tests"]["variant"] != "partition"], "variants")
    if "glove_effects" in tables:
        display.table(tables["glove_effects"], "glove", "GloVe pairs less trainable pairs")
    if "noise" in tables:
        display.dots(
            once(tables, "noise", partial(charts.noise_floor, tables["noise"])),
            "noise",
            ask_for,
        )
        display.table(tables["noise"], "noise")
    display.dots(
        once(tables, "drift", partial(charts.drift, tables["drift"])), "drift", on_click=ask_for
    )
    display.table(tables["drift"], "drift")


SECTIONS: dict[str, Callable[[Study, Tables], None]] = {
    "Search": _search,
    "Scores": _scores,
    "Rankings": _rankings,
    "Hyperparameters": _hyperparameters,
    "Past the thesis": _beyond,
}
