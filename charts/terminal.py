"""Explanations and tables for a terminal. Users' text is never read as markup or as controls."""

from collections.abc import Iterable, Sequence

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..explainers import Explanation
from ..terminal_text import printable
from . import style, wording

_LISTED = 10


def _text(value: object, looks: str = "") -> Text:
    if isinstance(value, float):
        value = "" if np.isnan(value) else f"{value:.3f}"
    return Text("" if value is None else printable(value), looks)


def say(sentence: str, looks: str = "") -> None:
    Console(soft_wrap=True).print(_text(sentence, looks))


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for header in headers:
        table.add_column(_text(header), overflow="fold")
    for row in rows:
        table.add_row(*map(_text, row))
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)


def show_explanation(explanation: Explanation) -> None:
    e, console = explanation, Console(soft_wrap=True)
    if e.predicted is not None:
        answer = f"predicts {e.predicted} ({wording.outputs(e)})"
    elif e.classes:
        answer = f"makes no prediction ({wording.outputs(e)})"
    else:
        answer = f"gives {wording.outputs(e)}"
    console.print(_text(f"{e.model} {answer}\n", "bold"))
    tinted, at = Text(), e.spans[0][0]
    for (start, end), value, strength, unread in zip(
        e.spans, e.values, style.strengths(e.values), e.unread, strict=True
    ):
        looks = "dim strike" if unread else _tint(value, strength)
        tinted.append(_text(e.text[at:start])).append(_text(e.text[start:end], looks))
        at = end
    console.print(tinted, "")
    strongest = np.argsort(-np.abs(e.values), kind="stable")
    listed = [at for at in strongest if not e.unread[at] and e.parts[at] != e.fixed][:_LISTED]
    margins = [
        "" if e.errors is None or not e.errors[i] else f"± {style.Z95 * e.errors[i]:.2g}"
        for i in listed
    ]
    console.print()
    show_table(
        [e.unit, f"for (+) or against (-) {e.target}", "95%" if any(margins) else ""],
        [(e.words[i], style.number(e.values[i]), m) for i, m in zip(listed, margins, strict=True)],
    )
    console.print()
    for line in filter(None, [wording.account(e), wording.pairs(e), wording.trust(e), *e.notes]):
        console.print(_text(line))


def _tint(value: float, strength: float) -> str:
    if strength < 0.1:
        return ""
    red, green, blue = (
        round(255 + (part - 255) * strength) for part in (style.FOR if value > 0 else style.AGAINST)
    )
    return f"black on rgb({red},{green},{blue})"
