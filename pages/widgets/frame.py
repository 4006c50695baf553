"""What every page does alike: style, messages and progress."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import streamlit as st

from ...errors import WordshapError
from ...paths import LOOPBACK
from ...progress import Pace, Progress

_MOST_LISTED, _LONGEST_NAME = 5, 200
_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 128 24">
<path fill="#0072b2" d="M0 8h6v7H0zM16 1h6v14h-6z"/><path fill="#e68200" d="M8 15h6v8H8z"/>
<text x="28" y="18" font-family="sans-serif" font-size="18" font-weight="700" fill="#7f8db0"
textLength="92">wordshap</text></svg>"""


@cache
def _source(file_name: str) -> str:
    return Path(__file__).with_name(file_name).read_text("utf-8")


def style() -> None:
    st.html(f"<style>{_source('style.css')}</style>")
    st.logo(_LOGO)


def script(name: str, key: str, data: Any, **callbacks: Any) -> None:
    """Run the JavaScript module of this name in the browser. It takes no room on the page."""
    component = st.components.v2.component(name, js=_source(f"{name}.js"))
    component(key=key, data=data, **callbacks)


def literal(text: str) -> str:
    """For Streamlit's labels and messages, which read Markdown, LaTeX and colour directives."""
    # Escapes do not stop it from turning :smile: and -> into symbols; an invisible joiner does.
    text = re.sub(r":(?=[\w+/-]+:)|(?<!\S)[-<>~](?=[-=>]+(?!\S))", "\\g<0>\u2060", text)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def counted(count: int, noun: str) -> str:
    """As in "1 word" and "1,200 words"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(shortened(name, _LONGEST_NAME) for name in names[:_MOST_LISTED])
    more = len(names) - _MOST_LISTED
    return f"{shown} and {more:,} more" if more > 0 else shown


def shortened(text: str, most: int) -> str:
    """The text on one line. If it has over ``most`` characters, its opening and an ellipsis."""
    line = " ".join(text[: 2 * most].split())
    if len(line) <= most and len(text) <= 2 * most:
        return line
    return "".join(textwrap.wrap(line, most)[:1]) + "…"


def note(*sentences: str) -> None:
    """Small print, shown exactly as given."""
    if text := " ".join(filter(None, sentences)):
        st.html(f'<p class="wordshap-note">{escape(text)}</p>')


def notice(message: str) -> None:
    """Not an alert, which would turn a URL in someone else's link into one to click."""
    st.html(f'<p class="wordshap-notice" role="status">{escape(message)}</p>')


def warn(messages: Iterable[str]) -> None:
    for message in dict.fromkeys(messages):
        notice(message)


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
