"""What if: strike words out or edit the text, and see a model answer."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape

import numpy as np
import streamlit as st

from ...charts import html_bars, text
from ...charts.panels import PASSAGE_WORDS, word_chart
from ...data import Document, Example, as_document
from ...explainers import Explanation
from ...models import Model
from ..state import Focus
from . import address, frame, inputs, models, results

_REMOVED_AS = {"mask": "masked", "replace": "replaced at random", "infill": "filled in"}
_MOST_EDITS_SHOWN = 10


class WhatIf:
    """What the user has struck out of one text or written over it, under the state's ``focus``."""

    def __init__(self, document: Document, focus: str) -> None:
        self.document, self._focus = document, focus
        self._flip_sentences: list[str] = []

    @property
    def _state(self) -> Focus:
        state: Focus = address.current().get(self._focus)
        return state

    def flip_if_asked(self, e: Explanation) -> None:
        """Strike the fewest words whose deletion flips the prediction. Call it before the chart."""
        if not self._state.flip or e.predicted is None:
            return
        job = (self.document, e.model, e.revision, e.fixed, e.seed)
        if st.session_state.get("flip", (None,))[0] != job:
            from ...evaluation import counterfactual  # pandas comes with it, and is slow to import

            with frame.working() as progress:
                model = models.load(e.model)
                found = counterfactual(
                    self.document, model, fixed=e.fixed, seed=e.seed, progress=progress
                )
            st.session_state["flip"] = job, found
        if (found := st.session_state["flip"][1]) is None:
            self._flip_sentences = [f"The search found no deletion that flips {e.model}."]
            places = []
        else:
            self._flip_sentences = [found.describe(), *(n for n in found.notes if n not in e.notes)]
            places = [edit.place for edit in found.edits]
        address.amend(f"{self._focus}.removed", frozenset(places))

    def controls(self, explanation: Explanation) -> None:
        """The buttons take their top words from ``explanation``."""
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            about = "Click a bar to strike its word out, and again to put it back."
            st.markdown("**What if**", help=about, width="content")
            for label, words in self._shortcuts(explanation).items():
                inputs.button(label, {f"{self._focus}.removed": words})
            if explanation.predicted is not None:
                about = "Find the fewest words whose deletion changes the prediction."
                inputs.button("Flip it", {f"{self._focus}.flip": True}, help=about)
            if self._state.removed or self._state.flip:
                nothing = {f"{self._focus}.removed": frozenset(), f"{self._focus}.flip": False}
                inputs.button("Put back", nothing)
            about = "Rewrite the text, and compare the two versions."
            inputs.toggle("Edit", f"{self._focus}.editing", help=about)
        if self._state.editing:
            about = "Change the text, then press Ctrl+Enter or click outside the box."
            boxes = (("Edited text", "edit"), ("Edited second text", "second_edit"))
            for (label, field), original in zip(boxes, self.document.texts, strict=False):
                inputs.text(label, f"{self._focus}.{field}", original, help=about)

    def _shortcuts(self, e: Explanation) -> dict[str, frozenset[int]]:
        """Whole units are struck, so that what is struck is what is removed."""
        chart = word_chart(self.document, e)
        everything = frozenset(range(*chart.words_of(chart.playing)))
        count = max((chart.playing[1] - chart.playing[0]) // 10, 2 if e.unit == "word" else 1)
        top = [at for at in np.argsort(-e.values, kind="stable")[:count] if e.values[at] > 0]
        groups = {}
        if top:
            name = str(len(top)) if e.unit == "word" else frame.counted(len(top), e.unit)
            groups[f"top {name}"] = frozenset(p for at in top for p in range(*chart.units[at]))
        if isinstance(self.document, Example) and self.document.rationale:
            groups["rationale"] = everything & set(np.flatnonzero(self.document.rationale).tolist())
        shortcuts = {}
        for name, words in groups.items():
            shortcuts[f"Remove {name}"], shortcuts[f"Keep {name}"] = words, everything - words
        return shortcuts

    def answer(self, explanations: Mapping[str, Explanation], key: str) -> None:
        """Each model's answer on the text without the struck words, by the model's name.

        It stays on the screen for as long as the container that it is drawn in.
        """
        removed = frozenset(p for p in self._state.removed if p < len(self.document.spans))
        heading = " ".join(self._flip_sentences)
        if not explanations or not (removed or heading):
            return
        lines = [self._left(removed)] if removed and heading else []
        for name, e in explanations.items() if removed else ():
            model = models.load(name)
            scores = _scores_without(model, self.document, removed)
            line = text.change(e, model.head.outputs(scores), model.head.predicted(scores))
            if e.removal != "delete":
                outputs = _outputs_as_explained(model, self.document, removed, e.removal, e.seed)
                line += (
                    f" <small>With the struck words {_REMOVED_AS[e.removal]} instead, as they are"
                    f" for the bars, it would be {text.amount(e, outputs)}.</small>"
                )
            lines.append(f"<div>{escape(name)}: {line}</div>")
        heading = heading or f"With {frame.counted(len(removed), 'word')} deleted from the text"
        with st.container(key=f"answer-{key}"):
            _announce(f"<b>{escape(heading)}</b>{''.join(lines)}")

    def _left(self, removed: frozenset[int]) -> str:
        """The text after the deletion, if it is short enough to quote."""
        if len(self.document.spans) > PASSAGE_WORDS:
            return ""
        texts = " ".join(f"“{text}”" for text in _without(self.document, removed).texts)
        return f'<div>What is left: <span dir="auto">{escape(texts)}</span></div>'

    def edited(self, name: str, first: Explanation) -> None:
        """The two versions aligned, explained by the model ``name`` as ``first`` was."""
        originals, edits = self.document.texts, (self._state.edit, self._state.second_edit)
        texts = tuple(
            old if new is None else new for old, new in zip(originals, edits, strict=False)
        )
        if not self._state.editing or texts == originals:
            return
        from ...charts.edits import before_and_after  # pandas comes with it, and is slow to import

        with frame.plain_errors():
            options = first.settings | {"target": first.target, "interactions": False}
            # A dataset's own words may not be those of typed text, so both are split alike.
            before, after = (
                results.explained(_typed(version), name, options | {"unit": "word"})
                for version in (originals, texts)
            )
            change = text.change(before, after.outputs, after.predicted)
            _announce(f"<b>After the edit</b><div>{escape(name)}: {change}</div>")
            chart = before_and_after(before, after)
            for passage in chart.passages[:_MOST_EDITS_SHOWN]:
                st.html(html_bars.word_bars(chart, passage, clickable=False))
            if (count := len(chart.passages)) > _MOST_EDITS_SHOWN:
                frame.note(f"These are the first {_MOST_EDITS_SHOWN} of {count:,} edits.")


def _typed(texts: tuple[str, ...]) -> Document:
    return as_document(texts[0] if len(texts) == 1 else (texts[0], texts[1]))


def _without(document: Document, removed: frozenset[int]) -> Document:
    present = np.ones(len(document.spans), dtype=bool)
    present[list(removed)] = False
    return document.keeping(present)


@lru_cache(maxsize=16)
def _scores_without(model: Model, document: Document, removed: frozenset[int]) -> np.ndarray:
    return np.asarray(model.predict_scores(_without(document, removed))[0])


@lru_cache(maxsize=16)
def _outputs_as_explained(
    model: Model, document: Document, removed: frozenset[int], removal: str, seed: int
) -> np.ndarray:
    from ...evaluation import what_if  # pandas comes with it, and is slow to import

    return what_if(document, model, remove=removed, removal=removal, seed=seed)


def _announce(content: str) -> None:
    st.html(f'<div class="wordshap-changes" role="status">{content}</div>')
