"""Charts, tables and choices, drawn alike on every page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ..exports.tables import csv_bytes


def chart(
    figure: go.Figure, key: str, wide: bool = True, on_click: Callable[[Any], None] | None = None
) -> None:
    """``on_click`` is given the ``customdata`` of the point that was clicked."""
    clicks = st.session_state.get(f"clicks-{key}", 0)
    name = f"chart-{key}-{clicks}"  # a new chart has nothing selected, so any point can be next

    def clicked() -> None:
        st.session_state[f"clicks-{key}"] = clicks + 1
        for point in st.session_state[name].selection.points[:1]:
            if on_click and "customdata" in point:
                on_click(point["customdata"])

    config = {"modeBarButtons": [["toImage"]], "toImageButtonOptions": {"format": "svg"}}
    (st.container(key=f"wide-{key}") if wide else st).plotly_chart(
        figure,
        key=name,
        config=config | {"displaylogo": False},
        height=figure.layout.height,
        on_select=clicked if on_click else "ignore",
        selection_mode="points",
    )


def table(rows: pd.DataFrame, name: str, title: str = "") -> None:
    """A table that is folded away, and sent only once it is asked for."""
    fold = st.expander(title or "As a table", key=f"table-{name}", on_change="rerun")
    if fold.open:
        decimals = st.column_config.NumberColumn(format="%.3g")
        columns = dict.fromkeys(map(str, rows.select_dtypes("float")), decimals)
        fold.dataframe(rows, hide_index=True, placeholder="", column_config=columns)
        content = partial(csv_bytes, rows)
        fold.download_button("CSV", content, f"{name}.csv", key=f"csv-{name}", on_click="ignore")


def pills(label: str, options: Sequence[str], about: str | None = None, **more: Any) -> str:
    """A choice among a few, which outlives a page switch."""
    more = {"key": label, "persist_state": "session"} | more
    st.session_state.setdefault(more["key"], options[0])
    return str(st.segmented_control(label, options, required=True, help=about, **more))


def pick_from(rows: pd.DataFrame, label: str, key: str, height: int, **looks: Any) -> str:
    """The ``id`` of a row, chosen by a click on the table or in a select box above it."""
    ids = rows["id"].tolist()
    choice = looks.pop("select", st.selectbox)(label, ids, key=key)
    # A new key starts the table afresh. That clears a click that no longer is the choice, but it
    # also loses the user's scrolling and sorting.
    clicked, restarts = st.session_state.get(f"clicked-{key}", (None, 0))
    if clicked not in (None, choice):
        st.session_state[f"clicked-{key}"] = None, (restarts := restarts + 1)
    clicks = f"rows-{hash((restarts, *ids))}"

    def follow_click() -> None:
        if cells := st.session_state[clicks].selection.cells:
            id = ids[cells[0][0]]
            st.session_state.update({key: id, f"clicked-{key}": (id, restarts)})

    st.dataframe(
        rows,
        hide_index=True,
        height=min(36 + 30 * len(ids), height),
        row_height=30,
        placeholder="",
        key=clicks,
        on_select=follow_click,
        selection_mode="single-cell",
        **looks,
    )
    return str(choice)
