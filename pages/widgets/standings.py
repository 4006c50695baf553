"""Shows a leaderboard: the verdict first, and then its evidence."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd
import streamlit as st

from ...charts import leaderboards as charts
from ...evaluation import Leaderboard
from . import display, frame, inputs

_COSTS = {"default": "each method's default", "equal": "equal for all"}
_COLUMNS = 3


def show(board: Leaderboard, timed: bool = True) -> None:
    """``timed`` is false for results whose seconds say nothing about the reader's machine."""
    verdict, standings = _summary(board, len(board.texts))
    st.markdown("\n".join(f"- {frame.literal(sentence)}" for sentence in verdict))
    frame.note(*board.notes)
    cost = "default"
    if len(board.costs) > 1:
        about = "At equal cost, every method may evaluate the model equally often on a text."
        cost = inputs.pills("Cost", _COSTS, "cost", help=about)
    table = standings[cost]
    if not timed:
        table = table[table["measure"] != "seconds"]
    _dots(table, ("comprehensiveness_aopc", "sufficiency_aopc", "average_precision"))
    frame.note(
        "Comprehensiveness is how far the prediction falls when the top words are deleted, and"
        " sufficiency how far when only they are kept. Average precision is agreement with the"
        " rationales. Blue marks the leader and the methods that tie with it in a paired"
        " comparison, and lines are 95% intervals. The hollow baselines rank words by lot (random),"
        " later words first (position), or the rationale first (human)."
    )
    _dots(table, ("stability", "randomized_similarity", "evaluations"))
    if "stability" in set(table["measure"]):
        frame.note(
            "Stability and similarity are rank correlations with the method's own values: once with"
            " another seed, and once with the model's weights randomised."
        )
    _curves(board, cost)
    display.table(table, "leaderboard", "Every measure, with the leader's paired lead")
    hidden = ["text", "deletion", "insertion"] + ([] if timed else ["seconds"])
    entries = board.entries(cost).drop(columns=hidden).dropna(axis="columns", how="all")
    display.table(entries, "entries", "Every text")


@lru_cache(maxsize=8)
def _summary(board: Leaderboard, texts: int) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """A board changes only by gaining ``texts``, so with their number it is a sound key."""
    return board.verdict(), {cost: board.standings(cost) for cost in board.costs}


def _curves(board: Leaderboard, cost: str) -> None:
    fold = st.expander("Deletion and insertion curves", key="curves", on_change="rerun")
    if not fold.open:
        return
    curves, output = board.curves(cost), "probability" if board.has_probabilities else "score"
    for column, curve in zip(fold.columns(2), ("deletion", "insertion"), strict=True):
        with column:
            display.chart(charts.curves(curves, curve, output), curve)


def _dots(table: pd.DataFrame, measures: Sequence[str]) -> None:
    measured = [name for name in measures if name in set(table["measure"])]
    for column, name in zip(st.columns(_COLUMNS), measured, strict=False):
        with column:
            display.dots(charts.standings(table, name), name)
