"""How far an explanation agrees with a review's rationale, beside chance."""

from html import escape

import streamlit as st

from ...charts import wording
from ...data import Example
from ...evaluation import KEPT_SHARE, caveats, rationale_scores
from ...evaluation.scoring import charted_scores, missed_evidence, ranked_toward
from ...explainers import Explanation
from . import frame, models

_MEANINGS = {
    "average_precision": "How well the values rank rationale words first.",
    "token_f1": f"Overlap of the rationale with the top {KEPT_SHARE:.0%} of words.",
    "top_5": "The share of the five strongest words in the rationale.",
    "top_20": "The share of the twenty strongest words in the rationale.",
    "mask_f1": "Overlap of the rationale with the words that the generator keeps.",
}


def scores(example: Example, e: Explanation) -> None:
    """The scores of the very values that the chart shows, and the class that those are for."""
    if not example.rationale:
        frame.note("This text has no rationale to compare with.")
        return
    found = charted_scores(e)
    if not found:
        frame.note("None of the rationale lies in the words that the model read.")
        return
    cells = [
        f'<span title="{escape(_MEANINGS[name])}">{label} <b>{found[name]:.2f}</b>'
        f" <small>(chance {found[f'{name}_chance']:.2f})</small></span>"
        for name, label in wording.AGREEMENT_SCORES.items()
        if name in found
    ]
    opening = f"<span>Agreement of the values for {escape(e.target)} with the rationale:</span>"
    st.html(f'<div class="wordshap-scores">{opening}{"".join(cells)}</div>')
    if (predicted := ranked_toward(e)) != e.target:
        precision = rationale_scores(e, example)["average_precision"]
        frame.note(
            f"The list scores the prediction, {predicted}, whose values are the"
            f" opposite of these. Its average precision is {precision:.2f}."
        )


def caveats_of(model_name: str, example: Example) -> list[str]:
    return caveats(models.load(model_name), example) if example.rationale else []


def missed(example: Example, e: Explanation, key: str) -> None:
    """Every passage of the rationale that does not speak for the explained class, in full."""
    if not example.rationale:
        return
    passages, count = missed_evidence(e, example)
    if not passages:
        frame.note(f"Every passage of the rationale speaks for {e.target} in these values.")
        return
    title = (
        f"Passages of the rationale that do not speak for {e.target}: {len(passages)} of {count}"
    )
    with st.expander(frame.literal(title), key=f"missed-{key}"):
        st.html(f"<ul>{''.join(f'<li>{escape(passage)}</li>' for passage in passages)}</ul>")
