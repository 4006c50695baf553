"""Runs an explanation in view of the user, and draws it."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from ..charts import overview, style, text, views, wording
from ..charts.bars import Panel
from ..data import Document
from ..explainers import Explanation, explain
from ..models import Model
from ..options import refined
from . import frame, links, widgets

Marks = Mapping[str, Sequence[bool]]


def _job(text: str, model: str, options: Mapping[str, Any]) -> int:
    """Refining holds for a text, model and game, whatever the target and scale."""
    return hash((text, model, *(options[name] for name in ("method", "removal", "unit", "seed"))))


def explained(document: Document, model: Model, options: dict[str, Any], key: str) -> Explanation:
    """While it is computed, rough estimates stand where the result will be drawn."""
    slot, draws = st.empty(), count()

    def show(estimate: Explanation) -> None:
        with slot.container():
            widgets.chart(views.plot(estimate), f"{key}-estimate-{next(draws)}")

    refinements = st.session_state.setdefault("refinements", {})
    options = options | refinements.get(_job(document.text, model.name, options), {})
    with frame.working() as progress:
        explanation = explain(document, model, progress=progress, on_estimate=show, **options)
    slot.empty()
    return explanation


@lru_cache(maxsize=16)
def kept_by(model: Model, document: Document) -> tuple[bool, ...] | None:
    """The generator's mask, if there is one. A rerun does not ask the model again."""
    return model.rationale(document)


def marks_of(document: Document, model: Model | None, unit: str = "word") -> Marks:
    """The rationale and the generator's mask, where there are such, a flag a word."""
    if unit != "word":
        return {}
    kept = model and kept_by(model, document)
    return text.rationale_mark(document) | ({"Generator": kept} if kept else {})


def bars(
    explanation: Explanation,
    panels: Sequence[Panel],
    marks: Marks,
    key: str,
    title: str = "",
    struck: Sequence[bool] = (),
    on_click: Callable[[int], None] | None = None,
) -> dict[str, go.Figure]:
    """Word bars; for a long text an overview, and a click on it for one passage's word bars.

    Returns the figures that it drew, by what they show.
    """
    e, subtitle = explanation, style.key(explanation.target)
    if not views.is_long(e):
        figure = views.whole_text_bars(e, panels, title, marks, struck)
        widgets.chart(figure, key, views.needs_width(e.words), on_click)
        return {"words": figure}
    parts = overview.passages(e)
    sizes = abs(overview.passage_sums(panels[-1].values, parts))
    choice = f"{key}-sentence"
    if st.session_state.setdefault(f"{key}-text", e.text) != e.text:
        st.session_state[f"{key}-text"], st.session_state[choice] = e.text, sizes.argmax() + 1
    above = st.container()
    number = links.linked_select(
        "Sentence: click its bar above, or choose it here",
        range(1, len(parts) + 1),
        choice,
        default=sizes.argmax() + 1,
        format_func=lambda n: f"{n}. {overview.passage_text(e, parts[n - 1])[:110]}",
    )
    with above:
        whole = overview.overview(e, panels, title, subtitle, marks=marks, chosen=number - 1)
        widgets.chart(whole, f"{key}-overview", False, partial(links.remember, choice))
    passage = views.passage_bars(e, panels, parts[number - 1], marks, struck)
    widgets.chart(passage, key, views.needs_width(e.words[slice(*parts[number - 1])]), on_click)
    return {"whole text": whole, "this sentence": passage}


def tinted_text(
    explanation: Explanation, marks: Marks, key: str | None = None, struck: Sequence[bool] = ()
) -> None:
    st.html(text.text_key(explanation.target, marks, any(explanation.unread)))
    height: Any = 420 if len(explanation.text) > 2_500 else "content"
    box = st.container(height=height, border=True, key=key and f"clickable-{key}")
    box.html(text.highlighted(explanation, marks, struck))


def trust(explanations: Sequence[Explanation], key: str) -> None:
    """How far to trust the values, and the button that sharpens them."""
    further = {
        _job(e.text, e.model, e.settings): more
        for e in explanations
        if e.relative_error and (more := refined(e.settings, e.relative_error, len(e.words)))
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        lines = [wording.trust(explanation) for explanation in explanations]
        if len(set(lines)) > 1:
            lines = [f"First: {lines[0]}", f"Second: {lines[1]}"]
        estimated = any(e.relative_error for e in explanations)
        frame.note(*dict.fromkeys(lines), wording.WHISKERS * estimated)
        if further:
            about = "Sharpen the estimate, going on from the evaluations already made."
            remember = st.session_state["refinements"].update
            st.button("Refine", f"{key}-refine", about, on_click=remember, args=(further,))
