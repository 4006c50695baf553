"""Compare: two models, methods or removal rules on one text, on one scale."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from ..charts import text, views
from ..data import Document, Example, as_document
from ..errors import WordshapError
from ..evaluation import kendall_tau, side_by_side
from ..explainers import Explanation
from ..exports.code import comparison_code
from ..models import PAIRS, Model, twin_of
from ..options import METHODS
from . import agreement, controls, datasets, export, frame, links, results
from .what_if import WhatIf


class Side(NamedTuple):
    name: str
    model: str
    options: dict[str, Any]


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = links.linked_select("On", ["typed text", "a review"], "on", width=130)
        sides = _sides()
    models = [controls.load(side.model) for side in sides]
    typed = source == "typed text"
    document, loading = (as_document(controls.text_box()), None) if typed else _review(models[0])

    def run(index: int, target: str | None) -> Explanation:
        options = sides[index].options | {"target": target}
        return results.explained(document, models[index], options, f"side{index}")

    both = side_by_side(document, models, run)
    if both[0].spans != both[1].spans:
        raise WordshapError("These models cut this text differently: compare them by word.")

    corner = st.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"
    )
    for side, explanation in zip(sides, both, strict=True):
        column = corner.container(width=300, gap="xxsmall")
        column.markdown(f"**{frame.literal(side.name)}**")
        column.html(text.probabilities(explanation))
    tau = kendall_tau(*both)
    about = "How alike the two rank the words that both read: 1 is the same order, 0 unrelated."
    corner.metric(
        "Kendall's tau", "none" if math.isnan(tau) else f"{tau:.2f}", help=about, width="content"
    )
    frame.warn(f"{s.name}: {note}" for s, e in zip(sides, both, strict=True) for note in e.notes)

    panels = [views.panel(e, side.name) for side, e in zip(sides, both, strict=True)]
    unread = np.logical_or(both[0].unread, both[1].unread)
    shown = replace(both[0], unread=tuple(unread.tolist()))
    marks = results.marks_of(document, None, shown.unit)
    panels.append(views.difference(panels[0], panels[1], unread))
    what_if = WhatIf(document)
    clicks = what_if.struck(shown), partial(what_if.toggle, shown)
    figures = results.bars(shown, panels, marks, "compare", "", *clicks)
    with corner:
        link = {"text": document.text} if typed else None
        code = partial(comparison_code, both, document, loading)
        export.offer(both[0], figures, code, "compare", link, ("svg", "png"))
    results.trust(both, "compare")
    what_if.controls(both[0], list(dict.fromkeys(models)))

    for index, column in enumerate(st.columns(2)):
        model, explanation = models[index], both[index]
        with column:
            st.markdown(f"**{frame.literal(sides[index].name)}**")
            if isinstance(document, Example):
                agreement.show(document, model, explanation)
                agreement.missed(document, explanation)
            marks = results.marks_of(document, model, explanation.unit)
            what_if.tinted_text(explanation, marks, f"side{index}")


def _sides() -> list[Side]:
    kind = links.linked_select("Compare", ["models", "methods", "removals"], "two", width=130)
    names = controls.offered_models()
    controls.choose_added("first")
    first = links.linked_select(
        "Model", names, "first", PAIRS["cnn"][0], on_change=_follow_with_twin
    )
    if kind == "models":
        second = links.linked_select("With", names, "second", twin_of(first))
        options = controls.advanced()
        return [Side(first, first, options), Side(second, second, options)]
    keyword = kind.removesuffix("s")
    choices = list(METHODS) if keyword == "method" else controls.offered_removals()
    one = links.linked_select(keyword.capitalize(), choices, f"{keyword}1")
    other = links.linked_select("With", [c for c in choices if c != one], f"{keyword}2")
    options = controls.advanced()
    return [Side(choice, first, options | {keyword: choice}) for choice in (one, other)]


def _follow_with_twin() -> None:
    if twin := twin_of(st.session_state["first"]):
        st.session_state["second"] = twin


def _review(model: Model) -> tuple[Document, str]:
    row = st.container(horizontal=True)
    with row:
        name = datasets.choose()
    opened = datasets.opened(name, model)
    examples = opened.by_id
    with row:
        ids = sorted(examples, key=lambda id: examples[id].split != "test")
        return examples[links.linked_select("Review", ids, "review")], opened.loading()
