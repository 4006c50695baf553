"""Clicks and keys on the app's own HTML: word bars, sentences, and the list of reviews."""

from collections.abc import Callable

import streamlit as st

from . import frame

_KEY = "picks"


def listen() -> None:
    """Call it once in every run."""
    frame.script("picks", _KEY, None, on_pick_change=_dispatch)


def html(
    markup: str,
    key: str,
    on_pick: Callable[[str], None],
    reveal: object = None,
    answer_in: str = "",
) -> None:
    """Show HTML in which every element with a ``data-pick`` attribute can be picked.

    ``on_pick`` is given that attribute. Whenever ``reveal`` changes, the scrolling box around the
    HTML moves to the element that is marked as current. ``answer_in`` is the key of the container
    that answers a pick. If it is off the screen, the page scrolls to it.
    """
    st.session_state.setdefault("pick handlers", {})[key] = on_pick
    revealed = "" if reveal is None else hash(reveal)
    settings = f'data-picks="{key}" data-reveal="{revealed}" data-answer-in="{answer_in}"'
    st.html(f"<div {settings}>{markup}</div>")


def _dispatch() -> None:
    pick = st.session_state[_KEY]["pick"]
    if handler := st.session_state.get("pick handlers", {}).get(pick["key"]):
        handler(pick["value"])
