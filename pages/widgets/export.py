"""The Export control: files, the Python lines that make them, and a link."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from ...explainers import Explanation
from ...options import FORMATS, SURVEY_VIEWS, VIEWS
from . import address, frame

if TYPE_CHECKING:
    from ...evaluation import Survey
    from ...exports import Result
    from ...exports.design import Design

_LONGEST_LINK = 8_000
_FORMAT_NAMES = {"tex": "LaTeX", "html": "HTML report"}
_VIEW_NAMES = {"reliance": "over all texts", "when_present": "where present"}
_PREVIEW_PIXELS, _PIXELS_PER_POINT = 230, 4 / 3


def offer(
    explanations: Sequence[Explanation],
    key: str,
    typed_fields: Sequence[str],
    loading: str | None = None,
    view: str | None = None,
) -> None:
    """The control for one explanation, or for those that are compared.

    ``typed_fields`` are the state's fields with typed text that a link to this page needs. They go
    into one only on request. ``loading`` is the Python call that loads an example's dataset.
    """

    def fill() -> None:
        from ...exports.code import explanation_code
        from ...exports.design import Design
        from ...exports.explanation_sheet import default_view

        first = view or default_view(tuple(explanations), Design())
        choices = _choices(VIEWS, first, key)
        if choices["view"] != "force":
            choices["sentences"] = _sentences(explanations[0], key)
        _files(
            explanations,
            Design(**choices),
            explanation_code(explanations, loading),
            key,
            typed_fields,
        )

    _popover(fill, key)


def offer_survey(survey: "Survey", loading: str, by: str) -> None:
    def fill() -> None:
        from ...exports.code import survey_code
        from ...exports.design import Design
        from ...exports.survey_sheet import has_confusion

        views = [view for view in SURVEY_VIEWS if view != "confusion" or has_confusion(survey)]
        design = Design(**_choices(views, by, "survey"))
        _files(survey, design, survey_code(survey, loading, by), "survey", ["group"])

    _popover(fill, "survey")


def _popover(fill: Callable[[], None], key: str) -> None:
    """Nothing is made, or even imported, until it is opened."""
    fold = st.popover("Export", key=f"export-{key}", on_change="rerun")
    if fold.open:
        with fold, st.container(width=640, gap="xsmall"), frame.plain_errors():
            fill()


def _choices(views: Sequence[str], first_view: str, key: str) -> dict[str, Any]:
    from ...exports.design import DEFAULT_FONT_SIZE, DEFAULT_WIDTH, WIDTHS

    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control(
            "Figure",
            views,
            default=first_view,
            required=True,
            format_func=lambda view: _VIEW_NAMES.get(view, view),
            key=f"export-{key}-view-{first_view}",
        )
        width = st.selectbox(
            "Width",
            list(WIDTHS),
            list(WIDTHS).index(DEFAULT_WIDTH),
            accept_new_options=True,
            help="A column is 3 inches wide, and a page 6.3. You can type a length, such as 8cm.",
            key=f"export-{key}-width",
            width=120,
        )
        size = st.number_input(
            "Font size", 5, 14, DEFAULT_FONT_SIZE, key=f"export-{key}-size", width=80
        )
    # LaTeX follows its document unless it is told otherwise, so the defaults stay unsaid.
    return {
        "view": view,
        "width": None if width == DEFAULT_WIDTH else width,
        "font_size": None if size == DEFAULT_FONT_SIZE else size,
    }


def _sentences(e: Explanation, key: str) -> tuple[int, int] | None:
    count = sum(e.parts[first] != e.fixed for first, _ in e.sentences)
    if count == 1:
        return None
    chosen = st.slider("Sentences", 1, count, (1, count), key=f"export-{key}-{hash(e.text)}")
    return None if chosen == (1, count) else chosen


def _files(
    result: "Result", design: "Design", code: str, key: str, typed_fields: Sequence[str]
) -> None:
    from ...exports import file_name, render
    from ...exports.code import saving_code

    row = st.container(horizontal=True, gap="xsmall")
    for format in FORMATS:
        row.download_button(
            _FORMAT_NAMES.get(format, format.upper()),
            partial(render, result, format, design),
            file_name(result, format, design.view),
            key=f"export-{key}-{format}",
            on_click="ignore",
        )
    about = "Anyone who gets the link can read any text that you typed on this page."
    if row.button("Make a link", f"export-{key}-link", about):
        _link(typed_fields)
    preview = st.container(height=_PREVIEW_PIXELS, key=f"export-preview-{key}")
    saving = saving_code(file_name(result, "pdf", design.view), design)
    st.code(f"{code}\n{saving}\n", wrap_lines=True, height=130)
    width = round(design.width_points * _PIXELS_PER_POINT)
    preview.image(render(result, "svg", design).decode(), width=width)


def _link(typed_fields: Sequence[str]) -> None:
    link = address.link(typed_fields)
    if len(link) > _LONGEST_LINK:
        frame.note("This text is too long for a link. Send the HTML report instead.")
    else:
        st.code(link, None, wrap_lines=True)
