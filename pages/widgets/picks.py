"""Clicks and keys on the app's own HTML: word bars, sentences, and the list of reviews."""

from collections.abc import Callable

import streamlit as st

from . import frame

_KEY = "picks"


def listen() -> None:
    """Call it once in every run."""
    frame.script("picks", _KEY, None, on_pick_change=_dispatch)


def html(markup: str, key: str, on_pick: Callable[[str], None], reveal: object = None) -> None:
    """Show HTML in which every element with a ``data-pick`` attribute can be picked.

    ``on_pick`` is given that attribute. Whenever ``reveal`` changes, the scrolling box around the
    HTML moves to the element that is marked as current.
    """
    st.session_state.setdefault("pick handlers", {})[key] = on_pick
    revealing = "" if reveal is None else f' data-reveal="{hash(reveal)}"'
    st.html(f'<div data-picks="{key}"{revealing}>{markup}</div>')


def _dispatch() -> None:
    pick = st.session_state[_KEY]["pick"]
    if handler := st.session_state.get("pick handlers", {}).get(pick["key"]):
        handler(pick["value"])
