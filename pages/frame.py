"""What every page does alike: style, messages, progress, charts and links."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ..errors import WordshapError
from ..exports.tables import csv_bytes
from ..paths import LOOPBACK
from ..progress import Pace, Progress

_CSS = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1400px; padding: 4.2rem min(3vw, 2rem) 3rem; }
/* Word labels need their width: on a narrow screen the chart scrolls sideways. */
[class*="st-key-wide-"] { overflow-x: auto; overflow-y: hidden; }
[class*="st-key-wide-"] > * { min-width: 760px; }
[class*="st-key-chart-"]:not([class*="-force-"]) .bartext { fill: currentColor !important; }
[class*="st-key-clickable-"] .wordshap-text > span { cursor: pointer; }
@media (max-width: 640px) {
  .st-key-result-first [data-testid="stHorizontalBlock"]:has(> [data-testid="stColumn"]) {
    flex-direction: column-reverse;
  }
}
.st-key-listener { display: none; }
.st-key-models { min-width: 200px; }
/* The dark theme's accent is too dim for text. */
button[aria-checked="true"], [role="tab"][aria-selected="true"] { color: inherit !important; }
button[aria-checked="true"] p, [role="tab"][aria-selected="true"] p { font-weight: 600; }
.wordshap-note { font-size: .875rem; opacity: .75; overflow-wrap: anywhere; margin: 0; }
</style>"""
_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 128 24">
<path fill="#0072b2" d="M0 8h6v7H0zM16 1h6v14h-6z"/><path fill="#e68200" d="M8 15h6v8H8z"/>
<text x="28" y="18" font-family="sans-serif" font-size="18" font-weight="700" fill="#7f8db0"
textLength="92">wordshap</text></svg>"""


def style() -> None:
    st.html(_CSS)
    st.logo(_LOGO)


def literal(text: str) -> str:
    """For Streamlit's labels and messages, which read Markdown, LaTeX and colour directives."""
    # Escapes do not stop it from turning :smile: and -> into symbols; an invisible joiner does.
    text = re.sub(r":(?=[\w+/-]+:)|(?<!\S)[-<>~](?=[-=>]+(?!\S))", "\\g<0>\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def note(*sentences: str) -> None:
    """Small print, shown exactly as given."""
    if text := " ".join(filter(None, sentences)):
        st.html(f'<p class="wordshap-note">{escape(text)}</p>')


def not_here(asked: str) -> None:
    """Not as an alert, which would turn a URL in someone else's link into one to click."""
    with st.container(border=True):
        note(f"This link asks for {asked[:200]}, which is not here.")


def warn(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        st.info(literal(message))


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except WordshapError as error:
        st.error(literal(str(error)))


@contextmanager
def working() -> Iterator[Progress]:
    """A progress bar that appears only if the work lasts. Streamlit can stop the work at it."""
    slot, pace = st.empty(), Pace(first=0.15, every=0.15)

    def report(share: float, doing: str) -> None:
        if pace.is_due():
            slot.progress(float(share), literal(doing))
            pace.shown()

    try:
        yield report
    except WordshapError:
        slot.empty()
        raise
    slot.empty()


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
    clicks = f"rows-{hash((choice, *ids))}"  # a new list or choice starts a new selection

    def follow_click() -> None:
        if cells := st.session_state[clicks].selection.cells:
            st.session_state[key] = ids[cells[0][0]]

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


def remember(key: str, value: Any) -> None:
    st.session_state[key] = value


def go_to(path: str, **choices: Any) -> None:
    """Open another page with these choices made."""
    st.session_state["on arrival"] = choices
    st.switch_page(st.Page(lambda: None, title=path, url_path=path))


def arrive() -> None:
    st.session_state.update(st.session_state.pop("on arrival", {}))


def is_local() -> bool:
    """Whether only this machine can connect. Others may not name paths or start downloads."""
    return st.get_option("server.address") in LOOPBACK


def linked_select(
    label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any
) -> Any:
    """A select box whose choice outlives a page switch and always stands in the URL.

    Streamlit's own binding leaves out the default, which here depends on the user's data.
    """
    named = {str(option): option for option in options}
    # What a link asks for and is not here yet, such as a dataset, is taken up once it arrives.
    awaited = st.session_state.setdefault("awaited", {})
    if key not in st.session_state and st.query_params.get(key, str(options[0])) not in named:
        if not awaited:
            not_here(st.query_params[key])
        awaited[key] = st.query_params[key]
    wanted = awaited.pop(key) if awaited.get(key) in named else None
    wanted = wanted or st.session_state.get(key, st.query_params.get(key, default))
    st.session_state[key] = named.get(str(wanted), options[0])
    choice = st.selectbox(label, options, key=key, persist_state="session", **more)
    if st.query_params.get(key) != str(choice):
        st.query_params[key] = str(choice)
    return choice
