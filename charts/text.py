"""Escaped HTML: the highlighted text, its key, and class probabilities."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import numpy as np

from ..data import Document, Example, Span
from ..evaluation import known_label
from ..explainers import Explanation
from ..models import Model
from . import style, wording

_MOST_CLASSES = 6
_UNREAD = "opacity:.5;text-decoration:line-through"


def _mark_style(name: str) -> str:
    """Rationales run under the words and the generator's choice over them."""
    side, line = ("top", "dotted") if name == "Generator" else ("bottom", "solid")
    return f"border-{side}:3px {line} {style.MARK_COLOURS[name]}"


def rationale_mark(document: Document) -> dict[str, Sequence[bool]]:
    """A text's rationale, if it has one, by the name of its source."""
    if isinstance(document, Example) and document.rationale:
        return {"Model-labelled" if document.model_labelled else "Human": document.rationale}
    return {}


def highlighted(
    explanation: Explanation,
    marks: Mapping[str, Sequence[bool]] | None = None,
    struck: Sequence[bool] = (),
) -> str:
    """The text as typed, each word tinted by its value."""
    e = explanation
    return tinted(e.text, e.spans, e.values[: e.words_read], marks, struck)


def tinted(
    text: str,
    spans: Sequence[Span],
    values: np.ndarray,
    marks: Mapping[str, Sequence[bool]] | None = None,
    struck: Sequence[bool] = (),
) -> str:
    """Words past the last of ``values`` were not read."""
    looks = [f"background:{tint}" for tint in style.tints(values)]
    hints = [style.number(value) for value in values.tolist()]
    looks += [_UNREAD] * (len(spans) - len(values))
    hints += ["not read"] * (len(spans) - len(values))
    decorations = [(_mark_style(name), flags) for name, flags in (marks or {}).items()]
    for look, flags in [*decorations, (_UNREAD, struck)]:
        for index in np.flatnonzero(flags):
            looks[index] += f";{look}"
    pieces, at = [], spans[0][0]
    for (start, end), look, hint in zip(spans, looks, hints, strict=True):
        word = f'<span style="{look}" title="{hint}">{escape(text[start:end])}</span>'
        pieces += [escape(text[at:start]), word]
        at = end
    looks_of_all = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:2"
    return f'<div class="wordshap-text" dir="auto" style="{looks_of_all}">{"".join(pieces)}</div>'


def card(explanation: Explanation) -> str:
    """All that an explanation says, without a chart."""
    e = explanation
    sentences = [wording.account(e), wording.trust(e), *e.notes]
    return (
        f'<div style="display:grid;gap:.6em"><b>{escape(e.model)}</b>{probabilities(e)}'
        f"{highlighted(e)}{text_key(e.target, (), any(e.unread))}"
        f"<small>{escape(' '.join(sentences))}</small></div>"
    )


def text_key(target: str, marks: Iterable[str], unread: bool) -> str:
    target = escape(target)
    entries = [
        (f"background:{style.colour(1, 0.45)}", f"for {target}"),
        (f"background:{style.colour(-1, 0.45)}", f"against {target}"),
    ]
    for name in marks:
        meaning = "kept by the generator" if name == "Generator" else f"{name.lower()} rationale"
        entries.append((_mark_style(name), meaning))
    if unread:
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


def changes(
    heading: str, answers: Sequence[tuple[Model, np.ndarray, np.ndarray]], target: str
) -> str:
    """Each model's probabilities before and after, for the target or else its own prediction."""
    lines = []
    for model, before, after in answers:
        shown = model.label_index(target) if known_label(model, target) else int(before.argmax())
        predicted = escape(model.labels[after.argmax()])
        verb = "still" if before.argmax() == after.argmax() else "now"
        lines.append(
            f"<div><b>{escape(model.name)}</b>: {escape(model.labels[shown])} {before[shown]:.1%} →"
            f" <b>{after[shown]:.1%}</b>, {verb} predicts {predicted}</div>"
        )
    looks = f"border-left:3px solid {style.NEUTRAL};padding-left:.8em;overflow-wrap:anywhere"
    content = f"{escape(heading)}:{''.join(lines)}"
    return f'<div class="wordshap-changes" role="status" style="{looks}">{content}</div>'
