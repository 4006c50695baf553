"""Explain: type a text, and see which words drove each chosen model."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from ..charts import text, wording
from ..data import label_key, match_label
from ..errors import WordshapError
from ..explainers import Explanation
from ..models import model_card
from .widgets import address, controls, export, frame, inputs, models, results
from .widgets.opening import EXAMPLE
from .widgets.what_if import WhatIf
from .widgets.words import Words

_VIEWS = ("bars", "ranked", "force")
_INTERACTING_WORDS = 40
_TYPED_FIELDS = ("text", "second_text", "explain.edit", "explain.second_edit")


def page() -> None:
    offered = models.offered()
    inputs.report_missing("models", offered)
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = inputs.several("Models", offered, "models", help=models.hint())
        with st.container(width=170):
            chosen = _choose_class(names)
        unit = controls.unit()
        view = inputs.pills("View", _VIEWS, "view")
        options = controls.advanced("models") | {"unit": unit}
    with top:
        document = controls.text_box(EXAMPLE, names)
        options["fixed"] = controls.fixed_part(document)
    if not names:
        frame.notice("Please choose a model.")
        return

    options["interactions"] = (
        options["method"] == "auto" and len(document.spans) <= _INTERACTING_WORDS
    )
    what_if, target = WhatIf(document, "explain"), chosen
    shown: dict[str, Explanation] = {}
    with st.container(key="results"):
        for name in names:
            with st.container(border=True), frame.plain_errors():
                own = options | {"target": _own_target(name, target, is_chosen=chosen is not None)}
                shown[name] = _result(what_if, names, name, own, view, is_first=not shown)
                target = target or shown[name].target
        if len(names) > 1:
            with frame.plain_errors():
                what_if.answer(shown, "explain")


def _choose_class(names: Sequence[str]) -> str | None:
    """None stands for the first model's prediction."""
    classes: dict[str, str] = {}
    for name in names:
        with suppress(WordshapError):  # its own result says what is wrong with it
            for label in models.labels_of(name):
                classes.setdefault(label_key(label), label)
    captions: dict[str | None, str] = {None: "first model's pick" if names[1:] else "as predicted"}
    captions |= {label: label for label in classes.values()}
    linked = match_label(address.current().target, classes.values())
    about = "Every chart is for this one class. By default it is what the first model predicts."
    return inputs.select("Class", captions, "target", linked, help=about)


def _own_target(name: str, target: str | None, is_chosen: bool) -> str | None:
    """The class as this model spells it. None leaves the model to its own prediction."""
    labels = models.labels_of(name)
    own = match_label(target, labels)
    if target is not None and own is None:
        lack = f"{name} has no class {target}"
        if is_chosen:
            raise WordshapError(f"{lack}. Its classes are {frame.listed(labels)}.")
        frame.notice(f"{lack}, so this chart is for its own prediction.")
    return own


def _result(
    what_if: WhatIf, names: list[str], name: str, options: dict[str, Any], view: str, is_first: bool
) -> Explanation:
    document, key = what_if.document, f"explain{names.index(name)}"
    heading = st.container(horizontal=True, vertical_alignment="center", key=f"heading-{key}")
    card = model_card(name)
    about = frame.literal(f"{card.description}: {card.summary()}") if card else None
    heading.markdown(f"**{frame.literal(name)}**", help=about, width="content")
    e = results.explained(document, name, options, address.current().explain.refined)
    heading.html(text.probabilities(e))
    shown, chart = results.leading(document, e)
    frame.warn(results.notes(e, shown))
    if is_first:
        what_if.flip_if_asked(e)
    words = Words(chart, "explain", key)
    if view == "bars":
        words.show(shown)
    else:
        from .widgets import display  # Plotly and pandas are slow to import

        display.chart(shown.plot(view), f"{key}-{view}")
    with heading:
        export.offer([e], key, _TYPED_FIELDS, view=None if view == "bars" else view)
    if is_first:
        what_if.controls(shown)
    if len(names) == 1:
        what_if.answer({name: e}, "explain")
    what_if.edited(name, e)
    frame.note(wording.reading(shown), wording.account(shown), *_interactions(shown))
    results.trust([e], [shown], "explain", key)
    return e


def _interactions(e: Explanation) -> list[str]:
    pairs = wording.pairs(e)
    why = "An interaction can exceed every bar, because a bar holds only its word's share of it."
    if any(abs(value) > abs(e.values).max() for _, _, value in e.interactions):
        return [pairs, why]
    return [pairs]
