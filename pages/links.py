"""Choices that stand in the URL, and ways from one page to another."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from .frame import note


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


def bound(widget: Callable[..., Any], *arguments: Any, key: str, **more: Any) -> Any:
    """A widget whose value outlives a page switch, and stands in the URL unless it is the default.

    Streamlit forgets a value that came from the URL if the very next step is to another page.
    """
    last = st.session_state.setdefault("bound", {})
    if key in last and last[key][0] != st.context.url:
        st.session_state[key] = last[key][1]
    value = widget(*arguments, key=key, bind="query-params", persist_state="session", **more)
    last[key] = st.context.url, value
    return value


def not_here(asked: str) -> None:
    """Not as an alert, which would turn a URL in someone else's link into one to click."""
    with st.container(border=True):
        note(f"This link asks for {asked[:200]}, which is not here.")


def remember(key: str, value: Any) -> None:
    st.session_state[key] = value


def go_to(path: str, **choices: Any) -> None:
    """Open another page with these choices made."""
    st.session_state["on arrival"] = choices
    st.switch_page(st.Page(lambda: None, title=path, url_path=path))


def arrive() -> None:
    st.session_state.update(st.session_state.pop("on arrival", {}))
