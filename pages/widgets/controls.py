"""The controls that several pages share: the text, and how to explain it."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from ...data import Document, as_document
from ...options import MAX_BUDGET, METHODS, REMOVALS, SCALES, UNITS
from . import frame, inputs, models

_LARGEST_SEED = 2**32 - 1


def text_box(example: str) -> Document:
    """The typed text, which is ``example`` until the user types."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text = inputs.text("Text", "text", example, height=76)
        st.button("Explain", type="primary")  # leaving the box sends its text
    return as_document(text)


def unit(**looks: Any) -> str:
    captions = {name: f"{name}s" for name in UNITS}
    return inputs.pills("Explain by", captions, "unit", **looks)


def advanced(model_field: str, without: Collection[str] = ()) -> dict[str, Any]:
    """The keywords for ``explain``, all behind one control.

    A model that is added here is chosen in the state's ``model_field``. ``without`` names the
    keywords that the page chooses elsewhere.
    """
    options: dict[str, Any] = {}
    with st.popover("Advanced"):
        left, right = st.columns(2)
        with left:
            if "method" not in without:
                options["method"] = inputs.select(
                    "Method", list(METHODS), "method", help=_meanings(METHODS)
                )
            about = "Log-odds do not flatten out as a probability nears 100%."
            options["scale"] = inputs.select("Scale", SCALES, "scale", help=about)
            about = "The same seed gives the same values."
            options["seed"] = inputs.number("Seed", 0, _LARGEST_SEED, "seed", help=about)
        with right:
            if "removal" not in without:
                options["removal"] = inputs.select(
                    "Removal", offered_removals(), "removal", help=_meanings(REMOVALS)
                )
            about = "The most evaluations of the model that an explanation may take."
            options["budget"] = inputs.number(
                "Budget", 2, MAX_BUDGET, "budget", step=100, placeholder="automatic", help=about
            )
        if frame.is_local():
            models.offer_to_add(model_field)
    return options


def offered_removals() -> list[str]:
    """``infill`` downloads a model, which a visitor may not start."""
    return [name for name in REMOVALS if frame.is_local() or name != "infill"]


def _meanings(meanings: Mapping[str, str]) -> str:
    return "\n".join(f"- **{name}**: {meaning}" for name, meaning in meanings.items())
