"""Study: does the thesis's finding hold? The answer first, then its evidence."""

from functools import lru_cache

import plotly.graph_objects as go
import streamlit as st

from ..charts import study as charts
from ..study import verdict
from ..study.findings import Findings, findings
from ..study.folder import Study, open_study, stored_studies
from . import frame, leaderboard, links, study_pairs, study_sections, widgets

_SHIPPED = "shipped"


def page() -> None:
    answer, plot = st.container(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        study = _chosen()
        found = findings(study)
        if "tests" in found.tables:
            st.button("Pairs and reviews", on_click=study_pairs.ask_for, args=("cnn top_5",))
    (headline, *grounds), figure = _opening(found)
    answer.subheader(headline, anchor=False)
    answer.markdown(frame.literal(" ".join(grounds)))
    if figure:
        with plot:
            widgets.chart(figure, "differences", on_click=study_pairs.ask_for)
            frame.note(
                "Each pair is one network trained twice: with its rationale loss (intrinsic) and"
                " without (zero_intrinsic). Left of the line, the loss lowers the score. Lines are"
                " 95% intervals over pairs. Click a dot for its pairs and reviews.",
                study_sections.SCORES_HELP,
            )
    study_pairs.show_if_asked(study)

    sections = study_sections.SECTIONS
    names = [*sections, "Leaderboard", "Shipped models"]
    tabs = st.tabs(names, key="section", on_change="rerun", bind="query-params")
    name, tab = next(pair for pair in zip(names, tabs, strict=True) if pair[1].open)
    with tab:
        if name in sections:
            sections[name](study, found.tables)
        elif name == "Leaderboard":
            leaderboard.methods()
        else:
            leaderboard.models()


@lru_cache(maxsize=4)
def _opening(found: Findings) -> tuple[list[str], go.Figure | None]:
    tests = found.tables.get("tests")
    figure = None if tests is None else charts.differences(verdict.chosen(tests))
    return verdict.answer(found.tables), figure


def _chosen() -> Study:
    name = links.linked_select("Study", [_SHIPPED, *stored_studies()], "study", width=160)
    if frame.is_local():
        with st.popover("Open a folder"):
            about = "What `wordshap study run --out` wrote, finished or not."
            if folder := st.text_input("A study's folder", help=about).strip():
                with frame.plain_errors():
                    return open_study(folder)
    return open_study(None if name == _SHIPPED else name)
