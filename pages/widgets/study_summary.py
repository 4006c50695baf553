"""The Study page's first screen, for someone who has not read the thesis."""

from typing import Any

import pandas as pd
import streamlit as st

from ...study import verdict
from ...study.aggregates import METRICS
from ...study.statistics import SIGNIFICANT
from ...study.verdict import Tables
from . import frame
from .study_memory import once

_BACKGROUND = (
    "Some networks are trained to pick a few words as evidence, and to decide from those alone."
    " This study trains each network twice on film reviews: once picking (*intrinsic*) and once"
    " reading every word (*zero\\_intrinsic*). It explains both with SHAP, and checks the"
    " explanations against the words that people marked as their reasons. It repeats a thesis by"
    " Alexander (2023)."
)
_SCORES = {
    "top_5": "The share of SHAP's five strongest words that people marked.",
    "f1_share_1": "How well the words that each hold 1% of the values match the marked ones.",
    "average_precision": "How near the top of SHAP's ranking the marked words stand.",
    "accuracy": "The share of test reviews that the network labels correctly.",
}


def show(tables: Tables) -> None:
    st.subheader(verdict.QUESTION, anchor=False)
    st.markdown(_BACKGROUND)
    headline, *grounds = once(tables, "answer", lambda: verdict.answer(tables))
    st.markdown(f"#### {frame.literal(headline)}")
    st.markdown(frame.literal(" ".join(grounds)))
    if "tests" not in tables:
        return
    tests = verdict.chosen(tables["tests"])
    of_cnns = tests[tests["body"] == "cnn"].set_index("metric")
    if of_cnns.empty:
        return
    for column, metric in zip(st.columns(len(_SCORES), border=True), _SCORES, strict=True):
        with column:
            _score(metric, of_cnns.loc[metric])
    frame.note(
        f"Means over {of_cnns['n'].max()} pairs of convolutional networks (CNNs), the kind for"
        " which the thesis found a gap. Higher is better. A difference is clear if it is"
        " significant after Holm's correction for testing many scores."
    )


def _score(metric: str, test: Any) -> None:
    judgement = "No clear difference"
    if test["p_holm"] < SIGNIFICANT:
        judgement = "Higher when picking" if test["difference"] > 0 else "Lower when picking"
    st.markdown(
        f"{METRICS[metric]}  \n**{judgement}**  \n"
        f"{test['intrinsic']:.3f} picking, {test['zero_intrinsic']:.3f} not"
    )
    baselines = f"Chance gives {(test['chance_intrinsic'] + test['chance_zero_intrinsic']) / 2:.2f}"
    if pd.notna(test["position"]):
        baselines += f", and simply taking later words first {test['position']:.2f}"
    frame.note(_SCORES[metric], f"{baselines}.")
