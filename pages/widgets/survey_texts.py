"""The texts behind a survey's figures."""

import math

import pandas as pd
import streamlit as st

from ...charts import style, text
from ...charts.surveys import MOST_CELLS
from ...evaluation import Survey, caveats
from . import address, frame, inputs

Group = tuple[str, ...]
"""("word", class, word), ("cell", label, predicted class), or the wrong reasons."""
_WRONG_REASONS = ("wrong reasons",)
_AT_ONCE = 4


def show_word(survey: Survey, row: str) -> None:
    address.change(group=("word", *survey.words().loc[int(row), ["class", "word"]]))


def show_cell(counts: pd.DataFrame, place: str) -> None:
    row, column = divmod(int(place), counts.shape[1])
    address.change(group=("cell", counts.index[row], counts.columns[column]))


def show(survey: Survey, words: pd.DataFrame) -> None:
    texts = survey.texts()
    groups: list[Group] = [_WRONG_REASONS] if texts["average_precision"].count() else []
    groups += [("word", *pair) for pair in words[["class", "word"]].itertuples(index=False)]
    counts = survey.confusion()
    cells = counts.stack() if counts.size else pd.Series(dtype=int)
    groups += [
        ("cell", *pair) for pair in (cells if len(cells) <= MOST_CELLS else cells[cells > 0]).index
    ]
    if not groups:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = inputs.select("Texts", {each: _name(each) for each in groups}, "group")
        chosen = _texts(survey, group)
        pages, page = math.ceil(len(chosen) / _AT_ONCE), 1
        if pages > 1:
            page = inputs.number(f"Page, of {pages:,}", 1, pages, "group_page", width=140)
    if group == _WRONG_REASONS:
        frame.note(
            f"In {frame.counted(len(chosen), 'correct prediction')}, the underlined rationale ranks"
            " no higher than chance.",
            *caveats(survey.model, survey.examples[0]),
        )
    elif chosen.empty:
        frame.note("There is no such text.")
    found = survey.findings
    for index, facts in chosen.iloc[(page - 1) * _AT_ONCE :][:_AT_ONCE].iterrows():
        example, values = found[index].example, found[index].values
        with st.container(horizontal=True, vertical_alignment="center"):
            label = f"labelled {example.label}, " if example.label else ""
            strength = f"{facts['score']:.3g}" if "score" in facts else f"{facts['confidence']:.0%}"
            meaning = style.sides(found[index].target, not survey.model.head.classes)[0]
            frame.note(f"{example.id}: {label}blue {meaning} ({strength})")
            address.page_link(
                "reviews", "Open", {"review": example.id}, icon=":material/open_in_new:"
            )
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
