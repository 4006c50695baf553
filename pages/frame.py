"""What every page does alike: style, messages, progress, charts and links."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from ..errors import WordshapError
from ..paths import LOOPBACK
from ..progress import Pace, Progress

_CSS = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1400px; padding: 4.2rem min(3vw, 2rem) 3rem; }
/* Word labels need their width: on a narrow screen the chart scrolls sideways. */
[class*="st-key-wide-"] { overflow-x: auto; overflow-y: hidden; }
[class*="st-key-wide-"] > * { min-width: 760px; }
[class*="st-key-wide-"] .bartext { fill: currentColor !important; }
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
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def note(*sentences: str) -> None:
    """Small print, shown exactly as given."""
    if text := " ".join(filter(None, sentences)):
        st.html(f'<p class="wordshap-note">{escape(text)}</p>')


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


def chart(figure: go.Figure, key: str, wide: bool = True, **options: Any) -> None:
    with st.container(key=f"wide-{key}" if wide else None):
        config = {"displayModeBar": False}
        st.plotly_chart(
            figure, key=f"chart-{key}", config=config, height=figure.layout.height, **options
        )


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
            st.warning(literal(f"This link asks for {st.query_params[key]}, which is not here."))
        awaited[key] = st.query_params[key]
    wanted = awaited.pop(key) if awaited.get(key) in named else None
    wanted = wanted or st.session_state.get(key, st.query_params.get(key, default))
    st.session_state[key] = named.get(str(wanted), options[0])
    choice = st.selectbox(label, options, key=key, persist_state="session", **more)
    if st.query_params.get(key) != str(choice):
        st.query_params[key] = str(choice)
    return choice
