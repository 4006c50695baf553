"""Explain: type a text, and see which words drove each chosen model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from ..charts import text, views, wording
from ..data import as_document
from ..evaluation import known_label
from ..explainers import Explanation
from ..exports.code import explanation_code
from ..models import DEFAULT_MODEL, Model
from . import controls, export, frame, links, results, widgets
from .what_if import WhatIf

_PREDICTED = "as predicted"
_INTERACTING_WORDS = 40


def page() -> None:
    offered = controls.offered_models()
    _follow_link(offered)
    typed = controls.text_box()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    controls.choose_added("models", several=True)
    st.session_state.setdefault("models", [DEFAULT_MODEL])
    names = row.multiselect(
        "Models", offered, key="models", help=controls.model_help(), persist_state="session"
    )
    classes = row.container(width=145)
    with row:
        view = widgets.pills("View", views.VIEWS)
        options = controls.advanced()
    if not names:
        st.info("Choose a model.")
        return

    what_if = WhatIf(as_document(typed))
    models = [controls.load(name) for name in names]
    labels = dict.fromkeys(label for model in models for label in model.labels)
    chosen = classes.selectbox("Class", [_PREDICTED, *labels], key="class", persist_state="session")
    target = None if chosen == _PREDICTED else chosen
    link = {"text": typed, "models": names, "class": chosen, "view": view}
    for index, model in enumerate(models):
        with st.container(border=True), frame.plain_errors():
            own = options | {"target": known_label(model, target)}
            explanation = _result(what_if, models, index, own, link)
            target = target or explanation.target  # one class for all: the first's prediction


def _follow_link(offered: Sequence[str]) -> None:
    query = st.query_params
    if asked := query.get_all("models"):
        st.session_state["models"] = [name for name in dict.fromkeys(asked) if name in offered]
        if missing := [name for name in asked if name not in offered]:
            links.not_here(", ".join(missing))
    if query.get("view") in views.VIEWS:
        st.session_state["View"] = query["view"]
    if "class" in query:
        st.session_state["class"] = query["class"]
    for name in {"models", "view", "class"} & set(query):
        del query[name]


def _result(
    what_if: WhatIf,
    models: Sequence[Model],
    index: int,
    options: dict[str, Any],
    link: dict[str, Any],
) -> Explanation:
    document, model, view, key = what_if.document, models[index], link["view"], f"explain{index}"
    heading = st.container(horizontal=True, vertical_alignment="center", key=f"heading-{key}")
    card = model.card
    about = frame.literal(f"{card.description}: {card.summary()}") if card else None
    heading.markdown(f"**{frame.literal(model.name)}**", help=about, width="content")
    short = len(document.spans) <= _INTERACTING_WORDS
    options["interactions"] = options["method"] == "auto" and short
    e = results.explained(document, model, options, key)
    heading.html(text.probabilities(e))
    frame.warn(e.notes)
    marks = results.marks_of(document, model, e.unit)
    if view == "bars":
        clicks = what_if.struck(e), partial(what_if.toggle, e)
        figures = results.bars(e, [views.panel(e)], marks, key, views.title(e), *clicks)
    else:
        figures = {view: views.plot(e, view)}
        widgets.chart(figures[view], f"{key}-{view}", wide=False)
    with heading:
        export.offer(e, figures, partial(explanation_code, e, view=view), key, link)
    frame.note(wording.reading(e), wording.account(e), wording.pairs(e))
    results.trust([e], key)
    if not index:
        what_if.controls(e, models)
    what_if.tinted_text(e, marks, key)
    return e
