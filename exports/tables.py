"""CSV files in which a spreadsheet takes no text for a formula."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..evaluation import Survey
from ..evaluation.scoring import charted_scores, scored_words
from ..evaluation.what_if import unit_of_words
from ..explainers import Explanation
from .records import agreement_notes, rank_agreement
from .results import Explanations, names_of

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")  # OWASP's list of openings
_MOST_LABELS = 10
_UNLISTED_SETTINGS = ("target", "background", "interactions")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): column.map(_inert) for name, column in texts.items()})
    return (
        safe.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
    )


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def result_table(subject: Explanations | Survey) -> pd.DataFrame:
    """One row per word. Every row repeats how the values were made.

    In a comparison, the rows of one explanation follow those of the other.
    """
    if isinstance(subject, Survey):
        made = {"model": subject.model.name, "revision": subject.revision}
        left_out = len(subject.examples) - subject.done
        return subject.to_frame().assign(**made, texts_left_out=left_out, **_settings(subject))
    tables = list(map(_explanation_table, subject))
    if len(tables) == 1:
        return tables[0]
    for table, name in zip(tables, names_of(subject), strict=True):
        table.insert(0, "explanation", name)
    return pd.concat(tables, ignore_index=True).assign(**rank_agreement(subject))


def _settings(result: Explanation | Survey) -> dict[str, Any]:
    """With the removal rule that was used, which need not be the one that was asked for."""
    settings = result.settings | {"removal": result.removal}
    return {name: value for name, value in settings.items() if name not in _UNLISTED_SETTINGS}


def _explanation_table(e: Explanation) -> pd.DataFrame:
    columns = _sentence_columns(e) | _word_flags(e)
    if e.example is not None:
        columns |= {"id": e.example.id, "label": e.example.label}
    names = ("base_value", "output", "target", "model", "revision", "predicted", "relative_error")
    columns |= {name: getattr(e, name) for name in names}
    columns["notes"] = " ".join(e.notes)
    columns |= _settings(e)
    kind = "score" if e.probabilities is None else "probability"
    for index in np.sort(np.argsort(-e.outputs, kind="stable")[:_MOST_LABELS]):
        columns[f"{kind}_{e.labels[index]}"] = e.outputs[index]
    if scores := charted_scores(e):
        columns |= scores | {"agreement_notes": " ".join(agreement_notes(e))}
    table = e.to_frame()
    return table.join(pd.DataFrame(columns, index=table.index))


def _sentence_columns(e: Explanation) -> dict[str, Any]:
    """Each unit's sentence, counted from 1, and the value that figures show for that sentence."""
    sizes, level = np.diff(e.sentences).ravel(), e.by_sentence
    starts, level_starts = ([start for start, _ in each.spans] for each in (e, level))
    places = np.searchsorted(level_starts, starts, side="right") - 1
    return {
        "sentence": np.repeat(np.arange(1, len(sizes) + 1), sizes),
        "sentence_value": level.values[places],
        "sentence_error": None if level.errors is None else level.errors[places],
    }


def _word_flags(e: Explanation) -> dict[str, Any]:
    """Which words are scored. A larger unit lists a 0 or 1 for each of its words, in each mark."""
    flags: dict[str, Sequence[bool] | None] = {"kept": e.kept_words}
    if e.example is not None and e.example.rationale:
        places = np.arange(len(e.example.spans))
        is_scored = np.isin(places, places[scored_words(e, e.example)]).tolist()
        flags |= {"rationale": e.example.rationale, "scored": is_scored}
    if e.unit == "word":
        return {"scored": flags["scored"]} if "scored" in flags else {}
    cuts = np.flatnonzero(np.diff(unit_of_words(e, e.document))) + 1
    return {
        f"{name}_words": [" ".join(map(str, unit)) for unit in np.split(np.array(each, int), cuts)]
        for name, each in flags.items()
        if each
    }
