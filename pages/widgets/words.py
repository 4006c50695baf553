"""Shows a chart of words, and follows the clicks on it."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from ...charts import html_bars, text
from ...charts.panels import WordChart
from ...data import Example
from ...explainers import Explanation
from ..state import Focus
from . import address, frame, picks

GENERATOR_MARKS = ("First generator", "Second generator")
_BOXED_CHARACTERS, _BOX_PIXELS = 700, 250


class Words:
    """A chart under the state's ``focus``, which says what is struck and which passage is open."""

    def __init__(self, chart: WordChart, focus: str, key: str) -> None:
        state: Focus = address.current().get(focus)
        self.chart = replace(chart, struck=state.removed)
        self.passage: int | None = None
        """The place of the passage whose bars are shown. None if the whole text's are."""
        if chart.is_long and state.sentence and 1 <= state.sentence <= len(chart.passages):
            self.passage = state.sentence - 1
        elif chart.is_long:
            self.passage = chart.strongest_passage()
        self._asked_for, self._opened = state.sentence, state.opened
        self._bars_key = f"beside-text-{key}"
        self._key, self._on_pick = key, partial(_follow, focus)

    def show(self, e: Explanation, with_text: bool = False) -> None:
        """The key and the bars. A long text always comes with an overview and the text itself."""
        chart = self.chart
        if e.fixed is not None:
            is_query = e.fixed == 0 and isinstance(chart.document, Example)
            name = "Query" if is_query else ("First text", "Second text")[e.fixed]
            held = f'<span dir="auto">{escape(e.texts[e.fixed])}</span>'
            st.html(f'<p class="wordshap-fixed"><b>{name}</b> (held fixed): {held}</p>')
        st.html(text.key_of(e, chart.marks, any(chart.unread)))
        if self.passage is None and not with_text:
            self._bars(e.unit)
            return
        if self.passage is not None:
            overview = html_bars.overview(chart, self.passage)
            picks.html(overview, f"{self._key}-overview", self._on_pick, answer_in=self._bars_key)
        if len(chart.panels) == 1:
            self._text(chart, self._key)
        with st.container(key=self._bars_key, gap=None):
            self._bars(e.unit)
        if len(chart.panels) > 1:
            self._both_texts()

    def _bars(self, unit: str) -> None:
        units, hints = None, []
        if self.passage is not None:
            units = self.chart.passages[self.passage]
            hints.append(
                f"Sentence {self.passage + 1:,} of {len(self.chart.passages):,}."
                " Click another sentence, or its bar, to see it here."
            )
        if self.chart.inner:
            hints.append(f"Click the bar of a {unit} to open it into its words.")
        frame.note(*hints)
        markup = html_bars.word_bars(self.chart, units, opened=self._opened)
        picks.html(markup, f"{self._key}-bars", self._on_pick)

    def _both_texts(self) -> None:
        """Each side of a comparison, with its own values and its own generator's mask."""
        for index, column in enumerate(st.columns(2)):
            panel, others = self.chart.panels[index], GENERATOR_MARKS[1 - index]
            marks = {name: flags for name, flags in self.chart.marks.items() if name != others}
            with column:
                st.markdown(f"**{frame.literal(panel.name)}**")
                self._text(replace(self.chart, panels=[panel], marks=marks), f"{self._key}{index}")

    def _text(self, chart: WordChart, key: str) -> None:
        is_boxed = len(chart.document.text) > _BOXED_CHARACTERS
        height: Any = _BOX_PIXELS if is_boxed else "content"
        # A new text gets a new box, which starts at its top.
        with st.container(height=height, border=True, key=f"{key}-{hash(chart.document.text)}"):
            markup = html_bars.reading(chart, chosen=self.passage)
            picks.html(markup, f"{key}-text", self._on_pick, self._asked_for, self._bars_key)


def _follow(focus: str, pick: str) -> None:
    action, *numbers = pick.split()
    if action == "passage":
        address.change({f"{focus}.sentence": int(numbers[0])})
        return
    if action == "open":
        opened = address.current().get(focus).opened
        address.change({f"{focus}.opened": opened ^ {int(numbers[0])}})
        return
    words, removed = set(range(*map(int, numbers))), address.current().get(focus).removed
    address.change({f"{focus}.removed": removed - words if words <= removed else removed | words})
