"""The list of reviews, and the steps from one to the next."""

from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from ...charts.html_bars import pickable
from ...data import Example
from ...options import Options
from . import address, frame, inputs, picks
from .datasets import Opened

_ROWS_AT_ONCE = 50
_OPENING_CHARACTERS = 70
_LIST_PIXELS, _UNBOXED_ROWS = 430, 7


class Found(NamedTuple):
    dataset: str
    example: Example
    """The open review. A link may open one that is not in the list."""
    ids: list[str]
    """The list, in its order."""


def show(table: pd.DataFrame, found: Found, dataset: Opened, options: Mapping[str, Any]) -> None:
    """The stretch of the list that holds the open review."""
    ids, open_id = found.ids, found.example.id
    place = ids.index(open_id) if open_id in ids else 0
    first = place - place % _ROWS_AT_ONCE
    stop = min(first + _ROWS_AT_ONCE, len(ids))
    rows = [
        _row(facts["id"], _summary(facts, dataset.by_id[facts["id"]]), facts["id"] == open_id)
        for facts in table.iloc[first:stop].to_dict("records")
    ]
    if first:
        rows.insert(0, _row(ids[first - 1], f"Go back in the list ({first:,} more)"))
    if stop < len(ids):
        rows.append(_row(ids[stop], f"Go on in the list ({len(ids) - stop:,} more)"))

    def open_review(id: str) -> None:
        address.change(_opening(found, id))

    height: Any = _LIST_PIXELS if len(rows) > _UNBOXED_ROWS else "content"
    with st.container(height=height, border=True, key="review-list"):
        picks.html("".join(rows), "list", open_review, reveal=open_id, answer_in="results")
    if "average_precision" in table:
        is_default = all(value == getattr(Options, name) for name, value in options.items())
        frame.note(
            "AP is the average precision against the rationale, for the predicted class",
            "and the default settings." if is_default else "and the default settings, not yours.",
        )


def _row(id: str, content: str, is_open: bool = False) -> str:
    return (
        f'<div class="ws-row" {pickable(id)} aria-current="{str(is_open).lower()}">{content}</div>'
    )


def _summary(facts: Mapping[Any, Any], example: Example) -> str:
    figures = [_prediction(facts)] if "predicted" in facts else []
    for column, name in (("average_precision", "AP"), ("twin_tau", "τ")):
        if not pd.isna(facts.get(column)):
            figures.append(f"{name} {facts[column]:.2f}")
    opening = escape(frame.shortened(example.text, _OPENING_CHARACTERS))
    return (
        f"<span><b>{escape(example.id)}</b><small>{escape(' · '.join(figures))}</small></span>"
        f'<div dir="auto">{opening}</div>'
    )


def _prediction(facts: Mapping[Any, Any]) -> str:
    strength = f"{facts['score']:.3g}" if "score" in facts else f"{facts['confidence']:.0%}"
    if pd.isna(facts["predicted"]):
        return strength if "score" in facts else "no prediction"
    if pd.isna(facts["correct"]):
        return f"{frame.shortened(facts['predicted'], 14)} {strength}"
    return f"{'✓ right' if facts['correct'] else '✗ wrong'} {strength}"


def _opening(found: Found, id: str) -> dict[str, str]:
    """The dataset goes with it, since a link may have asked for one that is not here."""
    return {"dataset": found.dataset, "review": id}


def steps(found: Found) -> None:
    """Previous and Next, and where in the list the open review is."""
    ids, open_id = found.ids, found.example.id
    place = ids.index(open_id) if open_id in ids else -1
    for label, other in (("Previous", place - 1), ("Next", place + 1)):
        is_there = 0 <= other < len(ids)
        inputs.button(label, _opening(found, ids[other]) if is_there else {}, disabled=not is_there)
    frame.note(
        f"{place + 1:,} of {len(ids):,}" if place >= 0 else "This review is not in the list."
    )
