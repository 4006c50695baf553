"""Search, filter and sort a dataset, and open one review from the list."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from ...evaluation import predictions
from ...models import Model, twin_of
from ...study import browsing
from . import address, datasets, finished, frame, inputs, review_list
from .datasets import ANY, Opened
from .review_list import Found

_SCORED_UNASKED = 30
_NO_FILTERS = {"search": "", "label": None, "outcome": None, "confidence": (0.0, 1.0)}


def find(dataset: Opened, model: Model, options: Mapping[str, Any]) -> Found | None:
    """Draw the list and its controls. ``options`` are those of the open review's explanation."""
    search = inputs.line("Search", "search", placeholder="words or an id")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        has_twin = twin_of(model.name) is not None
        orders = [name for name, (by, _) in browsing.ORDERS.items() if by != "twin_tau" or has_twin]
        order = inputs.select("Sort by", orders, "sort")
        with st.popover("Filters"):
            split = datasets.choose_split(dataset)
            label = inputs.select("Label", [ANY, *sorted(dataset.labelled)], "label")
            outcome = inputs.select("The model is", [ANY, "right", "wrong"], "outcome")
            confidence = inputs.shares("Confidence", "confidence")

    table, split = _searched(dataset, model, split, search)
    if not table.empty:
        right = None if outcome == ANY else outcome == "right"
        table = browsing.filtered(table, None if label == ANY else label, right, confidence)
    if "predicted" not in table:
        outcome, confidence = ANY, (0.0, 1.0)
    _say_filters(len(table), split, search, label, outcome, confidence)
    if not table.empty:
        table = _sorted(table, order, model, dataset)
        address.settle("review", table["id"].iloc[0])
    ids = table["id"].tolist()
    asked = address.current().review
    if asked not in dataset.by_id and f"{asked}.txt" in dataset.by_id:  # as on the command line
        address.amend("review", asked := f"{asked}.txt")
    inputs.report_missing("review", dataset.by_id)
    open_id = asked if asked in dataset.by_id else next(iter(ids), None)
    if open_id is None:
        return None
    found = Found(dataset.name, dataset.by_id[open_id], ids)
    if ids:
        review_list.show(table, found, dataset, options)
    return found


def _tables(dataset: Opened) -> dict[object, pd.DataFrame]:
    """A visitor's tables, which are kept for as long as the dataset stays the same."""
    if st.session_state.get("tables of", (None,))[0] != dataset.key:
        st.session_state["tables of"] = (dataset.key, {})
    tables: dict[object, pd.DataFrame] = st.session_state["tables of"][1]
    return tables


def _searched(dataset: Opened, model: Model, split: str, search: str) -> tuple[pd.DataFrame, str]:
    """The predictions for what the search finds, and the split in which it was found.

    What is not in the chosen split is looked for in the others.
    """
    found = browsing.matching(dataset.part(split), search)
    if not found:
        split, found = ANY, browsing.matching(dataset.part(ANY), search)
    if not found:
        return pd.DataFrame({"id": []}), split

    tables, key = _tables(dataset), (model, split, search)
    if key not in tables:
        with frame.working() as progress:
            tables[key] = browsing.review_table(model, found, progress)
    about = "The list needs the model's answers to show, filter or sort by them."
    label = f"Classify these {len(found):,} texts"
    if "predicted" not in tables[key] and st.button(label, help=about):
        with frame.working() as progress:
            tables[key] = predictions(model, found, progress)
        st.rerun()
    return tables[key], split


def _say_filters(
    count: int,
    split: str,
    search: str,
    label: str,
    outcome: str,
    confidence: tuple[float, float],
) -> None:
    filters = []
    if search.strip():
        filters.append(f"with “{frame.shortened(search, 40)}”")
    if label != ANY:
        filters.append(f"labelled {label}")
    if outcome != ANY:
        filters.append(f"where the model is {outcome}")
    if confidence != _NO_FILTERS["confidence"]:
        filters.append(f"with a confidence of {confidence[0]:.0%} to {confidence[1]:.0%}")
    reviews = frame.counted(count, "review")
    if split != ANY:
        reviews += f" of the {split} split"
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.note(f"{' '.join([reviews, ', '.join(filters)]).strip()}.")
        if filters:
            inputs.button("Clear", _NO_FILTERS, type="tertiary")


def _sorted(table: pd.DataFrame, order: str, model: Model, dataset: Opened) -> pd.DataFrame:
    """An order that takes many explanations waits for a click, unless they have been made."""
    column, ascending = browsing.ORDERS[order]
    if column not in table:
        job = (dataset.key, model.revision, column, tuple(table["id"]))
        is_ready = len(table) <= _SCORED_UNASKED or finished.count(job)
        if not is_ready and not st.button(f"Explain these {len(table):,} reviews to sort them"):
            return table
        tables, key = _tables(dataset), (*job[1:], "predicted" in table)
        if key not in tables:
            with frame.working() as progress:
                tables[key] = browsing.with_column(table, column, model, dataset.by_id, progress)
            finished.record(job, len(table))
        table = tables[key]
    return table.sort_values(column, ascending=ascending, kind="stable")
