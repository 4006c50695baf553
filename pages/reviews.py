"""Reviews: SHAP values beside the human rationale and the generator's mask."""

from typing import Any

import streamlit as st

from ..charts import views, wording
from ..data import Example
from ..evaluation import known_label
from . import agreement, controls, datasets, finder, frame, results


def page() -> None:
    left, right = st.columns([5, 14], gap="medium")
    with left:
        datasets.offer()
        dataset = datasets.choose()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.choose_added("model")
            name = frame.linked_select("Model", controls.offered_models(), "model")
            options = controls.advanced()
        example = finder.find(dataset, name)
    if example:
        with right, frame.plain_errors():
            _review(example, name, options)


def _review(example: Example, name: str, options: dict[str, Any]) -> None:
    heading = st.empty()
    model = controls.load(name)
    options |= {"target": known_label(model, example.label)}
    explanation = results.explained(example, model, options, "review")
    label = f"labelled {example.label}" if example.label else "no label"
    facts = f" · {label} · {len(example.words):,} words"
    heading.markdown(f"**{frame.literal(example.id)}**{frame.literal(facts)}")
    frame.warn(explanation.notes)
    agreement.show(example, model, explanation, options)
    marks = results.marks_of(example, model, explanation.unit)
    results.bars(explanation, [views.panel(explanation)], marks, "review", views.title(explanation))
    results.tinted_text(explanation, marks)
    frame.note(wording.account(explanation))
    results.trust([explanation], "review")
