"""Reviews: SHAP values beside the human rationale and the generator's mask."""

from functools import partial
from typing import Any

import streamlit as st

from ..charts import views, wording
from ..data import Example
from ..evaluation import known_label
from ..exports.code import explanation_code
from ..models import Model, twin_of
from . import adding, agreement, controls, datasets, export, finder, frame, links, results
from .what_if import WhatIf


def page() -> None:
    with st.container(key="result-first"):
        left, right = st.columns([5, 14], gap="medium")
    with left:
        adding.offer()
        dataset = datasets.choose()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            model = controls.one_model()
            options = controls.advanced()
        opened = datasets.opened(dataset, model)
        example = finder.find(opened, model)
    if example:
        with right, frame.plain_errors():
            _review(example, opened.loading(), model, options)


def _review(example: Example, loading: str, model: Model, options: dict[str, Any]) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    label = f"labelled {example.label}" if example.label else "no label"
    facts = f" · {label} · {len(example.words):,} words"
    heading.markdown(f"**{frame.literal(example.id)}**{frame.literal(facts)}", width="stretch")
    options |= {"target": known_label(model, example.label)}
    e = results.explained(example, model, options, "review")
    frame.warn(e.notes)
    agreement.show(example, model, e)
    what_if, marks = WhatIf(example), results.marks_of(example, model, e.unit)
    clicks = what_if.struck(e), partial(what_if.toggle, e)
    figures = results.bars(e, [views.panel(e)], marks, "review", views.title(e), *clicks)
    with heading:
        if (twin := twin_of(model.name)) and st.button("Compare with its twin"):
            links.go_to("compare", on="a review", two="models", first=model.name, second=twin)
        export.offer(e, figures, partial(explanation_code, e, example, loading), "review")
    what_if.controls(e, [model])
    what_if.tinted_text(e, marks, "review")
    agreement.missed(example, e)
    frame.note(wording.reading(e), wording.account(e))
    results.trust([e], "review")
