"""Runs an explanation in view of the user, and draws it."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st

from ..charts import overview, style, text, views, wording
from ..charts.bars import Panel, word_bars
from ..data import Document, Example
from ..explainers import Explanation, explain
from ..models import Classifier
from ..options import refined
from . import frame

Marks = Mapping[str, Sequence[bool]]
_refinements: WeakKeyDictionary[Explanation, dict[int, Any]] = WeakKeyDictionary()
"""For each explanation on the page, what a click on Refine would remember for it."""


def explained(
    document: Document, model: Classifier, options: dict[str, Any], key: str
) -> Explanation:
    """While it is computed, rough estimates stand where the result will be drawn."""
    slot, draws = st.empty(), count()

    def show(estimate: Explanation) -> None:
        with slot.container():
            frame.chart(views.plot(estimate), f"{key}-estimate-{next(draws)}")

    # Refining holds for this text, model and game, whatever the target and scale.
    game = sorted(item for item in options.items() if item[0] not in ("target", "scale"))
    job = hash((document.text, model.name, *game))
    options = options | st.session_state.setdefault("refinements", {}).get(job, {})
    with frame.working() as progress:
        explanation = explain(document, model, progress=progress, on_estimate=show, **options)
    slot.empty()
    error = explanation.relative_error
    if error and (further := refined(options, error, len(document.spans))):
        _refinements[explanation] = {job: further}
    return explanation


def marks_of(document: Document, model: Classifier | None, unit: str = "word") -> Marks:
    """The rationale and the generator's mask, where there are such, a flag a word."""
    marks: dict[str, Sequence[bool]] = {}
    if unit == "word" and isinstance(document, Example) and document.rationale:
        marks["Model-labelled" if document.model_labelled else "Human"] = document.rationale
    if unit == "word" and model and (kept := model.rationale(document)) is not None:
        marks["Generator"] = kept
    return marks


def bars(
    explanation: Explanation, panels: Sequence[Panel], marks: Marks, key: str, title: str = ""
) -> None:
    """Word bars; for a long text an overview, and a click on it for one passage's word bars."""
    e, subtitle = explanation, style.key(explanation.target)
    if not views.is_long(e):
        frame.chart(views.whole_text_bars(e, panels, title, marks), key)
        return
    parts = overview.passages(e)
    sizes = abs(overview.passage_sums(panels[-1].values, parts))
    choice, clicks = f"{key}-sentence", f"{key}-overview"
    if st.session_state.setdefault(f"{key}-text", e.text) != e.text:
        st.session_state[f"{key}-text"], st.session_state[choice] = e.text, sizes.argmax() + 1

    def follow_click() -> None:
        if points := st.session_state[f"chart-{clicks}"].selection.points:
            st.session_state[choice] = round(points[0]["x"])

    above = st.container()
    number = frame.linked_select(
        "Sentence: click its bar above, or choose it here",
        range(1, len(parts) + 1),
        choice,
        default=sizes.argmax() + 1,
        format_func=lambda n: f"{n}. {overview.passage_text(e, parts[n - 1])[:110]}",
    )
    with above:
        figure = overview.overview(e, panels, title, subtitle, marks=marks, chosen=number - 1)
        frame.chart(figure, clicks, wide=False, on_select=follow_click, selection_mode="points")
    part = slice(*parts[number - 1])
    figure = word_bars(
        e.words[part],
        [panel[part] for panel in panels],
        unread=e.unread[part],
        marks={name: flags[part] for name, flags in marks.items()},
    )
    frame.chart(figure, key)


def tinted_text(explanation: Explanation, marks: Marks) -> None:
    st.html(text.text_key(explanation, marks))
    height: Any = 420 if len(explanation.text) > 2_500 else "content"
    st.container(height=height, border=True).html(text.highlighted(explanation, marks))


def trust(explanations: Sequence[Explanation], key: str) -> None:
    """How far to trust the values, and the button that sharpens them."""
    rough = any(explanation.relative_error for explanation in explanations)
    further = {job: more for e in explanations for job, more in _refinements.get(e, {}).items()}
    with st.container(horizontal=True, vertical_alignment="center"):
        lines = [wording.trust(explanation) for explanation in explanations]
        if len(set(lines)) > 1:
            lines = [f"First: {lines[0]}", f"Second: {lines[1]}"]
        frame.note(*dict.fromkeys(lines), "Error bars are 95% intervals." * rough)
        if further:
            about = "Sharpen the estimate, going on from the evaluations already made."
            remember = st.session_state["refinements"].update
            st.button("Refine", f"{key}-refine", about, on_click=remember, args=(further,))
