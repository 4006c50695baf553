"""Study: the shipped models on the whole test split of ERASER Movies."""

import streamlit as st

from ..charts import scores
from ..evaluation import CONFIDENT, KEPT_SHARE, READINGS, SUBSETS, THRESHOLDS, TOP_KS
from ..models import DEFAULT_MODEL, LABELS_ONLY
from ..study import shipped
from . import frame

_LEVELS = {"by word": "", "by sentence": "sentence_"}


def page() -> None:
    whole = {model: shipped.model_summary(model) for model in shipped.SCORED_MODELS}
    reviews = whole[DEFAULT_MODEL].loc["accuracy", "texts"]
    st.subheader(f"The shipped models on ERASER Movies' {reviews} test reviews", anchor=False)
    frame.note(
        f"{DEFAULT_MODEL} learned from the human rationales of the training reviews, which favours"
        f" it here. {LABELS_ONLY} is the same model trained without them; none of the others saw"
        " them. Lines through the dots are 95% intervals."
    )
    which, level, reading = _choices()
    summaries = {model: shipped.model_summary(model, which) for model in whole}

    first, second, third = st.columns(3)
    with first:
        frame.chart(scores.intervals(whole, "accuracy", "Accuracy, all reviews"), "accuracy", False)
    with second:
        figure = scores.intervals(summaries, f"{level}average_precision", "Average precision")
        frame.chart(figure, "precision", False)
    with third:
        title = f"Token F1, top {KEPT_SHARE:.0%} of words"
        frame.chart(scores.intervals(summaries, f"{level}token_f1", title), "f1", False)

    baselines = summaries[DEFAULT_MODEL]
    first, second = st.columns(2)
    with first:
        figure = scores.curves(
            summaries,
            {f"f1_{reading}_{percent}": f"{percent}%" for percent in THRESHOLDS},
            ("F1 by threshold", f"Threshold ({reading})"),
            everything=baselines.loc["select_everything_f1", "mean"],
        )
        frame.chart(figure, "thresholds", False)
    with second:
        figure = scores.curves(
            summaries,
            {f"top_{k}": str(k) for k in TOP_KS},
            ("Top-k precision", "k"),
            everything=baselines.loc["top_1", "chance"],
        )
        frame.chart(figure, "top-k", False)
    _tables()


def _choices() -> tuple[str, str, str]:
    helps = (
        f"Correct: the model is right. Confident: it gives it {CONFIDENT:.0%} or more.",
        "By sentence, each word takes the sum of its sentence's values.",
        "Share keeps each word that alone has that share of the positive values. Cumulative keeps"
        " the strongest words until together they have it. The thesis can be read either way.",
    )
    controls = {"Reviews": SUBSETS, "Ranking": tuple(_LEVELS), "Threshold": READINGS}
    row = st.container(horizontal=True, gap="medium")
    which, level, reading = (
        row.segmented_control(
            label,
            options,
            default=options[0],
            required=True,
            help=about,
            key=label,
            persist_state="session",
        )
        for (label, options), about in zip(controls.items(), helps, strict=True)
    )
    return which, _LEVELS[level], reading


def _tables() -> None:
    with st.expander("The figures as a table"):
        st.dataframe(shipped.overview().round(3), placeholder="")
    with st.expander("tweets-bert against the selected spans"):
        frame.note(
            "Positive and negative tweets held out from training.",
            "tweets-bert learned from the training tweets' selected spans, which favours it here."
            * shipped.scored_card("tweets-bert").learned_from_rationales,
        )
        st.dataframe(
            shipped.tweet_summary().loc[["average_precision", "token_f1", "top_1"]].round(3)
        )
