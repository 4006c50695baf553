"""Choosing, loading, adding and unlisting models."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from ...errors import WordshapError
from ...models import (
    DEFAULT_MODEL,
    Model,
    link_model,
    linked_models,
    load_model,
    model_card,
    model_names,
    unlink_model,
)
from . import address, frame, inputs

_up_to_date: set[str] = set()
"""The models for which this server has asked the Hub for a newer version."""


def offered() -> list[str]:
    """Visitors from other machines get only what needs no download."""
    return model_names(downloadable=frame.is_local())


def load(name: str) -> Model:
    """The Hub is asked once for each model while the server runs, and never for a visitor."""
    if name in _up_to_date:
        return load_model(name, download=False)
    with frame.working() as progress, st.spinner("Loading the model…"):
        model = load_model(name, progress, download=frame.is_local())
    _up_to_date.add(name)
    return model


def labels_of(name: str) -> tuple[str, ...]:
    """A model's labels. One that has a card need not be loaded for them."""
    card = model_card(name)
    return card.labels if card else load(name).labels


def first_with_pairs(names: Sequence[str]) -> Model | None:
    """The first of these models that can read two texts. Those with a card were trained on one."""
    for name in names:
        with suppress(WordshapError):  # its own result says what is wrong with it
            if not model_card(name) and (model := load(name)).takes_pairs:
                return model
    return None


def hint() -> str | None:
    own = "You can add your own under Advanced, by its Hugging Face id or its folder."
    return own if frame.is_local() else None


def choose() -> str:
    """The one model of Reviews and Dataset."""
    names = offered()
    inputs.report_missing("model", names)
    return inputs.select("Model", names, "model", DEFAULT_MODEL, help=hint())


def manage(field: str) -> None:
    """Add a model to the list, which chooses it in the state's ``field``, or take one off."""
    with st.form("add-model", border=False):
        source = st.text_input("Add a model", placeholder="a Hugging Face id, or a folder")
        left, right = st.columns(2)
        labels = left.text_input(
            "Labels (optional)",
            placeholder="food, sport",
            help="Your own classes, with commas between, for an NLI model or a language model.",
        )
        wording = right.text_area(
            "Template or prompt (optional)",
            placeholder="This example is {}.",
            height=68,
            help="For an NLI model, a sentence with `{}` for the label. For a language model, a"
            " question with `{text}` for the text, and `{text_pair}` for a second one.",
        )
        if st.form_submit_button("Add"):
            _add(field, source, labels.strip(), wording.strip())
    if linked := list(linked_models()):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox("Models that you added", linked)
            about = "Take it off the list. Its files stay where they are."
            st.button("Unlist", help=about, on_click=_unlist, args=(name,))


def _add(field: str, source: str, labels: str, wording: str) -> None:
    choices: dict[str, Any] = {"labels": labels or None}
    choices["prompt" if "{text" in wording else "template"] = wording or None
    with frame.plain_errors(), frame.working() as progress, st.spinner("Loading…"):
        name = link_model(source, progress, **choices)
        _up_to_date.add(name)
        chosen = address.current().get(field)
        address.change({field: (*chosen, name) if isinstance(chosen, tuple) else name})
        st.rerun()


def _unlist(name: str) -> None:
    with frame.plain_errors():
        unlink_model(name)
        state = address.current()
        choices: dict[str, Any] = {"models": tuple(each for each in state.models if each != name)}
        for field, default in (("model", DEFAULT_MODEL), ("first", None), ("second", None)):
            if state.get(field) == name:
                choices[field] = default
        address.change(choices)
