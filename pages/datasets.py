"""Choosing a dataset, and getting one."""

import tempfile
import warnings
from pathlib import Path

import streamlit as st

from ..data import MOVIES, SAMPLE, Example, add_dataset, load_dataset, stored_datasets
from ..data.download import download_movies
from . import frame


@st.cache_resource(max_entries=4, show_spinner="Reading the dataset…")
def examples_of(name: str) -> tuple[dict[str, Example], list[str]]:
    """A dataset's examples by id, and what its reader had to leave out."""
    with warnings.catch_warnings(record=True) as left_out:
        warnings.simplefilter("always", UserWarning)
        examples = load_dataset(name)
    return {example.id: example for example in examples}, [str(w.message) for w in left_out]


def choose() -> str:
    names = sorted([*stored_datasets(), SAMPLE], key=lambda name: (name != MOVIES, name == SAMPLE))
    if added := st.session_state.pop("added dataset", None):
        st.session_state["dataset"] = added
    return str(frame.linked_select("Dataset", names, "dataset"))


def offer() -> None:
    """One click for ERASER Movies; or the user's own copy, or another dataset."""
    if not frame.is_local():
        return
    row = st.container(horizontal=True)
    wanted = MOVIES not in stored_datasets() and row.button(
        "Download ERASER Movies",
        type="primary",
        help="2,000 reviews with human rationales (DeYoung et al. 2020), 3.9 MB.",
    )
    with row.popover("Add data"), st.form("add-data", border=False):
        upload = st.file_uploader("movies.tar.gz, or a table of texts")
        path = st.text_input(
            "Or its path on this computer", placeholder="an archive, folder or table"
        )
        if st.form_submit_button("Add"):
            with (
                frame.plain_errors(),
                tempfile.TemporaryDirectory() as folder,
                st.spinner("Reading…"),
            ):
                if upload:
                    copy = Path(folder) / Path(upload.name).name
                    copy.write_bytes(upload.getvalue())
                    path = str(copy)
                _open(add_dataset(path)[0])
    if wanted:
        with frame.plain_errors(), frame.working() as progress, st.spinner("Connecting…"):
            download_movies(progress)
            _open(MOVIES)


def _open(name: str) -> None:
    st.session_state["added dataset"] = name
    st.rerun()
