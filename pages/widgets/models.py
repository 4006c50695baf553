"""Choosing, loading and adding models."""

import streamlit as st

from ...models import DEFAULT_MODEL, Model, link_model, load_model, model_card, model_names
from . import address, frame, inputs


def offered() -> list[str]:
    """Visitors from other machines get only what needs no download."""
    return model_names(downloadable=frame.is_local())


def load(name: str) -> Model:
    with frame.working() as progress, st.spinner("Loading the model…"):
        return load_model(name, progress)


def labels_of(name: str) -> tuple[str, ...]:
    """A model's classes. One that has a card need not be loaded for them."""
    card = model_card(name)
    return card.labels if card else load(name).labels


def hint() -> str | None:
    own = "You can add your own under Advanced, by its Hugging Face id or its folder."
    return own if frame.is_local() else None


def choose() -> str:
    """The one model of Reviews and Dataset."""
    names = offered()
    inputs.report_missing("model", names)
    return inputs.select("Model", names, "model", DEFAULT_MODEL, help=hint())


def offer_to_add(field: str) -> None:
    """The form that adds a model to the list, and chooses it in the state's ``field``."""
    with st.form("add-model", border=False):
        source = st.text_input("Add a model", placeholder="Hugging Face id, or a folder")
        if not st.form_submit_button("Add"):
            return
        with frame.plain_errors(), frame.working() as progress, st.spinner("Loading…"):
            name = link_model(source, progress)
            chosen = address.current().get(field)
            address.change({field: (*chosen, name) if isinstance(chosen, tuple) else name})
            st.rerun()
