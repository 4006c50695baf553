"""Charts and tables, drawn alike on every page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ...charts import html_dots
from ...charts.dots import DotPlot
from ...exports.tables import csv_bytes
from . import picks


def dots(plot: DotPlot, key: str, on_click: Callable[[str], None] = lambda _: None) -> None:
    """Show a dot plot, and offer it as a file. ``on_click`` is given the clicked dot's key."""

    def svg() -> bytes:
        from ...exports.images import dot_plot_image  # Matplotlib is slow to import

        return dot_plot_image(plot, "svg")

    with st.container(key=f"dots-{key}", gap=None):
        picks.html(html_dots.dot_plot(plot), key, on_click)
        looks: dict[str, Any] = {"icon": ":material/download:", "type": "tertiary"}
        st.download_button(
            "SVG", svg, f"{key}.svg", key=f"save-dots-{key}", on_click="ignore", **looks
        )


def chart(figure: go.Figure, key: str, on_click: Callable[[Any], None] | None = None) -> None:
    """Show a figure. ``on_click`` is given the ``customdata`` of the point that was clicked."""
    clicks = st.session_state.get(f"clicks-{key}", 0)
    name = f"chart-{key}-{clicks}"  # a new chart has nothing selected, so any point can be next

    def clicked() -> None:
        st.session_state[f"clicks-{key}"] = clicks + 1
        for point in st.session_state[name].selection.points[:1]:
            if on_click and "customdata" in point:
                on_click(point["customdata"])

    config = {"modeBarButtons": [["toImage"]], "toImageButtonOptions": {"format": "svg"}}
    st.plotly_chart(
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


def clickable_rows(rows: pd.DataFrame, key: str, on_click: Callable[[str], None]) -> None:
    """A table in which a click gives the row's ``id``."""
    name = f"rows-{key}"

    def clicked() -> None:
        for row, _ in st.session_state[name].selection.cells[:1]:
            on_click(rows["id"].iloc[row])

    looks: dict[str, Any] = {"hide_index": True, "height": 300, "row_height": 30, "placeholder": ""}
    st.dataframe(rows, key=name, on_select=clicked, selection_mode="single-cell", **looks)
