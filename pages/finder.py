"""Search, filter and sort a dataset, and pick one review from it."""

from typing import Any

import pandas as pd
import streamlit as st

from ..data import Example
from ..evaluation import caveats
from ..models import Model, twin_of
from ..study import browsing
from . import frame, links, widgets
from .datasets import ANY, Opened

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


def find(dataset: Opened, model: Model) -> Example | None:
    search = st.text_input(
        "Search", key="search", placeholder="words or an id", persist_state="session"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        twin = twin_of(model.name)
        orders = [order for order, (by, _) in browsing.ORDERS.items() if by != "twin_tau" or twin]
        order = links.linked_select("Sort by", orders, "sort", on_change=_open_the_first)
        with st.popover("Filters"):
            split, filters = _filters(dataset)
    if st.session_state.get("tables of", (None,))[0] != dataset.key:
        st.session_state["tables of"] = (dataset.key, {})
    tables = st.session_state["tables of"][1].setdefault((model.name, model.revision), {})
    if split not in tables:
        with frame.working() as progress:
            tables[split] = browsing.review_table(model, dataset.part(split), progress)
    table = browsing.filtered(tables[split], dataset.by_id, search, *filters)
    if table.empty:
        st.info("No review matches.")
        return None
    table = _sorted(table, order, model, dataset.by_id, tables)
    shown = table[[column for column in _COLUMNS if column in table]]
    label = f"Review ({len(table):,})"
    looks = {"select": links.linked_select, "column_config": _COLUMNS}
    example = dataset.by_id[widgets.pick_from(shown, label, "review", 430, **looks)]
    if "average_precision" in shown:
        frame.note(*caveats(model, example))
    return example


def _open_the_first() -> None:
    st.session_state["review"] = None


def _filters(dataset: Opened) -> tuple[str, tuple[Any, ...]]:
    split = links.linked_select("Split", [*dataset.splits, ANY], "split")
    label = links.linked_select("Label", [ANY, *sorted(dataset.labelled)], "label")
    outcome = links.linked_select("The model is", [ANY, "right", "wrong"], "outcome")
    st.session_state.setdefault("confidence", (0.0, 1.0))
    confidence = st.slider("Confidence", 0.0, 1.0, key="confidence", persist_state="session")
    right = None if outcome == ANY else outcome == "right"
    return split, (None if label == ANY else label, right, confidence)


def _sorted(
    table: pd.DataFrame,
    order: str,
    model: Model,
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
