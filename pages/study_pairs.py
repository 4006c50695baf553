"""From one of the study's means to the pairs behind it, and on to their reviews."""

from functools import partial

import numpy as np
import streamlit as st

from ..charts import study as charts
from ..charts import text
from ..data import MOVIES, stored_datasets
from ..options import SUBSETS
from ..study import aggregates
from ..study.aggregates import BODY_NAMES, MEASURES, VARIANTS, Aggregate
from ..study.folder import Study
from . import datasets, frame, links, widgets


def ask_for(key: str) -> None:
    """``key`` is an Aggregate's fields, joined by spaces."""
    for name, value in Aggregate(*key.split())._asdict().items():
        st.session_state[f"behind-{name}"] = value
    st.session_state["behind"] = True


def show_if_asked(study: Study) -> None:
    if st.session_state.pop("behind", False):
        _dialog(study)


@st.dialog("Pairs and reviews", width="large")
def _dialog(study: Study) -> None:
    with frame.plain_errors():
        _pairs(study)


def _pairs(study: Study) -> None:
    bodies = [body for body in study.protocol.searches if study.pair_numbers(body)]
    row = st.container(horizontal=True)
    aggregate = Aggregate(
        row.selectbox(
            "Architecture", bodies, format_func=BODY_NAMES.__getitem__, key="behind-body"
        ),
        row.selectbox("Score", MEASURES, format_func=MEASURES.__getitem__, key="behind-metric"),
        row.selectbox(
            "Values", VARIANTS, format_func=lambda v: VARIANTS[v].name, key="behind-variant"
        ),
        row.selectbox("Reviews", SUBSETS, key="behind-subset"),
    )
    pairs = aggregates.pairs_behind(study, aggregate)
    if pairs.empty:
        st.info("The study has no such figure.")
        return
    left, right = st.columns(2)
    choice = f"pair-{aggregate.body}"
    with left:
        pair = st.selectbox(
            "Pair: click its dot, or choose it here", pairs["pair"].tolist(), key=choice
        )
        figure = charts.pair_scatter(pairs, MEASURES[aggregate.metric], pair)
        widgets.chart(figure, "pairs", False, partial(links.remember, choice))
    reviews = aggregates.reviews_behind(study, aggregate, pair)
    with right:
        review = widgets.pick_from(reviews.round(3), "Review", f"review-{pair}-{aggregate}", 300)
    widgets.table(pairs, "pairs", "The pairs and their settings")
    widgets.table(reviews, "reviews", "This pair's reviews")
    _review(study, aggregate.body, pair, review)


def _review(study: Study, body: str, pair: int, id: str) -> None:
    example = datasets.as_stored(MOVIES).by_id.get(id) if MOVIES in stored_datasets() else None
    if not example:
        frame.note("With ERASER Movies, which the Reviews page downloads, its text is shown here.")
        return
    marks = text.rationale_mark(example)
    frame.note("Partition's values on the first seed, each twin on its own scale.")
    st.html(text.text_key(str(example.label), marks, unread=True))
    values = aggregates.word_values(study, body, pair, id)
    for column, (arm, own) in zip(st.columns(2), values.items(), strict=True):
        column.markdown(f"**{frame.literal(arm)}**")
        box = column.container(height=420, border=True)
        limit = np.quantile(np.abs(own), 0.98)  # a few words often take nearly all
        shown = own.clip(-limit, limit)[: len(example.spans)]
        box.html(text.tinted(example.text, example.spans, shown, marks))
