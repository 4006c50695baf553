"""What if: strike words out or edit the text, and see a model answer."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from ...charts import html_bars, text
from ...charts.edits import before_and_after
from ...charts.panels import word_chart
from ...data import Document, Example, as_document
from ...evaluation import what_if
from ...evaluation.counterfactuals import top_words
from ...explainers import Explanation
from ..state import Focus
from . import address, frame, inputs, models, results

_REMOVED_AS = {"mask": "masked", "replace": "replaced at random", "infill": "filled in"}
_MOST_EDITS_SHOWN = 10


class WhatIf:
    """What the user has struck out of one text or written over it, under the state's ``focus``."""

    def __init__(self, document: Document, focus: str) -> None:
        self.document, self._focus = document, focus
        self._state: Focus = address.current().get(focus)
        self.removed = frozenset(p for p in self._state.removed if p < len(document.spans))

    def controls(self, explanation: Explanation) -> None:
        """The buttons take their top words from ``explanation``."""
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            about = "Click a bar to strike its word out, and again to put it back."
            st.markdown("**What if**", help=about, width="content")
            for label, words in self._shortcuts(explanation).items():
                inputs.button(label, {f"{self._focus}.removed": words})
            if self.removed:
                inputs.button("Put back", {f"{self._focus}.removed": frozenset()})
            about = "Rewrite the text, and compare the two versions."
            inputs.toggle("Edit", f"{self._focus}.editing", help=about)
        if self._state.editing:
            about = "Change the text, then press Ctrl+Enter or click outside the box."
            inputs.text("Edited text", f"{self._focus}.edit", self.document.text, help=about)

    def _shortcuts(self, e: Explanation) -> dict[str, frozenset[int]]:
        """Whole units are struck, so that what is struck is what is removed."""
        units = word_chart(self.document, e).units
        top = top_words(e.values, max(len(units) // 10, 2 if e.unit == "word" else 1))
        groups = {}
        if top:
            name = (
                f"top {len(top)}" if e.unit == "word" else f"top {frame.counted(len(top), e.unit)}"
            )
            groups[name] = frozenset(place for unit in top for place in range(*units[unit]))
        if isinstance(self.document, Example) and any(self.document.rationale or ()):
            groups["rationale"] = frozenset(np.flatnonzero(self.document.rationale or ()).tolist())
        everything, shortcuts = frozenset(range(len(self.document.spans))), {}
        for name, words in groups.items():
            shortcuts[f"Remove {name}"], shortcuts[f"Keep {name}"] = words, everything - words
        return shortcuts

    def answer(self, explanations: Mapping[str, Explanation], key: str) -> None:
        """Each model's answer on the text without the struck words, by the model's name.

        It stays on the screen for as long as the container that it is drawn in.
        """
        if not self.removed:
            return
        lines = []
        for name, e in explanations.items():
            model = models.load(name)
            ask: dict[str, Any] = {"remove": self.removed, "seed": e.seed}
            line = text.change(e, what_if(self.document, model, removal="delete", **ask))
            if e.removal != "delete":
                other = what_if(self.document, model, removal=e.removal, **ask)
                line += (
                    f" <small>With them {_REMOVED_AS[e.removal]} instead, as the bars assume,"
                    f" {text.amount(e, other)}.</small>"
                )
            lines.append(f"<div>{escape(name)}: {line}</div>")
        count = frame.counted(len(self.removed), "word")
        with st.container(key=f"answer-{key}"):
            _announce(f"<b>With {count} deleted from the text</b>{''.join(lines)}")

    def edited(self, name: str, first: Explanation) -> None:
        """The two versions side by side, as the model ``name`` and ``first``'s settings have it."""
        typed = self._state.edit
        if not self._state.editing or typed is None or typed == self.document.text:
            return
        with frame.plain_errors():
            # A dataset's own words may not be those of typed text, so both are split alike.
            versions = as_document(self.document.text), as_document(typed)
            options = first.settings | {"target": first.target, "interactions": False}
            options["unit"] = "word"
            before, after = (results.explained(each, name, options) for each in versions)
            change = text.change(before, after.probabilities)
            _announce(f"<b>After the edit</b><div>{escape(name)}: {change}</div>")
            chart = before_and_after(before, after)
            for passage in chart.passages[:_MOST_EDITS_SHOWN]:
                st.html(html_bars.word_bars(chart, passage, clickable=False))
            if len(chart.passages) > _MOST_EDITS_SHOWN:
                frame.note(
                    f"These are the first {_MOST_EDITS_SHOWN} of {len(chart.passages):,} edits."
                )


def _announce(content: str) -> None:
    st.html(f'<div class="wordshap-changes" role="status">{content}</div>')
