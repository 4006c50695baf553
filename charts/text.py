"""Escaped HTML: the highlighted text, its key, and class probabilities."""

import unicodedata
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from ..data import Document, Example, Span
from ..explainers import Explanation
from . import style, wording
from .panels import Marks, panel

_MOST_CLASSES = 6
_UNREAD = "opacity:.5;text-decoration:line-through"
MARK_MEANINGS = {
    "Human": "human rationale",
    "Model-labelled": "model-labelled rationale",
    "Generator": "kept by the generator",
    "First generator": "kept by the first generator",
    "Second generator": "kept by the second generator",
    "Added": "added",
}


def _is_generator(name: str) -> bool:
    return name.casefold().endswith("generator")


def mark_line(name: str) -> str:
    """A mark's line, as the value of a CSS border."""
    return f"3px {'dotted' if _is_generator(name) else 'solid'} {style.MARK_COLOURS[name]}"


def _mark_style(name: str) -> str:
    """Rationales run under the words, and a generator's choice over them."""
    return f"border-{'top' if _is_generator(name) else 'bottom'}:{mark_line(name)}"


def is_right_to_left(text: str) -> bool:
    """By the first letter that has a direction, as a browser decides it."""
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def rationale_mark(document: Document) -> dict[str, Sequence[bool]]:
    """A text's rationale, if it has one, by the name of its source."""
    if isinstance(document, Example) and document.rationale:
        return {"Model-labelled" if document.model_labelled else "Human": document.rationale}
    return {}


def highlighted(
    explanation: Explanation, marks: Marks | None = None, struck: Sequence[bool] = ()
) -> str:
    """The text as typed, each word tinted by its value."""
    e = explanation
    unsure = panel(e).unsure.tolist()
    words = tinted_words(e.text, e.spans, e.values[: e.words_read], marks, struck, unsure=unsure)
    return paragraph("".join(words))


def tinted(text: str, spans: Sequence[Span], values: np.ndarray, marks: Marks | None = None) -> str:
    """The text with these words tinted. Words past the last of ``values`` were not read."""
    return paragraph("".join(tinted_words(text, spans, values, marks)))


def tinted_words(
    text: str,
    spans: Sequence[Span],
    values: np.ndarray,
    marks: Marks | None = None,
    struck: Sequence[bool] = (),
    *,
    unsure: Sequence[bool] = (),
    units: Sequence[int] = (),
    least_tint: float = 0.0,
) -> list[str]:
    """Each word's HTML, with the space that follows it.

    ``unsure`` flags the words to fade. Neighbours with the same number in ``units`` are tinted as
    one, with the space between them. Words with less than ``least_tint`` get none, which makes a
    long text quicker to draw.
    """
    strengths = style.strengths(values)
    strengths[np.flatnonzero(unsure[: len(values)])] *= style.UNSURE_TINT
    pairs = zip(values.tolist(), strengths.tolist(), strict=True)
    unread = len(spans) - len(values)
    looks = [
        f"background:{style.colour(value, strength)}" if strength >= least_tint else ""
        for value, strength in pairs
    ]
    looks += [_UNREAD] * unread
    hints = [style.number(value) for value in values.tolist()] + ["not read"] * unread
    decorations = [(_mark_style(name), flags) for name, flags in (marks or {}).items()]
    for look, flags in [*decorations, (_UNREAD, struck)]:
        for index in np.flatnonzero(flags).tolist():
            looks[index] += f";{look}"
    next_starts = [start for start, _ in spans[1:]] + [spans[-1][1]]
    words = []
    for index, ((start, end), next_start) in enumerate(zip(spans, next_starts, strict=True)):
        if index + 1 < len(units) and units[index] == units[index + 1]:
            end = next_start
        word = escape(text[start:end])
        if looks[index]:
            word = f'<span style="{looks[index]}" title="{hints[index]}">{word}</span>'
        words.append(word + escape(text[end:next_start]))
    return words


def paragraph(words: str) -> str:
    """The box around tinted words, which keeps their spaces and line breaks."""
    looks = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2"
    return f'<div class="wordshap-text" dir="auto" style="{looks}">{words}</div>'


def card(explanation: Explanation) -> str:
    """All that an explanation says, without a chart."""
    e = explanation
    sentences = [wording.account(e), wording.trust(e), *e.notes]
    return (
        f'<div style="display:grid;gap:.6em"><b>{escape(e.model)}</b>{probabilities(e)}'
        f"{highlighted(e)}{key_of(e)}"
        f"<small>{escape(' '.join(sentences))}</small></div>"
    )


def key_of(e: Explanation, marks: Iterable[str] = (), unread: bool = False) -> str:
    """The key to an explanation's colours and marks, which also names its scale."""
    return text_key(e.target, marks, unread or any(e.unread), not e.classes, e.scale)


def text_key(
    target: str, marks: Iterable[str], unread: bool, is_number: bool = False, scale: str = ""
) -> str:
    up, down = style.sides(escape(target), is_number)
    entries = [
        (f"background:{style.colour(1, 0.45)}", up),
        (f"background:{style.colour(-1, 0.45)}", down),
    ]
    entries += [(_mark_style(name), MARK_MEANINGS[name]) for name in marks]
    if unread:
        entries.append((_UNREAD, "not read"))
    if scale:
        entries.append(("opacity:.75", f"on the {scale} scale"))
    spans = "".join(
        f'<span style="{looks};padding:0 .3em">{text}</span>' for looks, text in entries
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:.8em;font-size:.85em">{spans}</div>'


def probabilities(explanation: Explanation) -> str:
    """The model's answer: its likeliest classes with a meter each, or else its highest scores."""
    e = explanation
    shown = np.sort(np.argsort(-e.outputs, kind="stable")[:_MOST_CLASSES])
    cells = []
    for index in shown:
        label, output = e.labels[index], e.outputs[index]
        weight = 700 if label == e.predicted or not e.classes else 400
        meter = ""
        if e.probabilities is not None:
            filled = f'<div style="width:{output:.1%};height:5px;background:currentColor"></div>'
            meter = f'<div style="background:rgba(138,143,152,.25);opacity:.75">{filled}</div>'
        cells.append(
            f'<div style="min-width:8em;font-weight:{weight}">'
            f"{escape(label)} {_output(e, output)}{meter}</div>"
        )
    if more := len(e.labels) - len(shown):
        cells.append(f'<div style="opacity:.75">and {more:,} more</div>')
    if e.classes and e.predicted not in e.labels:
        cells.append(f"<b>{escape(wording.verdict(e))}</b>")
    looks = "display:flex;flex-wrap:wrap;gap:.3em 1.2em"
    return f'<div class="wordshap-answer" style="{looks}">{"".join(cells)}</div>'


def _output(e: Explanation, output: float) -> str:
    return f"{output:.4g}" if e.probabilities is None else f"{output:.1%}"


def amount(explanation: Explanation, outputs: np.ndarray) -> str:
    """The explained class's probability or score, out of any answer of the model."""
    return _output(explanation, outputs[explanation.labels.index(explanation.target)])


def change(explanation: Explanation, outputs: np.ndarray, predicted: str | None) -> str:
    """From the model's answer on the explained text to its answer on another."""
    e = explanation
    figures = f"{escape(e.target)} {amount(e, e.outputs)} → <b>{amount(e, outputs)}</b>."
    if not e.classes:
        return figures
    when = "still" if predicted == e.predicted else "now"
    return f"{figures} It {when} predicts {escape(predicted or 'no class')}."
