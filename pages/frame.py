"""What every page does alike: style, messages and progress."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from ..errors import WordshapError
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
  [class*="st-key-heading-"] > :has(> .stHtml) { order: 1; flex-basis: 100%; }
}
/* A browser with no GPU draws every frame of an animation on the cores that the model needs. */
[data-testid="stElementContainer"][data-stale="true"] { transition: opacity 0s .5s !important; }
[data-testid="stProgressBarTrack"] > div { transition: none !important; }
.st-key-listener { display: none; }
[data-testid="stButtonGroup"] button { min-height: 2.5rem; }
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
    slot, pace = st.empty(), Pace(first=0.3, every=0.3)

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


def is_local() -> bool:
    """Whether only this machine can connect. Others may not name paths or start downloads."""
    return st.get_option("server.address") in LOOPBACK
