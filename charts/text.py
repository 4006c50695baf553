"""Escaped HTML: the highlighted text, its key, and class probabilities."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from ..explainers import Explanation
from . import style

_MOST_CLASSES = 6
_UNREAD = "opacity:.5;text-decoration:line-through"


def _mark_style(name: str) -> str:
    """Rationales run under the words and the generator's choice over them."""
    side, line = ("top", "dotted") if name == "Generator" else ("bottom", "solid")
    return f"border-{side}:3px {line} {style.MARK_COLOURS[name]}"


def highlighted(
    explanation: Explanation,
    marks: Mapping[str, Sequence[bool]] | None = None,
) -> str:
    """The text as typed, each word tinted by its value."""
    tints = style.tints(explanation.values)
    pieces, at = [], explanation.spans[0][0]
    for index, (start, end) in enumerate(explanation.spans):
        unread = explanation.unread[index]
        looks = [_UNREAD if unread else f"background:{tints[index]}"]
        looks += [_mark_style(name) for name, flags in (marks or {}).items() if flags[index]]
        hint = "not read" if unread else style.number(explanation.values[index])
        opening = f'<span style="{";".join(looks)}" title="{hint}">'
        word = escape(explanation.words[index])
        pieces += [escape(explanation.text[at:start]), opening, word, "</span>"]
        at = end
    looks_of_all = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2"
    return f'<div class="wordshap-text" dir="auto" style="{looks_of_all}">{"".join(pieces)}</div>'


def text_key(explanation: Explanation, marks: Mapping[str, Sequence[bool]] | None = None) -> str:
    target = escape(explanation.target)
    entries = [
        (f"background:{style.colour(1, 0.45)}", f"for {target}"),
        (f"background:{style.colour(-1, 0.45)}", f"against {target}"),
    ]
    for name in marks or {}:
        meaning = "kept by the generator" if name == "Generator" else f"{name.lower()} rationale"
        entries.append((_mark_style(name), meaning))
    if any(explanation.unread):
        entries.append((_UNREAD, "not read"))
    spans = "".join(
        f'<span style="{looks};padding:0 .3em">{text}</span>' for looks, text in entries
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:.8em;font-size:.85em">{spans}</div>'


def probabilities(explanation: Explanation) -> str:
    """The likeliest classes, each with a meter, in the model's own order."""
    shown = np.sort(np.argsort(-explanation.probabilities, kind="stable")[:_MOST_CLASSES])
    cells = []
    for index in shown:
        label, chance = explanation.labels[index], explanation.probabilities[index]
        weight = 700 if label == explanation.predicted else 400
        meter = f'<div style="width:{chance:.1%};height:5px;background:currentColor"></div>'
        cells.append(
            f'<div style="min-width:8em;font-weight:{weight}">{escape(label)} {chance:.1%}'
            f'<div style="background:rgba(138,143,152,.25);opacity:.75">{meter}</div></div>'
        )
    return f'<div style="display:flex;flex-wrap:wrap;gap:1.2em">{"".join(cells)}</div>'
