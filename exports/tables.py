"""CSV files in which a spreadsheet takes no text for a formula."""

import re

import pandas as pd

from ..evaluation import Survey
from ..explainers import Explanation

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")  # OWASP's list of openings


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    texts = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{str(name): column.map(_inert) for name, column in texts.items()})
    return (
        safe.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
    )


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def result_csv(result: Explanation | Survey) -> bytes:
    """A row a word. Every row repeats how the values were made."""
    if isinstance(result, Survey):
        made = {"model": result.model.name, "revision": result.model.revision}
    else:
        names = ("base_value", "output", "target", "model", "revision")
        made = {name: getattr(result, name) for name in (*names, "predicted", "relative_error")}
        made["notes"] = " ".join(result.notes)
    skipped = ("target", "background", "interactions")
    settings = {name: value for name, value in result.settings.items() if name not in skipped}
    return csv_bytes(result.to_frame().assign(**made, **settings))
