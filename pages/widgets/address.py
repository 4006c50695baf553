"""Keeps a visitor's state and the browser's address in step.

An action adds one entry to the browser's history. Back, Forward and a link bring a query, from
which the state is read. Typed text is not in the query: a random token stands for it, and the
browser's tab keeps the text itself, so that it outlives a reload and a restart of the server.
"""

import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from ..state import PUBLIC_FIELDS, TYPED_FIELDS, Query, State, from_query, to_query
from . import frame

# Streamlit empties the query when the user switches pages. The version tells every address of
# ours from that, even the one of a state at its defaults.
_VERSION = {"v": ["1"]}
_TOKEN = "typed"
_MOST_TOKENS = 50


@dataclass
class _Visit:
    state: State = field(default_factory=State)
    has_acted: bool = False
    """Whether the state holds an action that the browser's history lacks."""
    in_browser: Query = field(default_factory=dict)
    """The query that Streamlit last saw in the address bar, or put there."""
    mirrored: Query = field(default_factory=dict)
    """The query that replaced it."""
    typed: dict[str, Query] = field(default_factory=dict)
    """The typed fields behind each recent token."""
    lost_token: str | None = None
    """A token that the browser could not explain: its address was copied from elsewhere."""
    runs: int = 0


def _visit() -> _Visit:
    return st.session_state.setdefault("visit", _Visit())


def current() -> State:
    """The state that the page is to show."""
    return _visit().state


def change(choices: Mapping[str, Any] | None = None, /, **more: Any) -> None:
    """Make the user's choices, as one step that Back undoes. Call it in a widget's callback."""
    visit = _visit()
    visit.state = visit.state.after({**(choices or {}), **more})
    visit.has_acted = True


def amend(name: str, value: Any) -> None:
    """Record what the page has made of the user's last action. This is no step for Back."""
    _visit().state = current().updated({name: value})


def settle(name: str, value: Any) -> None:
    """Record what the page chose for a field that was None, so that links show the same."""
    if current().get(name) is None:
        amend(name, value)


def follow_dialog() -> None:
    """Call this first in a dialog whose controls change the state: a dialog reruns by itself."""
    if _visit().has_acted:
        st.rerun()


def link(typed_fields: Iterable[str] = ()) -> str:
    """A URL that reopens the page as it is, with just these of the typed fields in it."""
    state, included = current(), set(typed_fields)
    left_out = [name for name in ("text", "second_text") if name not in included]
    state = state.after(dict.fromkeys(left_out))  # What if's places in such a text mean nothing
    query = _VERSION | to_query(state, [*PUBLIC_FIELDS, *included])
    return f"{st.context.url}?{urlencode(query, doseq=True)}"


def page_link(path: str, label: str, choices: Mapping[str, Any], **looks: Any) -> None:
    """A link to another page, with these choices made."""
    page = st.Page(lambda: None, title=path, url_path=path)
    st.page_link(page, label=label, query_params=_query(current().after(choices)), **looks)


def arrive(path: str) -> bool:
    """Bring the state up to date. False while the browser is still asked for its typed text."""
    visit = _visit()
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    wanted = None
    if visit.has_acted:
        query = _query(visit.state)
        st.query_params.from_dict(query)
        visit.has_acted, visit.lost_token = False, None
    elif query and query not in (visit.in_browser, visit.mirrored):
        token = query.get(_TOKEN, [None])[-1]
        if token is None or token in visit.typed:
            visit.state = from_query(query | visit.typed.get(token or "", {}))
        elif token == visit.lost_token:
            visit.state = from_query(query | {"text": [""]}).after({"text": None})
        else:
            wanted = token
    if wanted:
        _mount("address", {"wanted": wanted})
        return False
    visit.in_browser = query
    _mirror("address", path, query)
    return True


def leave(path: str) -> None:
    """Put what the page has settled into the address, without a new entry in the history."""
    visit = _visit()
    if not visit.has_acted and _query(visit.state) != visit.mirrored:
        _mirror("settled-address", path, visit.mirrored)


def has_lost_text() -> bool:
    return _visit().lost_token is not None


def _query(state: State) -> Query:
    query, typed = _VERSION | to_query(state, PUBLIC_FIELDS), to_query(state, TYPED_FIELDS)
    if not typed:
        return query
    known = _visit().typed
    token = next((token for token in known if known[token] == typed), secrets.token_hex(4))
    known[token] = known.pop(token, typed)
    if len(known) > _MOST_TOKENS:
        del known[next(iter(known))]
    return query | {_TOKEN: [token]}


def _mirror(key: str, path: str, replaced: Query) -> None:
    visit = _visit()
    visit.mirrored = _query(visit.state)
    token = visit.mirrored.get(_TOKEN, [""])[0]
    data = {
        "path": path,
        "replaced": urlencode(replaced, doseq=True),
        "query": urlencode(visit.mirrored, doseq=True),
        "token": token,
        "typed": json.dumps(visit.typed.get(token)),
    }
    _mount(key, data)


def _mount(key: str, data: dict[str, str]) -> None:
    visit = _visit()
    visit.runs += 1  # the script runs only when its data differ

    def receive() -> None:
        answer = st.session_state[key]["found"]
        if answer["typed"] is None:
            visit.lost_token = answer["token"]
        else:
            visit.typed[answer["token"]] = json.loads(answer["typed"])

    frame.script("address", key, data | {"run": visit.runs}, on_found_change=receive)
