"""Getting data: ERASER Movies in one click, or the user's own file over a preview."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ..data import MOVIES, Choices, add_dataset, preview_table, read_dataset, stored_datasets
from ..data.choices import VISITOR_LIMITS
from ..data.download import download_movies
from ..storage import replacing
from . import frame
from .datasets import Opened

_NONE = "(none)"
_PREVIEW_ROWS = 5
_VISITOR_MEGABYTES = 10  # a visitor's data is held in memory


def offer() -> None:
    row = st.container(horizontal=True, width="content")
    about = "2,000 reviews with human rationales (DeYoung et al. 2020), 3.9 MB."
    missing = frame.is_local() and MOVIES not in stored_datasets()
    wanted = missing and row.button("Download ERASER Movies", type="primary", help=about)
    if row.button("Add data"):
        _add_data()
    if wanted:
        with frame.plain_errors(), frame.working() as progress, st.spinner("Connecting…"):
            download_movies(progress)
            _open(MOVIES)


@st.dialog("Add data", width="medium")
def _add_data() -> None:
    local = frame.is_local()
    upload = st.file_uploader(
        "CSV, TSV, xlsx, JSON Lines, plain text with a text on each line, or an ERASER archive",
        max_upload_size=None if local else _VISITOR_MEGABYTES,
    )
    if local:
        typed = st.text_input("Or its path on this computer", placeholder="a file or a folder")
    else:
        typed = ""
        frame.note("Only you see your upload. It lasts until you leave, reload or add another.")
    if not upload and not typed.strip():
        return
    with frame.plain_errors(), _on_disk(upload, typed.strip()) as path:
        if not local:
            preview_table(path, limits=VISITOR_LIMITS)
        choices = _columns(path)
        if st.button("Add", type="primary", disabled=choices is None):
            with st.spinner("Reading…"):
                if local:
                    _open(add_dataset(path, choices=choices)[0])
                dataset = read_dataset(path, None, choices, limits=VISITOR_LIMITS)
                keywords = {"source": path.name, **vars(choices)}
                st.session_state["upload"] = Opened("your upload", dataset, uuid4(), keywords)
                _open("your upload")


@contextmanager
def _on_disk(upload: UploadedFile | None, typed: str) -> Iterator[Path]:
    if not upload:
        yield Path(typed)
        return
    with tempfile.TemporaryDirectory() as folder:
        name = Path(upload.name.replace("\0", "")).name.lstrip(".")[-100:] or "data"
        with replacing(Path(folder) / name) as draft:
            draft.write_bytes(upload.getbuffer())
        yield Path(folder) / name


def _columns(path: Path) -> Choices | None:
    """The user's choice of columns, over a preview. None until there is a text column."""
    if (table := preview_table(path)) is None:
        return Choices()
    if "text" not in table.columns and st.checkbox("The first row is not a header"):
        table = preview_table(path, Choices(header_row=0)) or table
    names = [name.strip() for name in table.header]
    rows = pd.DataFrame([cells[: len(names)] for _, cells in table.rows[:_PREVIEW_ROWS]])
    headings = {str(at): st.column_config.TextColumn(name) for at, name in enumerate(names)}
    st.dataframe(rows.rename(columns=str), hide_index=True, placeholder="", column_config=headings)
    options = [_NONE, *dict.fromkeys(filter(None, names))]
    picked = {}
    for column, role in zip(st.columns(3), ("text", "label", "rationale"), strict=True):
        found = names[table.columns[role]] if role in table.columns else _NONE
        name = column.selectbox(f"{role.capitalize()} column", options, options.index(found))
        if role == "text" and name == _NONE:
            column.caption("Choose the column that holds the texts.")
        picked[role] = None if name == found else "" if name == _NONE else name
    has_text = picked["text"] or (picked["text"] is None and "text" in table.columns)
    return Choices(picked["text"], picked["label"], picked["rationale"]) if has_text else None


def _open(name: str) -> None:
    st.session_state["added dataset"] = name
    st.rerun()
