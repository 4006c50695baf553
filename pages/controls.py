"""The controls that several pages share."""

from typing import Any

import streamlit as st

from ..models import Model, link_model, load_model, model_names
from ..options import MAX_BUDGET, METHODS, REMOVALS, SCALES, UNITS
from . import frame, links

WORKED_EXAMPLE = "The plot is thin and the jokes fall flat, but the cast is simply wonderful."


def text_box() -> str:
    """Typed text stays in the session, and out of the address bar."""
    if "text" in st.query_params:  # from a link that someone asked for
        st.session_state["text"] = st.query_params.pop("text")
    st.session_state.setdefault("text", WORKED_EXAMPLE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_area("Text", key="text", height=76, persist_state="session")
        st.button("Explain", type="primary")  # leaving the box sends its text
    return text


def offered_models() -> list[str]:
    """Visitors from other machines get only what needs no download."""
    return model_names(downloadable=frame.is_local())


def load(name: str) -> Model:
    with frame.working() as progress, st.spinner("Loading the model…"):
        return load_model(name, progress)


def model_help() -> str | None:
    own = "Add your own under Advanced: a Hugging Face id, or a folder."
    return own if frame.is_local() else None


def one_model() -> Model:
    choose_added("model")
    return load(links.linked_select("Model", offered_models(), "model", help=model_help()))


def advanced() -> dict[str, Any]:
    """The keywords for ``explain``, all behind one control."""
    with st.popover("Advanced"):
        left, right = st.columns(2)
        options = {
            "method": links.bound(
                left.selectbox, "Method", METHODS, key="method", help=_list(METHODS)
            ),
            "removal": links.bound(
                right.selectbox, "Removal", offered_removals(), key="removal", help=_list(REMOVALS)
            ),
            "scale": links.bound(
                left.selectbox,
                "Scale",
                SCALES,
                key="scale",
                help="Log-odds do not flatten near 100%.",
            ),
            "unit": links.bound(
                right.selectbox, "Unit", UNITS, key="unit", help="What gets a value."
            ),
            "budget": links.bound(
                left.number_input,
                "Budget",
                2,
                MAX_BUDGET,
                None,
                100,
                key="budget",
                placeholder="automatic",
                help="The most evaluations of the model.",
                on_change=st.session_state.pop,
                args=("refinements", None),
            ),
            "seed": links.bound(
                right.number_input,
                "Seed",
                0,
                2**32 - 1,
                key="seed",
                help="The same seed gives the same values.",
            ),
        }
        if frame.is_local():
            _add_model()
    return options


def offered_removals() -> list[str]:
    return [name for name in REMOVALS if frame.is_local() or name != "infill"]


def _list(meanings: dict[str, str]) -> str:
    return "\n".join(
        f"- **{name}**: {getattr(meaning, 'description', meaning)}"
        for name, meaning in meanings.items()
    )


def _add_model() -> None:
    with st.form("add-model", border=False):
        name = st.text_input("Add a model", placeholder="Hugging Face id, or a folder")
        if st.form_submit_button("Add"):
            with frame.plain_errors(), frame.working() as progress, st.spinner("Loading…"):
                st.session_state["added model"] = link_model(name, progress)
                st.rerun()


def choose_added(key: str, several: bool = False) -> None:
    """Select a model that was just added. Call it before drawing the widget ``key``."""
    if name := st.session_state.pop("added model", None):
        st.session_state[key] = [name] if several else name
