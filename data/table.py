"""A table as every reader hands it on: numbered rows of cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import WordshapError

SPLITS = ("train", "val", "test")
_SPLIT_SPELLINGS = {"validation": "val", "valid": "val", "dev": "val", "training": "train"}
_SPARE_CELLS = 2_000_000

Row = tuple[int, Sequence[Any]]
"""A row's number as the user's editor shows it, and its cells."""


@dataclass
class Table:
    name: str
    rows: Iterable[Row]
    """They can be gone through only once."""
    header: list[str] | None = None
    """The columns' names, in a format that has such. Otherwise one of the rows is the header."""
    delimited: bool = False
    """Whether a stray separator, quote or line break could have shifted its cells."""
    row_names: Sequence[Any] | None = None
    """By row number, what to call a row in a message and as an id, if not by its number."""
    class_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a column of class numbers, the name of each class."""
    sheet: str | None = None
    sheets: Sequence[str] = ()


class Trimmed(str):
    """A cell whose leading spaces were skipped. A rationale's positions count them."""

    __slots__ = ("skipped",)
    skipped: int


def plain_value(cell: Any) -> Any:
    """A cell with NumPy's arrays and numbers as Python's lists and numbers."""
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    if isinstance(cell, list | tuple):
        return [plain_value(item) for item in cell]
    return cell


def cell_text(cell: Any) -> str:
    """A cell as text, which is empty for a missing value."""
    if isinstance(cell, str):
        return cell
    cell = plain_value(cell)
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        return ""
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def cell_words(cell: Any) -> str:
    """A text's cell, which may hold a list of words."""
    if isinstance(cell, list | tuple | np.ndarray) and all(isinstance(item, str) for item in cell):
        return " ".join(cell)
    return cell_text(cell)


def split_name(spelling: str) -> str:
    """``train``, ``val`` or ``test`` for their other spellings. Any other name is kept."""
    name = spelling.strip().lower()
    return _SPLIT_SPELLINGS.get(name, name)


def check_empty_cells(cell_count: int, size: int, name: str) -> None:
    """A small file can describe a vast table of empty cells."""
    if cell_count > _SPARE_CELLS + size:
        raise WordshapError(f"{name} has far more empty cells than filled: remove unused columns.")
