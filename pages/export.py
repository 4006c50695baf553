"""The Export control: files, Python lines, and a link."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from urllib.parse import urlencode

import plotly.graph_objects as go
import streamlit as st

from ..exports import Result, render
from ..options import FORMATS
from . import frame, widgets

_LONGEST_LINK = 8_000


def offer(
    result: Result,
    figures: Mapping[str, go.Figure],
    code: Callable[[], str],
    key: str,
    link: Mapping[str, object] | None = None,
    formats: Sequence[str] = FORMATS,
) -> None:
    """``link`` is what a link needs besides the address bar. It is put in one only on request."""
    fold = st.popover("Export", key=f"export-{key}", on_change="rerun")
    if not fold.open:
        return
    with fold, st.container(width=520):
        shown = next(iter(figures))
        if len(figures) > 1:
            shown = widgets.pills("Chart", list(figures), key=f"export-{key}-chart")
        row = st.container(horizontal=True, gap="xsmall")
        for format in formats:
            row.download_button(
                "HTML report" if format == "html" else format.upper(),
                partial(render, result, format, figures[shown]),
                f"wordshap.{format}",
                key=f"export-{key}-{format}",
                on_click="ignore",
            )
        st.code(code(), wrap_lines=True, height=190)
        about = "Anyone who gets the link can read the text in it." if link else None
        if st.button("Make a link", f"export-{key}-link", about):
            query = urlencode({**st.query_params.to_dict(), **(link or {})}, doseq=True)
            if len(query) > _LONGEST_LINK:
                frame.note("This text is too long for a link: send the HTML report.")
            else:
                st.code(f"{st.context.url}?{query}", None, wrap_lines=True)
