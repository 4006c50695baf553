"""Dataset: explain every text, and see what the model relies on."""

from functools import partial
from threading import Lock
from typing import Any

import streamlit as st

from ..charts import html_surveys, surveys
from ..evaluation import Survey
from ..models import Model
from .widgets import (
    adding,
    controls,
    datasets,
    display,
    export,
    finished,
    frame,
    inputs,
    models,
    picks,
    survey_texts,
)

_TEXTS = "survey-texts"
_RANKINGS = {"reliance": "over all texts", "when_present": "where present"}


class _Enough(Exception):
    """Ends a survey's run once it is back where it was."""


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = datasets.choose(width=220)
        split = datasets.choose_split(datasets.as_stored(name), width=110)
        model_name = models.choose()
        unit = controls.unit()
        options = controls.advanced("model") | {"unit": unit}
        adding.offer()
    model = models.load(model_name)
    opened = datasets.opened(name, model)
    if options["scale"] not in model.scales:
        options["scale"] = None
    options["fixed"] = controls.fixed_part(opened.dataset.examples[0])
    job = (opened.name, opened.version, split, model.name, model.revision, options)
    survey = _survey(job, opened, split, model, options)
    # After Stop, the thread of the rerun before may still be adding its last text.
    with st.session_state.setdefault("survey turn", Lock()):
        _run(survey, job)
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
        by = inputs.pills("Mean value", _RANKINGS, "ranking", help=about)
        export.offer_survey(survey, opened.loading(split), by)
    _say_if_too_small(survey, by)
    picks.html(
        html_surveys.reliance(survey, by),
        "words",
        partial(survey_texts.show_word, survey),
        answer_in=_TEXTS,
    )
    frame.note(
        "Each text counts for the class that was predicted. In brackets is the number of texts that"
        " hold the word; click its bar to read them. Whiskers are 95% intervals.",
        "" if unit == "word" else f"Each word takes an equal share of the value of its {unit}.",
    )
    if (classes := len(survey.class_sizes())) > surveys.MOST_CLASSES:
        frame.note(
            f"The chart shows the {surveys.MOST_CLASSES} most predicted of {classes:,} classes."
            " The table of every word has them all."
        )
    left, right = st.columns([2, 5], gap="medium")
    with left:
        _confusion(survey)
    with right, st.container(key=_TEXTS):
        survey_texts.show(survey, survey.top_words(by=by))
    display.table(survey.words(), "words", "Every word")
    display.table(survey.texts(), "texts", "Every text")


def _survey(
    job: object, opened: datasets.Opened, split: str, model: Model, options: dict[str, Any]
) -> Survey:
    """A visitor holds one survey. The texts of earlier ones come back from the cache."""
    if st.session_state.get("survey job") != (job, opened.labels):
        st.session_state["survey"] = Survey(opened.part(split), model, **options)
        st.session_state["survey job"] = job, opened.labels
        _set_running(False)
    return st.session_state["survey"]


def _set_running(is_running: bool) -> None:
    st.session_state["surveying"] = is_running


def _run(survey: Survey, job: object) -> None:
    """Go on while the user wants it. Otherwise get as far as an earlier visit got."""
    total, is_running = len(survey.examples), st.session_state["surveying"]
    reached = finished.count(job)
    if survey.left and is_running:
        st.button("Stop", on_click=_set_running, args=(False,))
    if survey.left and (is_running or total - survey.left < reached):
        _explain(survey, job, total if is_running else reached)
        _set_running(False)
        if is_running and not survey.left:
            st.rerun()  # without the Stop button
    if survey.left:
        label = f"Go on: {survey.done:,} of {total:,} texts are done"
        if not survey.done:
            label = f"Explain all {total:,} texts" if total > 1 else "Explain the text"
        st.button(label, type="primary", on_click=_set_running, args=(True,))


def _explain(survey: Survey, job: object, goal: int) -> None:
    total = len(survey.examples)
    with frame.plain_errors(), frame.working() as progress:

        def report(share: float, doing: str) -> None:
            if total - survey.left >= goal:
                raise _Enough
            progress(share, doing)

        try:
            survey.run(report)
        except _Enough:
            pass
        finally:  # a click on Stop, or a closed tab, ends the run with an exception too
            finished.record(job, max(total - survey.left, finished.count(job)))


def _say_if_too_small(survey: Survey, by: str) -> None:
    top = survey.top_words(by=by)
    unsure = int((~(top[by].abs() > top[f"{by}_margin"])).sum())
    if 2 * unsure > len(top):
        frame.notice(
            f"This survey of {frame.counted(survey.done, 'text')} is too small to rank words:"
            f" the intervals of {unsure} of these {len(top)} reach across zero."
        )


def _confusion(survey: Survey) -> None:
    correct, counts = survey.texts()["correct"].dropna(), survey.confusion()
    if len(correct):
        about = "Of the texts whose label is one of the model's classes."
        st.markdown(
            f"**Right on {correct.sum():,} of {len(correct):,} ({correct.mean():.1%})**", help=about
        )
    if 0 < counts.size <= surveys.MOST_CELLS:
        picks.html(
            html_surveys.confusion(counts),
            "cells",
            partial(survey_texts.show_cell, counts),
            answer_in=_TEXTS,
        )
    elif counts.size:
        display.table(counts.reset_index(), "confusion", "Labels and predictions")
