"""The texts behind a survey's figures."""

import math

import pandas as pd
import streamlit as st

from ..charts import text
from ..evaluation import Survey, caveats
from . import datasets, frame, links

Group = tuple[str, ...]
"""("word", class, word), ("cell", label, predicted class), or the wrong reasons."""
_WRONG_REASONS = ("wrong reasons",)
_AT_ONCE = 4


def show_word(survey: Survey, row: int) -> None:
    links.remember("group", ("word", *survey.words().loc[row, ["class", "word"]]))


def show_cell(counts: pd.DataFrame, place: int) -> None:
    row, column = divmod(place, counts.shape[1])
    links.remember("group", ("cell", counts.index[row], counts.columns[column]))


def show(survey: Survey, words: pd.DataFrame) -> None:
    texts = survey.texts()
    groups: list[Group] = [_WRONG_REASONS] * bool(texts["average_precision"].count())
    groups += [("word", *pair) for pair in words[["class", "word"]].itertuples(index=False)]
    counts = survey.confusion().stack()
    groups += [("cell", *pair) for pair in counts[counts > 0].index[:200]]
    if not groups:
        return
    if st.session_state.get("group") not in groups:
        st.session_state["group"] = groups[0]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    group = row.selectbox("Texts", groups, format_func=_name, key="group", persist_state="session")
    chosen = _texts(survey, group)
    pages = math.ceil(len(chosen) / _AT_ONCE)
    page = (
        row.number_input(f"Page, of {pages:,}", 1, pages, key=f"page-{group}", width=140)
        if pages > 1
        else 1
    )
    if group == _WRONG_REASONS:
        frame.note(
            f"In {len(chosen):,} correct predictions, the underlined rationale ranks no higher than"
            " chance.",
            *caveats(survey.model, survey.examples[0]),
        )
    found = survey.findings
    for index, facts in chosen.iloc[(page - 1) * _AT_ONCE :][:_AT_ONCE].iterrows():
        example, values = found[index].example, found[index].values
        with st.container(horizontal=True, vertical_alignment="center"):
            label = f"labelled {example.label}, " * bool(example.label)
            frame.note(
                f"{example.id}: {label}blue for {facts['predicted']} ({facts['confidence']:.0%})"
            )
            if st.button("Open", f"open-{index}", type="tertiary", icon=":material/open_in_new:"):
                unfiltered = {"search": "", "label": datasets.ANY, "outcome": datasets.ANY}
                links.go_to("reviews", review=example.id, confidence=(0.0, 1.0), **unfiltered)
        box = st.container(height=180 if len(example.text) > 700 else "content", border=False)
        box.html(text.tinted(example.text, example.spans, values, text.rationale_mark(example)))


def _name(group: Group) -> str:
    if group == _WRONG_REASONS:
        return "Right for the wrong reason"
    kind, first, second = group
    return f"“{second}”, for {first}" if kind == "word" else f"Labelled {first}, predicted {second}"


def _texts(survey: Survey, group: Group) -> pd.DataFrame:
    if group == _WRONG_REASONS:
        return survey.wrong_reasons()
    kind, first, second = group
    return survey.texts_with(second, first) if kind == "word" else survey.texts_in(first, second)
