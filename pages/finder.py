"""Search, filter and sort a dataset, and pick one review from it."""

from typing import Any

import pandas as pd
import streamlit as st

from ..data import Example
from ..models import model_card, twin_of
from ..study import browsing
from . import datasets, frame

_ANY = "any"
_SCORED_UNASKED = 30
_COLUMNS = {
    "id": st.column_config.TextColumn("Review"),
    "correct": st.column_config.CheckboxColumn("Right", help="The model predicts the label."),
    "confidence": st.column_config.NumberColumn("Conf.", format="%.2f", help="Of the prediction."),
    "average_precision": st.column_config.NumberColumn(
        "AP", format="%.2f", help="Agreement with the rationale: average precision."
    ),
    "twin_tau": st.column_config.NumberColumn(
        "τ", format="%.2f", help="Kendall's tau with the twin: lower is more disagreement."
    ),
}


def find(dataset: str, model: str) -> Example | None:
    examples, left_out = datasets.examples_of(dataset)
    frame.note(*left_out)
    search = st.text_input(
        "Search", key="search", placeholder="words or an id", persist_state="session"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        orders = [o for o, (by, _) in browsing.ORDERS.items() if by != "twin_tau" or twin_of(model)]
        order = frame.linked_select("Sort by", orders, "sort", on_change=_open_the_first)
        with st.popover("Filters"):
            split, filters = _filters(examples)
    # A retrained model has another card.
    tables = st.session_state.setdefault("tables", {}).setdefault(
        repr((dataset, model, model_card(model))), {}
    )
    if split not in tables:
        with frame.working() as progress:
            chosen = [example for example in examples.values() if split in (_ANY, example.split)]
            tables[split] = browsing.review_table(model, chosen, progress)
    table = browsing.filtered(tables[split], examples, search, *filters)
    if table.empty:
        st.info("No review matches.")
        return None
    table = _sorted(table, order, model, examples, tables)

    ids = table["id"].tolist()
    review = frame.linked_select(f"Review ({len(ids):,})", ids, "review")
    key = f"reviews-{hash((review, *ids))}"  # a new list or choice starts a new selection

    def follow_click() -> None:
        if cells := st.session_state[key].selection.cells:
            st.session_state["review"] = ids[cells[0][0]]

    st.dataframe(
        table[[column for column in _COLUMNS if column in table]],
        column_config=_COLUMNS,
        hide_index=True,
        height=min(36 + 30 * len(ids), 430),
        row_height=30,
        key=key,
        on_select=follow_click,
        selection_mode="single-cell",
    )
    return examples[review]


def _open_the_first() -> None:
    st.session_state["review"] = None


def _filters(examples: dict[str, Example]) -> tuple[str, tuple[Any, ...]]:
    splits = sorted({e.split for e in examples.values() if e.split}, key=lambda s: (s != "test", s))
    labels = sorted({example.label for example in examples.values() if example.label})
    split = frame.linked_select("Split", [*splits, _ANY], "split")
    label = frame.linked_select("Label", [_ANY, *labels], "label")
    outcome = frame.linked_select("The model is", [_ANY, "right", "wrong"], "outcome")
    confidence = st.slider(
        "Confidence", 0.0, 1.0, (0.0, 1.0), key="confidence", persist_state="session"
    )
    right = None if outcome == _ANY else outcome == "right"
    return split, (None if label == _ANY else label, right, confidence)


def _sorted(
    table: pd.DataFrame,
    order: str,
    model: str,
    examples: dict[str, Example],
    known: dict[Any, pd.DataFrame],
) -> pd.DataFrame:
    column, ascending = browsing.ORDERS[order]
    if column not in table:
        job = (column, *table["id"])
        if job not in known:
            label = f"Explain these {len(table):,} reviews to sort them"
            if len(table) > _SCORED_UNASKED and not st.button(label):
                return table
            with frame.working() as progress:
                known[job] = browsing.with_column(table, column, model, examples, progress)
        table = known[job]
    return table.sort_values(column, ascending=ascending, kind="stable")
