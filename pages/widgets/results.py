"""Runs an explanation in view of the user, and says how far to trust it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ...charts import html_bars, text, wording
from ...charts.levels import level_notes
from ...charts.panels import Marks, WordChart, word_chart
from ...data import Document
from ...errors import WordshapError
from ...explainers import Explanation, explain
from ...options import refined
from . import address, frame, inputs, models, opening, stopping


def explained(
    document: Document, model_name: str, options: Mapping[str, Any], refinements: int = 0
) -> Explanation:
    """The explanation after so many presses of Refine. Until it is done, estimates stand here."""
    if not refinements and opening.is_asked_for(document, model_name, options):
        return opening.stored()
    model = models.load(model_name)
    if options.get("scale") not in model.scales:  # a regression, say, has only its own
        options = {**options, "scale": None}
    # Stop holds for all that the page asks about this text, and not just for this model.
    job = (document.text, refinements, options.get("unit"), options.get("budget"))
    estimate_key = (model_name, document.text, tuple(options.items()))
    preview, stop = st.empty(), st.empty()

    def show(estimate: Explanation) -> None:
        if estimate.finest_trusted.is_trusted:
            st.session_state["last estimate"] = estimate_key, estimate
            preview.html(_preview(word_chart(document, estimate.finest_trusted)))

    e = None
    with frame.working() as progress, suppress(stopping.Stopped):
        progress = stopping.stoppable(progress, job, stop)
        run = partial(explain, document, model, progress=progress, on_estimate=show)
        e = run(**options)
        for _ in range(refinements):
            if not (further := _further(e)):
                break
            options = {**options, **further}
            e = run(**options)
        preview.empty()
        stop.empty()
        return e

    with stop.container(horizontal=True, vertical_alignment="center"):
        frame.note("You stopped this explanation before it was done.")
        stopping.offer_to_go_on()
    key, estimate = st.session_state.get("last estimate", (None, None))
    if best := estimate if key == estimate_key else e:
        return best
    raise WordshapError(f"{model_name} had no estimate yet that was worth showing.")


def _preview(chart: WordChart) -> str:
    if not chart.is_long:
        return html_bars.word_bars(chart, clickable=False)
    tinted = f'<div class="wordshap-preview">{html_bars.reading(chart)}</div>'
    return html_bars.overview(chart) + tinted


def _further(e: Explanation) -> dict[str, Any] | None:
    """The keywords that sharpen an estimate, if any can."""
    if e.exact or not e.relative_error:
        return None
    return refined(e.settings, e.relative_error, len(e.words))


def marks_of(document: Document, e: Explanation) -> Marks:
    """The rationale and the generator's mask, where there are such, with a flag for each word."""
    return text.rationale_mark(document) | ({"Generator": e.kept_words} if e.kept_words else {})


def leading(document: Document, e: Explanation) -> tuple[Explanation, WordChart]:
    """The finest level of ``e`` that is more than noise, and its chart, which opens into words."""
    shown, words = e.finest_trusted, word_level(e)
    chart = word_chart(document, shown, marks_of(document, e))
    if words and shown.unit != "word":
        chart = replace(chart, inner=word_chart(document, words))
    return shown, chart


def word_level(e: Explanation) -> Explanation | None:
    return e if e.unit == "word" else e.inner


def notes(e: Explanation, shown: Explanation) -> list[str]:
    """The caveats of what is shown, with what the user can do if the finer values are noise."""
    return level_notes(e, shown, remedy=" Refine sharpens them.")


def trust(
    explanations: Sequence[Explanation], shown: Sequence[Explanation], focus: str, key: str = ""
) -> None:
    """How far to trust the levels that are ``shown``, and the button that sharpens them."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        lines = [wording.trust(level) for level in shown]
        if len(set(lines)) > 1:
            lines = [f"First: {lines[0]}", f"Second: {lines[1]}"]
        if any(e.relative_error for e in shown):
            lines += [wording.WHISKERS, "A faded bar could point either way."]
        frame.note(*dict.fromkeys(lines))
        if any(map(_further, explanations)):
            field = f"{focus}.refined"
            about = "Sharpen the estimate, going on from the evaluations already made."
            more = {field: address.current().get(field) + 1}
            inputs.button("Refine", more, key=f"refine-{key}", help=about)
