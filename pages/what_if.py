"""Remove words or edit the text, and see every chosen model answer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from ..charts import text, views
from ..data import Document, Example, as_document
from ..evaluation import known_label, what_if
from ..evaluation.scoring import word_scores
from ..evaluation.what_if import top_words, unit_of_words
from ..explainers import Explanation
from ..models import Model
from . import frame, results, widgets

# Reports which word of a tinted text was clicked, as "<the key of its box> <its place>".
_LISTENER = """export default function ({ setTriggerValue }) {
  const report = ({ target }) => {
    const box = target.closest('[class*="st-key-clickable-"]');
    if (!box || !target.matches(".wordshap-text > span") || String(getSelection())) return;
    const key = box.className.match(/st-key-clickable-(\\S+)/)[1];
    setTriggerValue("word", `${key} ${[...target.parentNode.children].indexOf(target)}`);
  };
  document.addEventListener("click", report);
  return () => document.removeEventListener("click", report);
}"""


class WhatIf:
    """The words removed from one text. They come back when the text changes."""

    def __init__(self, document: Document) -> None:
        self.document = document
        if st.session_state.get("what if", (None,))[0] != document.text:
            st.session_state["what if"] = (document.text, set())
        self.removed: set[int] = st.session_state["what if"][1]
        self._shown: dict[str, Explanation] = {}
        listener = st.components.v2.component("word_clicks", js=_LISTENER)
        with st.container(key="listener"):
            listener(key="word-clicks", on_word_change=self._text_clicked)

    def struck(self, explanation: Explanation) -> list[bool]:
        """For each of an explanation's units, whether it is removed."""
        flags = np.zeros(len(explanation.words), dtype=bool)
        if self.removed:
            flags[unit_of_words(explanation, self.document)[list(self.removed)]] = True
        return list(flags.tolist())

    def tinted_text(self, explanation: Explanation, marks: results.Marks, key: str) -> None:
        self._shown[key] = explanation
        results.tinted_text(explanation, marks, key, self.struck(explanation))

    def toggle(self, explanation: Explanation, unit: int) -> None:
        words = set(np.flatnonzero(unit_of_words(explanation, self.document) == unit).tolist())
        self._remove(self.removed - words if words <= self.removed else self.removed | words)

    def _text_clicked(self) -> None:
        key, _, unit = str(st.session_state["word-clicks"].get("word")).partition(" ")
        if key in self._shown and unit.isdecimal():
            self.toggle(self._shown[key], int(unit))

    def _remove(self, words: set[int]) -> None:
        self.removed.clear()
        self.removed.update(words)

    def controls(self, explanation: Explanation, models: Sequence[Model]) -> None:
        """``explanation`` is the first model's: its class and its top words hold for all."""
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            about = "Click a bar or a word to remove it, and again to put it back."
            st.markdown("**What if**", help=about, width="content")
            for label, words in self._shortcuts(explanation).items():
                st.button(label, on_click=self._remove, args=(words,))
            self._picker()
            if self.removed:
                st.button("Put back", on_click=self._remove, args=(set(),))
            editing = st.toggle("Edit", key="editing", help="Change the text, and compare.")
        if self.removed:
            ask: dict[str, Any] = {"removal": explanation.removal, "seed": explanation.seed}
            without = partial(what_if, text=self.document, **ask)
            answers = [
                (m, without(model=m, remove=()), without(model=m, remove=self.removed))
                for m in models
            ]
            count = len(self.removed)
            st.html(
                text.changes(
                    f"Without {count:,} word{'s' * (count > 1)}", answers, explanation.target
                )
            )
        if editing:
            with frame.plain_errors():
                self._edited(explanation, models)

    def _shortcuts(self, explanation: Explanation) -> dict[str, set[int]]:
        everything = set(range(len(self.document.spans)))
        top = top_words(word_scores(explanation, self.document), max(len(everything) // 10, 2))
        groups = {f"top {len(top)}": top} if top else {}
        if isinstance(self.document, Example) and self.document.rationale:
            groups["rationale"] = set(np.flatnonzero(self.document.rationale).tolist())
        return {
            f"{verb} {name}": words if verb == "Remove" else everything - words
            for name, words in groups.items()
            for verb in ("Remove", "Keep")
        }

    def _picker(self) -> None:
        """The keyboard's way to what a click does."""
        fold = st.popover("Pick words", key="picking", on_change="rerun")
        if fold.open:
            st.session_state["picked"] = sorted(self.removed)
            fold.multiselect(
                "Words to remove",
                range(len(self.document.spans)),
                format_func=lambda place: f"{place + 1}. {self.document.words[place]}",
                key="picked",
                on_change=lambda: self._remove(set(st.session_state["picked"])),
                width=420,
            )

    def _edited(self, first: Explanation, models: Sequence[Model]) -> None:
        original = self.document
        typed = st.text_area("Edited text", original.text, key=f"edited-{hash(original.text)}")
        if typed == original.text:
            frame.note("Change the text, then press Ctrl+Enter or click outside the box.")
            return
        # A dataset's own words may not be those of typed text, so both are split alike.
        versions = as_document(original.text), as_document(typed)
        answers, figures = [], []
        for index, model in enumerate(models):
            options = first.settings | {
                "target": known_label(model, first.target),
                "interactions": False,
            }
            run = partial(results.explained, model=model, key=f"edit{index}")
            before = run(versions[0], options=options)
            after = run(versions[1], options=options | {"target": before.target})
            answers.append((model, before.probabilities, after.probabilities))
            figures.append(views.before_and_after(before, after))
        st.html(text.changes("After the edit", answers, first.target))
        for index, figure in enumerate(figures):
            widgets.chart(figure, f"edit{index}")
