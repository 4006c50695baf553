"""Study: does the thesis's finding hold? The answer first, then its evidence."""

import streamlit as st

from ..charts import study as charts
from ..study import verdict
from ..study.findings import findings
from ..study.folder import Study, open_study, stored_studies
from .widgets import (
    display,
    frame,
    inputs,
    shipped_models,
    study_pairs,
    study_sections,
    study_summary,
)
from .widgets.study_memory import once

_SHIPPED = "shipped"


def page() -> None:
    summary, overview = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        study = _chosen()
        found = findings(study)
        if "tests" in found.tables:
            st.button("Pairs and reviews", on_click=study_pairs.ask_for, args=("cnn top_5",))
    with summary:
        study_summary.show(found.tables)
    if "tests" in found.tables:
        with overview:
            st.markdown("#### Every score, for three kinds of network")
            tests = found.tables["tests"]
            plot = once(
                found.tables, "differences", lambda: charts.differences(verdict.chosen(tests))
            )
            display.dots(plot, "differences", on_click=study_pairs.ask_for)
            frame.note(
                "Left of the line, picking evidence lowers the score. Lines are 95% intervals over"
                " pairs. Click a dot for its pairs and reviews.",
                study_sections.SCORES_HELP,
            )
    study_pairs.show_if_asked(study)

    sections = study_sections.SECTIONS
    names = [*sections, "Leaderboard", "Shipped models"]
    name, tab = inputs.tabs(names, "section")
    with tab:
        if name in sections:
            sections[name](study, found.tables)
        elif name == "Leaderboard":
            shipped_models.methods()
        else:
            shipped_models.models()


def _chosen() -> Study:
    names = [_SHIPPED, *stored_studies()]
    inputs.report_missing("study", names)
    box, folder = st.container(width=160), ""
    if frame.is_local():
        with st.popover("Open a folder"):
            about = "What `wordshap study run --out` wrote, finished or not."
            folder = inputs.line("A study's folder", "study_folder", help=about).strip()
    if folder:
        with frame.plain_errors():
            study = open_study(folder)
            with box:
                inputs.button("Close this folder", {"study_folder": ""}, help=frame.literal(folder))
            return study
    with box:
        name = inputs.select("Study", names, "study")
    return open_study(None if name == _SHIPPED else name)
