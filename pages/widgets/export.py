"""The Export control: files, Python lines, and a link."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from ...options import FORMATS
from . import address, frame

_LONGEST_LINK = 8_000


def offer(
    result: Any,
    figures: Callable[[], Mapping[str, Any]],
    code: Callable[[], str],
    key: str,
    typed_fields: Sequence[str] = (),
    formats: Sequence[str] = FORMATS,
) -> None:
    """The control for an Explanation or a Survey. Nothing is made until it is opened.

    ``figures`` gives Plotly figures by what they show. ``typed_fields`` are the state's fields with
    typed text that a link to this page needs. They go into one only on request.
    """
    fold = st.popover("Export", key=f"export-{key}", on_change="rerun")
    if not fold.open:
        return
    from ...exports import render

    with fold, st.container(width=520):
        charts = figures()
        shown = next(iter(charts))
        if len(charts) > 1:
            looks: dict[str, Any] = {"default": shown, "required": True, "key": f"chart-of-{key}"}
            shown = str(st.segmented_control("Chart", list(charts), **looks))
        row = st.container(horizontal=True, gap="xsmall")
        for format in formats:
            row.download_button(
                "HTML report" if format == "html" else format.upper(),
                partial(render, result, format, charts[shown]),
                f"wordshap.{format}",
                key=f"export-{key}-{format}",
                on_click="ignore",
            )
        st.code(code(), wrap_lines=True, height=190)
        _link(key, typed_fields)


def _link(key: str, typed_fields: Sequence[str]) -> None:
    about = "Anyone who gets the link can read any text that you typed on this page."
    if st.button("Make a link", f"export-{key}-link", about):
        link = address.link(typed_fields)
        if len(link) > _LONGEST_LINK:
            frame.note("This text is too long for a link. Send the HTML report instead.")
        else:
            st.code(link, None, wrap_lines=True)
