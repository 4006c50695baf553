"""Getting data: ERASER Movies in one click, or the user's own file over a preview."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ...data import (
    MOVIES,
    VISITOR_LIMITS,
    Choices,
    Limits,
    Preview,
    add_dataset,
    preview_table,
    read_dataset,
    stored_datasets,
)
from ...data.download import download_movies
from ...storage import replacing
from . import address, frame
from .datasets import UPLOAD, Opened

_NONE = "(none)"
_PREVIEW_ROWS = 5
_ROLES = {
    "text": "Text column",
    "pair": "Pair column",
    "label": "Label column",
    "rationale": "Rationale column",
}
_ENCODINGS = {
    None: "automatic",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western, Windows",
    "mac-roman": "Western, Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}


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
    is_local = frame.is_local()
    limits = Limits() if is_local else VISITOR_LIMITS
    upload = st.file_uploader(
        "A table (CSV, TSV, xlsx, JSON or Parquet), one text on each line, or an ERASER archive",
        max_upload_size=None if is_local else limits.file_bytes // 2**20,
    )
    typed = ""
    if is_local:
        typed = st.text_input("Or its path on this computer", placeholder="a file or a folder")
    else:
        frame.note("Only you see your upload. It lasts until you leave, reload or add another.")
    if not upload and not typed.strip():
        return
    with frame.plain_errors(), _on_disk(upload, typed.strip()) as path:
        choices = _choices(path, limits, upload.file_id if upload else str(hash(typed)))
        if not st.button("Add", type="primary", disabled=choices is None) or choices is None:
            return
        with st.spinner("Reading…"):
            if is_local:
                _open(add_dataset(path, choices=choices)[0])
            dataset = read_dataset(path, None, choices, limits=limits)
        keywords = {"source": path.name, **vars(choices)}
        st.session_state["upload"] = Opened(UPLOAD, dataset, uuid4(), keywords)
        address.change(dataset=None)  # so that a second upload starts afresh too
        _open(UPLOAD)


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


def _choices(path: Path, limits: Limits, key: str) -> Choices | None:
    """How to read the file, as chosen over a preview. None until there is a text column."""
    row = st.container(horizontal=True)
    about = "Choose one if the preview shows wrong letters."
    encoding = row.selectbox(
        "Encoding",
        list(_ENCODINGS),
        format_func=_ENCODINGS.__getitem__,
        key=f"encoding-{key}",
        help=about,
        placeholder=_ENCODINGS[None],
    )
    header_row = row.number_input(
        "Header row",
        0,
        limits.rows,
        None,
        key=f"header-{key}",
        placeholder="automatic",
        help="The number of the row that names the columns, or 0 if none does.",
    )
    choices = Choices(encoding=encoding, header_row=header_row)
    table = preview_table(path, choices, limits=limits)
    if table and len(table.sheets) > 1:
        first_shown = table.sheets.index(table.sheet) if table.sheet else 0
        sheet = row.selectbox("Sheet", table.sheets, first_shown, key=f"sheet-{key}")
        choices = replace(choices, sheet=sheet)
        table = preview_table(path, choices, limits=limits)
    if table is None:
        return choices
    _preview(table)
    return _with_columns(choices, table, key)


def _preview(table: Preview) -> None:
    names = [name.strip() for name in table.header]
    rows = pd.DataFrame([cells[: len(names)] for _, cells in table.rows[:_PREVIEW_ROWS]])
    headings = {str(at): st.column_config.TextColumn(name) for at, name in enumerate(names)}
    st.dataframe(rows.rename(columns=str), hide_index=True, placeholder="", column_config=headings)
    frame.note(*table.notes)


def _with_columns(choices: Choices, table: Preview, key: str) -> Choices | None:
    """Columns are named only if the user changed any, since each choice affects the others'."""
    names = [name.strip() for name in table.header]
    options = [_NONE, *dict.fromkeys(filter(None, names))]
    found = {role: names[table.columns[role]] if role in table.columns else "" for role in _ROLES}
    picked = {}
    for column, (role, label) in zip(st.columns(len(_ROLES)), _ROLES.items(), strict=True):
        about = "The second text of each pair, if there is one." if role == "pair" else None
        start = options.index(found[role] or _NONE)
        own_key = f"{role}-{key}-{hash(tuple(names))}"
        name = column.selectbox(label, options, start, key=own_key, help=about)
        picked[role] = "" if name == _NONE else name
    if picked == found and "text" in table.columns:
        return choices
    if not picked["text"]:
        frame.note("Please choose the column that holds the texts.")
        return None
    return replace(
        choices,
        text_column=picked["text"],
        pair_column=picked["pair"],
        label_column=picked["label"],
        rationale_column=picked["rationale"],
    )


def _open(name: str) -> None:
    address.change(dataset=name)
    st.rerun()
