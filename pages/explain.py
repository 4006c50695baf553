"""Explain: type a text, and see which words drove each chosen model."""

from typing import Any

import streamlit as st

from ..charts import text, views, wording
from ..data import Document, as_document
from ..evaluation import known_label
from ..explainers import Explanation
from ..models import DEFAULT_MODEL, Classifier
from . import controls, frame, results

_PREDICTED = "the predicted class"
_INTERACTING_WORDS = 40


def page() -> None:
    typed = controls.text_box()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    controls.choose_added("models", several=True)
    st.session_state.setdefault("models", [DEFAULT_MODEL])
    names = row.multiselect(
        "Models", controls.offered_models(), key="models", persist_state="session"
    )
    classes = row.container(width=200)
    view = row.segmented_control(
        "View", views.VIEWS, default="bars", required=True, key="view", persist_state="session"
    )
    with row:
        options = controls.advanced()
    if not names:
        st.info("Choose a model.")
        return

    document = as_document(typed)
    models = [controls.load(name) for name in names]
    labels = dict.fromkeys(label for model in models for label in model.labels)
    chosen = classes.selectbox("Class", [_PREDICTED, *labels], key="class", persist_state="session")
    target = None if chosen == _PREDICTED else chosen
    for index, model in enumerate(models):
        with st.container(border=True), frame.plain_errors():
            own = options | {"target": known_label(model, target)}
            explanation = _result(document, model, own, view, f"explain{index}")
            target = target or explanation.target  # one class for all: the first's prediction


def _result(
    document: Document, model: Classifier, options: dict[str, Any], view: str, key: str
) -> Explanation:
    heading = st.container(horizontal=True, vertical_alignment="center", gap="small")
    about = (
        frame.literal(f"{model.card.description}: {model.card.summary()}") if model.card else None
    )
    heading.markdown(f"**{frame.literal(model.name)}**", help=about, width="content")
    options["interactions"] = (
        options["method"] == "auto" and len(document.spans) <= _INTERACTING_WORDS
    )
    explanation = results.explained(document, model, options, key)
    heading.html(text.probabilities(explanation), width="content")
    frame.warn(explanation.notes)
    marks = results.marks_of(document, model, explanation.unit)
    if view == "bars":
        results.bars(explanation, [views.panel(explanation)], marks, key, views.title(explanation))
    else:
        frame.chart(views.plot(explanation, view), key, wide=False)
    results.tinted_text(explanation, marks)
    frame.note(wording.account(explanation), wording.pairs(explanation))
    results.trust([explanation], key)
    return explanation
