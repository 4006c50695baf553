"""The app's charts of words, as HTML that wraps to any width and needs no script to be drawn.

The page's style sheet gives the classes their looks. An element's ``data-pick`` says what a click
on it asks for: ``strike FIRST STOP`` for a range of words, ``open FIRST`` to open or close the
unit that starts at a word, or ``passage NUMBER``.
"""

from collections.abc import Collection, Sequence
from html import escape

import numpy as np

from ..data import Span
from . import style, text
from .panels import Panel, WordChart, value_range

_LABELLED_SHARE = 0.08
"""A bar has its value written on it from this share of the tallest bar's height."""
_FAINTEST_TINT = 0.025
_HINT_CHARACTERS = 300


def word_bars(
    chart: WordChart,
    units: Span | None = None,
    clickable: bool = True,
    opened: Collection[int] = (),
) -> str:
    """A bar for each unit of the range ``units``, in text order, on a scale that fits them.

    The units that start at the words ``opened`` are shown word by word.
    """
    chart, groups = chart.opening(units or chart.playing, opened)
    axis, parts = _Axis(chart.panels), chart.document.parts
    tints = style.tints(chart.panels[0].values, axis.tallest)
    inside = {place for group in groups for place in range(*group)}
    group_ending_at = {group[1]: group for group in groups}
    cells = []
    for index, (first, stop) in enumerate(chart.units):
        if index and parts[first] != parts[first - 1]:
            cells.append('<span class="ws-break"></span>')
        is_struck = chart.struck.issuperset(range(first, stop))
        classes = ["ws-cell"]
        if is_struck or chart.unread[index]:
            classes.append("ws-struck")
        if first in inside:
            classes.append("ws-inside")
        if not clickable:
            pick = ""
        elif chart.inner and stop - first > 1:
            pick = f'{pickable(f"open {first}")} aria-expanded="false"'
        else:
            pick = f'{pickable(f"strike {first} {stop}")} aria-pressed="{_flag(is_struck)}"'
        values = _values_hint(chart.panels, index, chart.unread[index])
        hint = escape(f"{chart.document.passage(first, stop)}\n{values}")
        is_tinted = len(chart.panels) == 1 and not chart.panels[0].unsure[index]
        cells.append(
            f'<span class="{" ".join(classes)}" title="{hint}" aria-label="{hint}" {pick}>'
            f"{''.join(axis.bar(panel, index, labelled=True) for panel in chart.panels)}"
            f"{_label(chart, (first, stop), tints[index] if is_tinted else '')}"
            f"{_marks(chart, (first, stop))}</span>"
        )
        if stop in group_ending_at:
            cells.append(_group_controls(chart, group_ending_at[stop]))
    direction = "rtl" if text.is_right_to_left(chart.document.text) else "ltr"
    return _frame("ws-bars", chart, cells, axis, direction)


def _group_controls(chart: WordChart, words: Span) -> str:
    """What follows the words of an opened unit."""
    strike = "Put back" if chart.struck.issuperset(range(*words)) else "Strike all"
    return (
        f'<span class="ws-group ws-inside"><span {pickable(f"open {words[0]}")}>Close</span>'
        f"<span {pickable(f'strike {words[0]} {words[1]}')}>{strike}</span></span>"
    )


def overview(chart: WordChart, chosen: int | None = None) -> str:
    """A bar for each passage. A mark under it is as wide as the share of its words marked."""
    sums = chart.passage_panels()
    axis, cells = _Axis(sums), []
    for index, passage in enumerate(chart.passages):
        words, unread = chart.words_of(passage), chart.unread[passage[0]]
        opening = chart.document.passage(*words)
        if len(opening) > _HINT_CHARACTERS:
            opening = opening[:_HINT_CHARACTERS] + "…"
        hint = escape(f"{index + 1}. {opening}\n{_values_hint(sums, index, unread)}")
        cells.append(
            f'<span class="{"ws-cell ws-unread" if unread else "ws-cell"}" title="{hint}"'
            f' aria-label="{hint}" {pickable(f"passage {index + 1}")}'
            f' aria-current="{_flag(index == chosen)}">'
            f"{''.join(axis.bar(panel, index, labelled=False) for panel in sums)}"
            f"{_marks(chart, words)}</span>"
        )
    return _frame("ws-overview", chart, cells, axis, "ltr")


def reading(chart: WordChart, chosen: int | None = None) -> str:
    """The tinted text. If a passage is ``chosen``, a click chooses another."""
    sizes = [stop - first for first, stop in chart.units]
    shown = chart.panels[0]
    read = sum(size for size, unread in zip(sizes, chart.unread, strict=True) if not unread)
    words = text.tinted_words(
        chart.document.text,
        chart.document.spans,
        np.repeat(shown.values, sizes)[:read],
        chart.marks,
        [place in chart.struck for place in range(sum(sizes))],
        unsure=np.repeat(shown.unsure, sizes).tolist(),
        units=np.repeat(np.arange(len(sizes)), sizes).tolist(),
        least_tint=_FAINTEST_TINT,
    )
    pieces = []
    for index, passage in enumerate(chart.passages):
        content = "".join(words[slice(*chart.words_of(passage))])
        if chosen is not None:
            content = (
                f'<span class="ws-passage" {pickable(f"passage {index + 1}")}'
                f' aria-current="{_flag(index == chosen)}">{content}</span>'
            )
        pieces.append(content)
    return text.paragraph("".join(pieces))


class _Axis:
    """Turns values into heights, in percent of a plot from its top."""

    def __init__(self, panels: Sequence[Panel]) -> None:
        self._low, self._high = value_range(panels)
        self.tallest = max(float(np.abs(panel.values).max()) for panel in panels)

    def depth(self, value: float) -> float:
        return 100 * (self._high - value) / (self._high - self._low)

    def _extent(self, one_end: float, other_end: float) -> str:
        top, bottom = sorted((self.depth(one_end), self.depth(other_end)))
        return f"top:{top:.1f}%;height:{bottom - top:.1f}%"

    def bar(self, panel: Panel, index: int, labelled: bool) -> str:
        value, margin = float(panel.values[index]), float(panel.margins[index])
        side = "ws-for" if value >= 0 else "ws-against"
        classes = f"{side} ws-unsure" if panel.unsure[index] else side
        parts = [f'<i class="{classes}" style="{self._extent(0, value)}"></i>']
        if margin:
            parts.append(f'<u style="{self._extent(value - margin, value + margin)}"></u>')
        if labelled and abs(value) > _LABELLED_SHARE * self.tallest and not panel.unsure[index]:
            top = self.depth(max(value + margin, 0))  # above the bar, or above its foot
            parts.append(f'<small style="top:{top:.1f}%">{_short(value)}</small>')
        return f'<span class="ws-plot" data-value="{value:.7g}">{"".join(parts)}</span>'


def _frame(kind: str, chart: WordChart, cells: list[str], axis: _Axis, direction: str) -> str:
    """Several panels get their names in a margin, repeated for as many rows as there may be."""
    margin = ""
    if len(chart.panels) > 1:
        kind += " ws-several"
        names = "".join(f"<span>{escape(panel.name)}</span>" for panel in chart.panels)
        rows = f"<div>{names}</div>" * len(cells)
        margin = f'<div class="ws-names" aria-hidden="true">{rows}</div>'
    sizes = f"--zero:{axis.depth(0):.1f}%;--panels:{len(chart.panels)};--marks:{len(chart.marks)}"
    return (
        f'<div class="ws-chart {kind}" style="{sizes}">{margin}'
        f'<div class="ws-cells" dir="{direction}">{"".join(cells)}</div></div>'
    )


def _label(chart: WordChart, words: Span, tint: str) -> str:
    """A unit's text, with those of its words crossed out that are struck."""
    document, pieces = chart.document, []
    for place in range(*words):
        if place > words[0]:
            pieces.append(
                escape(document.text[document.spans[place - 1][1] : document.spans[place][0]])
            )
        word = escape(document.words[place])
        pieces.append(f"<s>{word}</s>" if place in chart.struck else word)
    looks = f' style="background:{tint}"' if tint else ""
    return f'<span class="ws-label" dir="auto"{looks}>{"".join(pieces)}</span>'


def _marks(chart: WordChart, words: Span) -> str:
    rows = []
    for name, flags in chart.marks.items():
        share = sum(flags[slice(*words)]) / (words[1] - words[0])
        looks = f"width:{share:.0%};border-top:{text.mark_line(name)}"
        rows.append(f'<span class="ws-mark" data-mark="{escape(name)}" style="{looks}"></span>')
    return "".join(rows)


def _values_hint(panels: Sequence[Panel], index: int, unread: bool) -> str:
    if unread:
        return "not read by the model"
    lines = []
    for panel in panels:
        margin = f" ± {panel.margins[index]:.2g}" if panel.margins[index] else ""
        lines.append(f"{panel.name}: {style.number(panel.values[index])}{margin}")
    return "\n".join(lines)


def _short(value: float) -> str:
    """Two significant digits, as far as five characters allow."""
    if not 0.001 <= abs(value) < 10:
        return f"{value:+.3g}"
    return f"{value:+.2f}" if abs(value) >= 0.095 else f"{value:+.3f}"


def pickable(pick: str) -> str:
    """The attributes of an element that the mouse and the keyboard can pick."""
    return f'role="button" tabindex="-1" data-pick="{escape(pick)}"'


def _flag(value: bool) -> str:
    return "true" if value else "false"
