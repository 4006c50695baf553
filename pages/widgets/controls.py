"""The controls that several pages share: the text, and how to explain it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import streamlit as st

from ...data import Document, Example, as_document
from ...options import MAX_BUDGET, METHODS, REMOVALS, SCALES, UNITS
from . import address, frame, inputs, models

_PAIR_EXAMPLE = ("A woman is playing the violin on a stage.", "Someone is making music.")
_FIXED = {None: "neither", 0: "the first text", 1: "the second text"}
_SCALES: dict[str | None, str] = {None: "automatic"} | {name: name for name in SCALES}
_LARGEST_SEED = 2**32 - 1


def text_box(example: str, model_names: Sequence[str]) -> Document:
    """The typed text, which is ``example`` until the user types. A pair model gets two boxes."""
    model, paired = models.first_with_pairs(model_names), address.current().paired
    is_pair = model is not None and (model.expects_pairs if paired is None else paired)
    with st.container(horizontal=True, vertical_alignment="bottom", key="texts"):
        text = inputs.text("Text", "text", _PAIR_EXAMPLE[0] if is_pair else example, height=76)
        if is_pair:
            second = inputs.text("Second text", "second_text", _PAIR_EXAMPLE[1], height=76)
        with st.container(width="content", gap="xxsmall"):
            if model is not None:
                about = "Give the model a pair, such as a premise and a hypothesis."
                inputs.toggle("Two texts", "paired", is_pair, help=about)
            st.button("Explain", type="primary")  # leaving a box sends its text
    return as_document((text, second) if is_pair else text)


def fixed_part(document: Document) -> int | None:
    """The part of a pair that is always present. An ERASER query is: no rationale marks it."""
    if not document.is_pair:
        return None
    if isinstance(document, Example) and document.annotated_words.start:
        return 0
    about = "A text that is held fixed is always shown to the model, and its words get no values."
    return inputs.pills("Hold fixed", _FIXED, "fixed", help=about)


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
                about = _meanings({name: each.description for name, each in METHODS.items()})
                options["method"] = inputs.select("Method", list(METHODS), "method", help=about)
            about = (
                "Automatic is the probability, or the score of a model that has no probabilities."
                " Log-odds do not flatten out as a probability nears 100%."
            )
            options["scale"] = inputs.select("Scale", _SCALES, "scale", help=about)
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
            models.manage(model_field)
    return options


def offered_removals() -> list[str]:
    """``infill`` downloads a model, which a visitor may not start."""
    return [name for name in REMOVALS if frame.is_local() or name != "infill"]


def _meanings(meanings: Mapping[str, str]) -> str:
    return "\n".join(f"- **{name}**: {meaning}" for name, meaning in meanings.items())
