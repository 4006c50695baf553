"""From one of the study's means to the pairs behind it, and on to their reviews."""

import numpy as np
import streamlit as st

from ...charts import study as charts
from ...charts import text
from ...data import MOVIES, stored_datasets
from ...options import SUBSETS
from ...study import aggregates
from ...study.aggregates import BODY_NAMES, MEASURES, VARIANTS, Aggregate
from ...study.folder import Study
from . import address, datasets, display, frame, inputs


def ask_for(key: str) -> None:
    """``key`` is an Aggregate's fields, joined by spaces."""
    parts = Aggregate(*key.split())._asdict()
    address.change({f"behind_{name}": value for name, value in parts.items()})


def show_if_asked(study: Study) -> None:
    if address.current().behind_body is not None:
        _dialog(study)


def _close() -> None:
    address.change({f"behind_{name}": None for name in Aggregate._fields})


@st.dialog("Pairs and reviews", width="large", on_dismiss=_close)
def _dialog(study: Study) -> None:
    address.follow_dialog()
    with frame.plain_errors():
        _pairs(study)


def _pairs(study: Study) -> None:
    bodies = {
        body: BODY_NAMES[body] for body in study.protocol.searches if study.pair_numbers(body)
    }
    if not bodies:
        st.info("The study has no pairs yet.")
        return
    variants = {name: variant.name for name, variant in VARIANTS.items()}
    with st.container(horizontal=True):
        aggregate = Aggregate(
            inputs.select("Architecture", bodies, "behind_body"),
            inputs.select("Score", MEASURES, "behind_metric"),
            inputs.select("Variant", variants, "behind_variant"),
            inputs.select("Reviews", SUBSETS, "behind_subset"),
        )
    pairs = aggregates.pairs_behind(study, aggregate)
    if pairs.empty:
        st.info("The study has no such figure.")
        return
    left, right = st.columns(2)
    with left:
        label = "Pair: click its dot, or choose it here"
        pair = inputs.select(label, pairs["pair"].tolist(), "pair")
        figure = charts.pair_scatter(pairs, MEASURES[aggregate.metric], pair)
        display.chart(figure, "pairs", lambda clicked: address.change(pair=clicked))
    reviews = aggregates.reviews_behind(study, aggregate, pair)
    with right:
        review = inputs.select("Review", reviews["id"].tolist(), "pair_review")
        key = f"{pair}-{aggregate}"
        display.clickable_rows(reviews.round(3), key, lambda id: address.change(pair_review=id))
    display.table(pairs, "pairs", "The pairs and their settings")
    display.table(reviews, "reviews", "This pair's reviews")
    _review(aggregates.source_of(study, aggregate.variant), aggregate.body, pair, review)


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
