"""Leaderboard: which method can be trusted on this model and this data?"""

import json
from threading import Lock
from typing import Any

import streamlit as st

from ..data import SAMPLE
from ..evaluation.leaderboards import Contest, default_methods
from ..models import Model
from ..options import METHODS, UNITS, Options
from .widgets import (
    adding,
    controls,
    datasets,
    finished,
    frame,
    inputs,
    models,
    shipped_models,
    standings,
)

_MOST_TEXTS = 10_000


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = datasets.choose(width=220)
        split = datasets.choose_split(datasets.as_stored(name), width=110)
        model_name = models.choose()
        options = controls.advanced("model", without=["method"])
        adding.offer()
    model = models.load(model_name)
    opened = datasets.opened(name, model)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        methods = _chosen_methods(model, options["removal"])
        about = "They are drawn at random. A larger number keeps the results so far."
        limit = inputs.number("Most texts", 2, _MOST_TEXTS, "most_texts", width=140, help=about)
    if options["scale"] not in model.scales:
        options["scale"] = None
    options["fixed"] = controls.fixed_part(opened.dataset.examples[0])
    options["equal_budget"] = options.pop("budget") or True

    job = (opened.name, opened.version, split, model.name, model.revision, methods, options)
    if st.session_state.get("contest job") != (job, limit):
        examples = opened.part(split)
        st.session_state["contest"] = Contest(examples, model, methods, limit=limit, **options)
        st.session_state["contest job"] = job, limit
        _set_running(False)
    contest: Contest = st.session_state["contest"]
    # After Stop, the thread of the rerun before may still be measuring.
    with st.session_state.setdefault("contest turn", Lock()):
        _run(contest, ("leaderboard", job))
    if contest.done:
        _results(contest)
    else:
        _introduction(name)


def _chosen_methods(model: Model, removal: str) -> list[str]:
    offered = [*METHODS, *(f"auto-by-{unit}" for unit in UNITS if unit != Options.unit)]
    usual = default_methods(model, removal)
    chosen = inputs.several("Methods", offered, "entrants", placeholder=", ".join(usual))
    return chosen or usual


def _set_running(is_running: bool) -> None:
    st.session_state["ranking methods"] = is_running


def _run(contest: Contest, job: Any) -> None:
    """Go on while the user wants it. Otherwise get as far as an earlier visit got."""
    is_running = st.session_state["ranking methods"]
    goal = contest.total if is_running else min(finished.count(job), contest.total)
    if contest.done < goal:
        if is_running:
            st.button("Stop", on_click=_set_running, args=(False,))
        with frame.plain_errors(), frame.working() as progress:
            try:
                contest.run(progress, until=goal)
            finally:  # a click on Stop, or a closed tab, ends the run with an exception too
                finished.record(job, max(contest.done, finished.count(job)))
        _set_running(False)
        if is_running and contest.done == contest.total:
            st.rerun()  # without the Stop button
    if contest.done < contest.total:
        label = f"Rank the methods on {frame.counted(contest.total, 'text')}"
        if contest.done:
            label = f"Go on: {contest.done:,} of {contest.total:,} texts are done"
        st.button(label, type="primary", on_click=_set_running, args=(True,))


def _introduction(dataset: str) -> None:
    frame.note(
        "Each method explains each text, and is scored on faithfulness, on agreement with any"
        " rationales, on stability and on cost. Then you see which one to use for what. Long texts"
        " take minutes each, but you can stop at any time and go on later.",
        "Add data to use your own texts." if dataset == SAMPLE else "",
    )
    st.subheader("Which method to trust on ERASER Movies", anchor=False)
    shipped_models.methods()


def _results(contest: Contest) -> None:
    board = contest.leaderboard
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = (
            f"Which method to trust on {board.model}, from {frame.counted(contest.done, 'text')}"
        )
        st.subheader(frame.literal(title), anchor=False, width="stretch")
        st.download_button(
            "JSON",
            lambda: json.dumps(board.to_dict()),
            "leaderboard.json",
            on_click="ignore",
            help="Every text's figures. `wordshap.Leaderboard.load` reads the file.",
        )
    standings.show(board)
