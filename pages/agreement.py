"""How far an explanation agrees with a review's rationale, beside chance."""

import textwrap
from typing import Any

import streamlit as st

from ..data import Example
from ..evaluation import KEPT_SHARE, caveats, rationale_scores
from ..evaluation.scoring import missed_evidence
from ..explainers import Explanation, explain
from ..models import Model
from . import frame, results

_METRICS = {
    "average_precision": ("Average precision", "How well the values rank rationale words first."),
    "token_f1": ("Token F1", f"Overlap of the rationale with the top {KEPT_SHARE:.0%} of words."),
    "top_5": ("Top-5 precision", "The share of the five strongest words in the rationale."),
    "top_20": ("Top-20 precision", "The share of the twenty strongest words in the rationale."),
    "mask_f1": (
        "Generator F1",
        "Overlap of the rationale with the words that the generator keeps.",
    ),
}


def show(example: Example, model: Model, explanation: Explanation) -> None:
    if not example.rationale:
        frame.note("This text has no rationale to compare with.")
        return
    if explanation.target != explanation.predicted:  # scores rank words toward the prediction
        options: dict[str, Any] = explanation.settings | {"target": None}
        with frame.working() as progress:
            explanation = explain(example, model, progress=progress, **options)
    scores = rationale_scores(explanation, example, results.kept_by(model, example))
    if not scores:
        frame.note("None of the rationale lies in the words that the model read.")
        return
    with st.container(horizontal=True):
        for name, (label, meaning) in _METRICS.items():
            if name in scores:
                chance = f"chance {scores[f'{name}_chance']:.2f}"
                flat: dict[str, Any] = {"delta_color": "off", "delta_arrow": "off"}
                st.metric(label, f"{scores[name]:.2f}", chance, help=meaning, **flat)
    frame.note(*caveats(model, example))


def missed(example: Example, explanation: Explanation) -> None:
    if example.rationale:
        passages, count = missed_evidence(explanation, example)
        quotes = " ".join(
            f"“{textwrap.shorten(each, 90, placeholder='…')}”" for each in passages[:8]
        )
        frame.note(
            f"Of the rationale's {count} passages, {len(passages)} do not speak for"
            f" {explanation.target} in this model's values{':' if passages else '.'}",
            quotes + " …" * (len(passages) > 8),
        )
