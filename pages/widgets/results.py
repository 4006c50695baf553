"""Runs an explanation in view of the user, and says how far to trust it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import streamlit as st

from ...charts import html_bars, text, wording
from ...charts.panels import Marks, word_chart
from ...data import Document
from ...explainers import Explanation, explain
from ...models import Model
from ...options import refined
from . import address, frame, inputs, models, opening


def explained(
    document: Document, model_name: str, options: Mapping[str, Any], refinements: int = 0
) -> Explanation:
    """The explanation after so many presses of Refine. Until it is done, estimates stand here."""
    if not refinements and opening.is_asked_for(document, model_name, options):
        return opening.stored()
    model, preview = models.load(model_name), st.empty()

    if options.get("scale") not in model.scales:  # a regression, say, has only its own
        options = {**options, "scale": None}

    def show(estimate: Explanation) -> None:
        chart = word_chart(document, estimate)
        if chart.is_long:
            preview.html(html_bars.overview(chart))
        else:
            preview.html(html_bars.word_bars(chart, clickable=False))

    with frame.working() as progress:
        e = explain(document, model, progress=progress, on_estimate=show, **options)
        for _ in range(refinements):
            if not (further := _further(e)):
                break
            options = {**options, **further}
            e = explain(document, model, progress=progress, on_estimate=show, **options)
    preview.empty()
    return e


def _further(e: Explanation) -> dict[str, Any] | None:
    """The keywords that sharpen an estimate, if any can."""
    if e.exact or not e.relative_error:
        return None
    return refined(e.settings, e.relative_error, len(e.words))


@lru_cache(maxsize=16)
def _kept_by(model: Model, document: Document) -> tuple[bool, ...] | None:
    """The generator's mask, if there is one. A rerun does not ask the model again."""
    return model.rationale(document)


def marks_of(document: Document, e: Explanation) -> Marks:
    """The rationale and the generator's mask, where there are such, with a flag for each word."""
    kept = e.kept
    if kept and e.unit != "word":
        kept = _kept_by(models.load(e.model), document)
    return text.rationale_mark(document) | ({"Generator": kept} if kept else {})


def trust(explanations: Sequence[Explanation], focus: str, key: str = "") -> None:
    """How far to trust the values, and the button that sharpens them."""
    with st.container(horizontal=True, vertical_alignment="center"):
        lines = [wording.trust(explanation) for explanation in explanations]
        if len(set(lines)) > 1:
            lines = [f"First: {lines[0]}", f"Second: {lines[1]}"]
        if any(e.relative_error for e in explanations):
            lines += [wording.WHISKERS, "A faded bar could point either way."]
        frame.note(*dict.fromkeys(lines))
        if any(map(_further, explanations)):
            field = f"{focus}.refined"
            about = "Sharpen the estimate, going on from the evaluations already made."
            more = {field: address.current().get(field) + 1}
            inputs.button("Refine", more, key=f"refine-{key}", help=about)
