"""Turns the rows of a table into Examples."""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from ..errors import WordshapError
from .document import Dataset, Example, as_document
from .headers import Choices, layout
from .rationales import Unreadable, read_rationale
from .table_files import Trimmed, Words

_SPLITS = {"validation": "val", "valid": "val", "dev": "val", "training": "train"}


def read_table(path: Path, choices: Choices, file_split: str | None) -> Dataset:
    """``file_split`` is the split of the rows that name none, if the file is one of several."""
    table = layout(path, choices)
    examples: list[Example] = []
    left_out = defaultdict(list, {"left out as a title above the header:": table.above})
    spellings: dict[str, str] = {}
    separated = path.suffix.lower() not in (".xlsx", ".jsonl")
    named = max(at for at, name in enumerate(table.header, 1) if name.strip() or not separated)
    at = table.columns.get("label", 0)
    labels = {cells[at].strip() for _, cells in table.rows if at < len(cells)} - {""}
    for number, cells in table.rows:
        if any(cell.strip() for cell in cells[len(table.header) :]):
            raise WordshapError(
                f"{path.name}, row {number} has more cells than the header. Put quotes around"
                " a text that holds the separator."
            )
        if any(cell.strip() for cell in cells[named:]):
            left_out["a cell has no header, as after an unquoted separator, in"].append(number)
        if cells == table.header and len(table.columns) > 1:
            left_out["left out for repeating the header:"].append(number)
            continue
        if table.columns.get("label", -1) >= len(cells) and path.suffix.lower() != ".xlsx":
            left_out["the label's cell is missing, as after a stray line break, in"].append(number)
        record = {role: cells[at] if at < len(cells) else "" for role, at in table.columns.items()}
        if isinstance(record["text"], Words):
            record["text"] = record["text"].joined
        if not record["text"].strip():
            left_out["left out for having no text:"].append(number)
            continue
        try:
            marked = document = as_document(record["text"])
            if isinstance(record["text"], Trimmed) and "rationale" in record:
                marked = as_document(record["text"].written)
        except WordshapError as error:
            raise WordshapError(f"{path.name}, row {number}: {error}") from error
        try:
            rationale = read_rationale(marked, record.get("rationale", ""))
        except Unreadable as cause:
            rationale = None
            left_out[f"the rationale {cause}, and was ignored, in"].append(number)
        label = _label(record.get("label", ""))
        if separated and label and _holds_rows(document.text, labels):
            left_out["a stray quote seems to have joined several rows into"].append(number)
        examples.append(
            Example(
                str(document.text),
                document.spans,
                document.sentences,
                id=record.get("id", "").strip() or f"{file_split or 'text'}-{len(examples) + 1}",
                # "Positive" and "positive" are one class, spelled as it first appears.
                label=spellings.setdefault(label.casefold(), label) or None,
                rationale=rationale,
                split=split_name(record.get("split", "")) or file_split,
            )
        )
    if not examples:
        raise WordshapError(f"{path.name} has no texts below its header.")
    notes = [f"{path.name}: {what} {_listed(rows)}." for what, rows in left_out.items() if rows]
    if table.other_sheets:
        notes.append(
            f"{path.name}: one sheet was read, and {table.other_sheets} with texts left out."
            " To read another, save it as a file of its own."
        )
    return Dataset(examples, notes)


def _holds_rows(text: str, labels: set[str]) -> bool:
    """Whether each of a text's line breaks has a label's cell beside it."""
    lines = [re.split("[,;\t|]", line) for line in text.strip().splitlines()]
    return len(lines) > 1 and all(
        (len(above) > 1 and above[-1] in labels) or (len(below) > 1 and below[0] in labels)
        for above, below in pairwise(lines)
    )


def split_name(spelling: str) -> str:
    name = spelling.strip().lower()
    return _SPLITS.get(name, name)


def _label(cell: str) -> str:
    """Without what spreadsheets and typists add: "1.0" is "1", and "good." is "good"."""
    label = unicodedata.normalize("NFKC", cell).strip()
    return re.sub(r"^(-?\d+)[.,]0+$|(?<=\w)\.$", r"\1", label)


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
