"""The shipped models on ERASER Movies' test split: by method, and against each other."""

import streamlit as st

from ...charts import scores
from ...evaluation import KEPT_SHARE, READINGS, THRESHOLDS, TOP_KS
from ...models import DEFAULT_MODEL, LABELS_ONLY
from ...options import SUBSETS
from ...study import leaderboard, shipped
from . import display, frame, inputs, standings
from .study_sections import SCORES_HELP, SUBSET_HELP

_LEVELS = {"by word": "", "by sentence": "sentence_"}


def methods() -> None:
    model = inputs.select("Shipped model", leaderboard.ranked_models(), "entrant", width=260)
    board = leaderboard.shipped(model)
    frame.note(f"These figures come from {len(board.texts)} whole test reviews, drawn at random.")
    standings.show(board, timed=False)


def models() -> None:
    whole = {model: shipped.model_summary(model) for model in shipped.SCORED_MODELS}
    reviews = whole[DEFAULT_MODEL].loc["accuracy", "texts"]
    frame.note(
        f"All {reviews} test reviews, whole, with the default method."
        f" {DEFAULT_MODEL} learned from the human rationales of the training reviews, which favours"
        f" it here. {LABELS_ONLY} is the same model trained without them; none of the others saw"
        " them. Lines through the dots are 95% intervals."
    )
    with st.container(horizontal=True, gap="medium"):
        which = inputs.pills("Reviews", SUBSETS, "subset", help=SUBSET_HELP)
        about = "By sentence, each word takes the sum of its sentence's values."
        level = _LEVELS[inputs.pills("Ranking", list(_LEVELS), "ranked_by", help=about)]
        reading = inputs.pills("Threshold", READINGS, "threshold", help=SCORES_HELP)
    summaries = {model: shipped.model_summary(model, which) for model in whole}

    first, second, third = st.columns(3)
    with first:
        display.dots(scores.intervals(whole, "accuracy", "Accuracy, all reviews"), "accuracy")
    with second:
        plot = scores.intervals(summaries, f"{level}average_precision", "Average precision")
        display.dots(plot, "precision")
    with third:
        title = f"Token F1, top {KEPT_SHARE:.0%} of words"
        display.dots(scores.intervals(summaries, f"{level}token_f1", title), "f1")

    baselines = summaries[DEFAULT_MODEL]
    first, second = st.columns(2)
    with first:
        figure = scores.curves(
            summaries,
            {f"f1_{reading}_{percent}": f"{percent}%" for percent in THRESHOLDS},
            ("F1 by threshold", f"Threshold ({reading})"),
            everything=baselines.loc["select_everything_f1", "mean"],
        )
        display.chart(figure, "thresholds")
    with second:
        figure = scores.curves(
            summaries,
            {f"top_{k}": str(k) for k in TOP_KS},
            ("Top-k precision", "k"),
            everything=baselines.loc["top_1", "chance"],
        )
        display.chart(figure, "top-k")
    _tables()


def _tables() -> None:
    display.table(shipped.overview().reset_index(), "models")
    tweets = shipped.tweet_summary().loc[["average_precision", "token_f1", "top_1"]].reset_index()
    display.table(tweets, "tweets", "tweets-bert against the selected spans of held-out tweets")
    if shipped.scored_card("tweets-bert").learned_from_rationales:
        frame.note("tweets-bert learned from the training tweets' spans, which favours it there.")
