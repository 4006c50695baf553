"""Compare: two models, methods or removal rules on one text, on one scale."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from ..charts import text
from ..charts.levels import leading_level
from ..charts.panels import Marks, WordChart, difference, panel, word_chart
from ..data import Document, Example
from ..errors import WordshapError
from ..evaluation import kendall_tau, side_by_side
from ..explainers import Explanation
from ..models import PAIRS, Model, twin_of
from ..options import METHODS
from .widgets import address, agreement, controls, datasets, export, frame, inputs, models, results
from .widgets.what_if import WhatIf
from .widgets.words import GENERATOR_MARKS, Words

EXAMPLE = "The cast tries hard, but the story never finds its feet and the ending is a mess."
"""A text on which the first pair of twins differs."""
_TYPED = "typed text"


class Side(NamedTuple):
    name: str
    model: str
    options: dict[str, Any]


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = inputs.select("On", [_TYPED, "a review"], "on", width=130)
        sides = _sides()
    loaded = [models.load(side.model) for side in sides]
    if source == _TYPED:
        document, loading = controls.text_box(EXAMPLE, [side.model for side in sides]), None
    else:
        document, loading = _review(loaded[0])
    fixed = controls.fixed_part(document)

    def run(index: int, target: str | None) -> Explanation:
        options = sides[index].options | {"target": target, "fixed": fixed}
        refinements = address.current().compare.refined
        return results.explained(document, sides[index].model, options, refinements)

    with st.container(key="results"):
        both = side_by_side(document, loaded, run)
        if both[0].scale != both[1].scale:
            raise WordshapError(
                "Only one of these models gives probabilities. To compare them, choose the scale"
                " score under Advanced."
            )
        _comparison(document, loading, sides, both)


def _sides() -> list[Side]:
    kind = inputs.select("Compare", ["models", "methods", "removals"], "compared", width=130)
    names = models.offered()
    inputs.report_missing("first", names)
    first = inputs.select("Model", names, "first", PAIRS["cnn"][0], also=_with_twin)
    if kind == "models":
        inputs.report_missing("second", names)
        second = inputs.select("With", names, "second", twin_of(first))
        options = {"unit": controls.unit()} | controls.advanced("second")
        return [Side(first, first, options), Side(second, second, options)]
    keyword = kind.removesuffix("s")
    choices = list(METHODS) if keyword == "method" else controls.offered_removals()
    one = inputs.select(keyword.capitalize(), choices, f"{keyword}1")
    other = inputs.select("With", [each for each in choices if each != one], f"{keyword}2")
    options = {"unit": controls.unit()} | controls.advanced("first", without=[keyword])
    return [Side(choice, first, options | {keyword: choice}) for choice in (one, other)]


def _with_twin(model: str) -> dict[str, str | None]:
    """A model without a twin leaves the second as it is on the screen."""
    state = address.current()
    return {"second": twin_of(model) or state.second or twin_of(state.first or PAIRS["cnn"][0])}


def _review(model: Model) -> tuple[Document, str]:
    row = st.container(horizontal=True)
    with row:
        name = datasets.choose(width=220)
    opened = datasets.opened(name, model)
    examples = opened.by_id
    inputs.report_missing(
        "compared_review" if address.current().compared_review else "review", examples
    )
    ids = sorted(examples, key=lambda id: examples[id].split != "test")
    with row:
        id = inputs.select("Review", ids, "compared_review", address.current().review)
    return examples[id], opened.loading()


def _comparison(
    document: Document, loading: str | None, sides: Sequence[Side], both: Sequence[Explanation]
) -> None:
    shown = leading_level(both)
    chart = _chart(document, sides, shown)
    inner = [level for level in map(results.word_level, both) if level]
    if shown[0].unit != "word" and len(inner) == len(both):
        chart = replace(chart, inner=_chart(document, sides, inner))
    what_if = WhatIf(document, "compare")
    what_if.flip_if_asked(both[0])
    words = Words(chart, "compare", "compare")
    with st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    ):
        for side, e in zip(sides, both, strict=True):
            column = st.container(width=300, gap="xxsmall")
            column.markdown(f"**{frame.literal(side.name)}**")
            column.html(text.probabilities(e))
        if isinstance(document, Example) and document.label:
            st.metric("True label", frame.literal(document.label), width="content")
        tau = kendall_tau(*shown)
        about = f"How alike the two rank the {shown[0].unit}s: 1 is the same order, 0 unrelated."
        value = "none" if math.isnan(tau) else f"{tau:.2f}"
        st.metric("Kendall's tau", value, help=about, width="content")
        typed = ["compare.edit", "compare.second_edit"]
        if loading is None:
            typed += ["text", "second_text"]
        export.offer(both, "compare", typed, loading)
    for side, e, level in zip(sides, both, shown, strict=True):
        frame.warn(f"{side.name}: {note}" for note in results.notes(e, level))
    if shown[0].unit == "phrase":
        frame.note(
            f"These are the phrases of {sides[0].name}. The values of {sides[1].name} are added up"
            " over the same words, without whiskers."
        )
    words.show(shown[0])

    by_model: dict[str, Explanation] = {}
    for side, e in zip(sides, both, strict=True):
        by_model.setdefault(side.model, e)
    what_if.controls(shown[0])
    what_if.answer(by_model, "compare")
    for name, e in by_model.items():
        what_if.edited(name, e)
    results.trust(both, both if shown[0].unit == both[0].unit else shown, "compare")
    if isinstance(document, Example):
        for index, column in enumerate(st.columns(2)):
            with column:
                st.markdown(f"**{frame.literal(sides[index].name)}**")
                agreement.scores(document, both[index])
                agreement.missed(document, both[index], f"side{index}")
                frame.note(*agreement.caveats_of(sides[index].model, document))


def _chart(document: Document, sides: Sequence[Side], both: Sequence[Explanation]) -> WordChart:
    first, second = (panel(e, side.name) for side, e in zip(sides, both, strict=True))
    unread = np.logical_or(both[0].unread, both[1].unread)
    panels = [first, second, difference(first, second, unread)]
    chart = word_chart(document, both[0], _marks(document, both))
    return replace(chart, panels=panels, unread=unread.tolist(), passage_errors=None)


def _marks(document: Document, both: Sequence[Explanation]) -> Marks:
    if both[0].model == both[1].model:
        return results.marks_of(document, both[0])
    marks = text.rationale_mark(document)
    for name, e in zip(GENERATOR_MARKS, both, strict=True):
        if kept := results.marks_of(document, e).get("Generator"):
            marks[name] = kept
    return marks
