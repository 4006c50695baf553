"""Dataset: explain every text, and see what the model relies on."""

from functools import partial
from threading import Lock
from typing import Any

import streamlit as st

from ..charts import surveys
from ..evaluation import Survey
from ..exports.code import survey_code
from ..models import Model
from . import adding, controls, datasets, export, frame, links, survey_texts, widgets

_RANKINGS = {"over all texts": "reliance", "where present": "when_present"}


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = datasets.choose(width=220)
        splits = [*datasets.as_stored(name).splits, datasets.ANY]
        split = (
            links.linked_select("Split", splits, "split", width=110) if splits[1:] else splits[0]
        )
        model = controls.one_model()
        options = controls.advanced()
        adding.offer()
    opened = datasets.opened(name, model)
    survey = _survey(opened, split, model, options)
    # After Stop, the thread of the rerun before may still be adding its last text.
    with st.session_state.setdefault("survey turn", Lock()):
        _run(survey)
    frame.warn(survey.notes)
    if not survey.done:
        frame.note(
            "Then you see the words that the model relies on, its confusion matrix, and where it is"
            " right for the wrong reason. You can stop at any time, and go on later."
        )
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(f"What {frame.literal(model.name)} relies on", anchor=False, width="stretch")
        about = "Over all texts of a class, a frequent word counts for more than a rare one."
        by = _RANKINGS[widgets.pills("Mean value", list(_RANKINGS), about)]
        figure = surveys.reliance(survey, by)
        code = partial(survey_code, survey, opened.loading(split), by)
        export.offer(survey, {"words": figure}, code, "survey")
    widgets.chart(figure, "reliance", on_click=partial(survey_texts.show_word, survey))
    frame.note(
        "Each text counts for the class that was predicted. In brackets is the number of texts that"
        " hold the word; click its bar to read them. Whiskers are 95% intervals."
    )
    left, right = st.columns([2, 5], gap="medium")
    with left:
        _confusion(survey)
    with right:
        survey_texts.show(survey, survey.top_words(by=by))
    widgets.table(survey.words(), "words", "Every word")
    widgets.table(survey.texts(), "texts", "Every text")


def _survey(opened: datasets.Opened, split: str, model: Model, options: dict[str, Any]) -> Survey:
    """A visitor holds one survey. The texts of earlier ones come back from the cache."""
    job = (opened.key, split, model.name, model.revision, options)
    if st.session_state.get("survey job") != job:
        survey = Survey(opened.part(split), model, **options)
        st.session_state.update({"survey job": job, "survey": survey, "surveying": False})
    return st.session_state["survey"]


def _run(survey: Survey) -> None:
    total = len(survey.examples)
    if not survey.left:
        return
    if not st.session_state["surveying"]:
        label = f"Go on: {survey.done:,} of" if survey.done else "Explain all"
        start = partial(links.remember, "surveying", True)
        st.button(f"{label} {total:,} texts", type="primary", on_click=start)
        return
    st.button("Stop", on_click=partial(links.remember, "surveying", False))
    with frame.plain_errors(), frame.working() as progress:
        survey.run(progress)
        st.rerun()
    st.session_state["surveying"] = False


def _confusion(survey: Survey) -> None:
    correct, counts = survey.texts()["correct"].dropna(), survey.confusion()
    if len(correct):
        about = "Of the texts whose label is one of the model's classes."
        st.markdown(
            f"**Right on {correct.sum():,} of {len(correct):,} ({correct.mean():.1%})**", help=about
        )
    if 0 < counts.size <= surveys.MOST_CELLS:
        widgets.chart(
            surveys.confusion(counts), "confusion", False, partial(survey_texts.show_cell, counts)
        )
    elif counts.size:
        widgets.table(counts.reset_index(), "confusion", "Labels and predictions")
