"""Reviews: read a dataset's texts, with their values beside the human rationale."""

from typing import Any

import streamlit as st

from ..charts import text, wording
from ..data import Example, match_label
from ..explainers import Explanation
from ..models import twin_of
from .widgets import (
    adding,
    address,
    agreement,
    controls,
    datasets,
    export,
    finder,
    frame,
    inputs,
    models,
    results,
    review_list,
)
from .widgets.what_if import WhatIf
from .widgets.words import Words


def page() -> None:
    with st.container(key="result-first"):
        left, right = st.columns([5, 13], gap="medium")
    with right, st.container(horizontal=True, vertical_alignment="center"):
        steps = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        unit = controls.unit(label_visibility="collapsed")
        options = controls.advanced("model") | {"unit": unit}
    with left:
        adding.offer()
        dataset = datasets.choose()
        model = models.load(name := models.choose())
        opened = datasets.opened(dataset, model)
        found = finder.find(opened, model, options)
    if found is None:
        return
    with steps:
        review_list.steps(found)
    with right, st.container(key="results", gap="xsmall"), frame.plain_errors():
        _review(found.example, opened.loading(), name, options)


def _review(example: Example, loading: str, name: str, options: dict[str, Any]) -> None:
    state = address.current()
    label = match_label(example.label, models.labels_of(name))
    options["fixed"] = controls.fixed_part(example)
    e = results.explained(example, name, options, state.reviews.refined)
    # At even odds there is no prediction to explain, so the label takes its place.
    if label not in (None, e.target) and (state.toward == "label" or e.predicted is None):
        e = results.explained(example, name, options | {"target": label}, state.reviews.refined)
    shown, chart = results.leading(example, e)
    what_if = WhatIf(example, "reviews")
    what_if.flip_if_asked(e)
    words = Words(chart, "reviews", "review")

    with st.container(horizontal=True, vertical_alignment="center", key="heading-review"):
        st.markdown(_title(example, e), width="content")
        st.html(text.probabilities(e))
        if twin := twin_of(name):
            choices = {"on": "a review", "compared": "models", "compared_review": None}
            choices |= {"first": name, "second": twin}
            address.page_link("compare", "Compare with its twin", choices)
        typed = ("reviews.edit", "reviews.second_edit")
        export.offer([e], "review", typed, loading)
    frame.warn(results.notes(e, shown))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            agreement.scores(example, e)
        if label is not None and e.predicted in e.labels and e.predicted != label:
            classes = {"prediction": "Prediction", "label": "Label"}
            inputs.pills("Class to explain", classes, "toward", label_visibility="collapsed")
    words.show(shown, with_text=True)
    what_if.controls(shown)
    what_if.answer({name: e}, "review")
    what_if.edited(name, e)
    agreement.missed(example, e, "review")
    frame.note(wording.reading(shown), wording.account(shown), *agreement.caveats_of(name, example))
    results.trust([e], [shown], "reviews")


def _title(example: Example, e: Explanation) -> str:
    label = match_label(example.label, e.classes)
    facts = [f"labelled {example.label}" if example.label else "no label"]
    if label is not None and e.predicted not in (None, label):
        facts.append(f"wrongly predicted {e.predicted}")
    return f"**{frame.literal(example.id)}** · {frame.literal(', '.join(facts))}"
