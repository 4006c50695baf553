"""Turns a table of texts into Examples, finding its columns by their usual names."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..errors import WordshapError
from .document import Document, Example, as_document
from .table_files import HEADER_SEARCH_ROWS, Row, readings

_NAMES = {
    "text": ("text", "review", "sentence", "tweet", "content", "message", "comment", "body"),
    "label": ("label", "sentiment", "class", "category", "target", "polarity"),
    "rationale": ("selected_text", "rationale", "evidence"),
    "id": ("id", "textid"),
    "split": ("split",),
}
_NAMES["text"] += ("text_a", "review_text", "description")
_SPLITS = {"validation": "val", "valid": "val", "dev": "val", "training": "train"}


@dataclass(frozen=True)
class Table:
    examples: list[Example]
    notes: list[str]
    """What was left out and why, for the user to see."""


def read_table(
    path: Path, text_column: str | None, label_column: str | None, file_split: str | None
) -> Table:
    """``file_split`` is the split of the rows that name none, if the file is one of several."""
    wanted = {"text": text_column, "label": label_column}
    names = _NAMES | {role: (_plain(name),) for role, name in wanted.items() if name}
    header, rows = _find_header(path, names)
    columns = {
        role: found[0]
        for role, usual in names.items()
        if (found := [header.index(name) for name in usual if name in header])
    }
    if label_column and "label" not in columns:
        raise WordshapError(f"{path.name} has no column {label_column!r}.")
    for role in ("text", "label"):
        if role in columns and header.count(header[columns[role]]) > 1:
            raise WordshapError(f"{path.name} has two columns named {header[columns[role]]!r}.")

    examples: list[Example] = []
    blank, unmatched = [], []
    spellings: dict[str, str] = {}
    for number, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise WordshapError(
                f"{path.name}, row {number} has more cells than the header. Put quotes around"
                " a text that holds the separator."
            )
        record = {role: cells[at] if at < len(cells) else "" for role, at in columns.items()}
        if not record["text"].strip():
            blank.append(number)
            continue
        try:
            document = as_document(record["text"])
        except WordshapError as error:
            raise WordshapError(f"{path.name}, row {number}: {error}") from error
        quote = record.get("rationale", "").strip()
        rationale = _quoted(document, quote)
        if quote and not rationale:
            unmatched.append(number)
        label = _label(record.get("label", ""))
        examples.append(
            Example(
                document.text,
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
    notes = [
        f"{path.name}: {what} {_listed(numbers)}."
        for what, numbers in (
            ("left out for having no text:", blank),
            ("the rationale is not part of the text, and was ignored, in", unmatched),
        )
        if numbers
    ]
    return Table(examples, notes)


def split_name(spelling: str) -> str:
    name = spelling.strip().lower()
    return _SPLITS.get(name, name)


def _label(cell: str) -> str:
    """Without what spreadsheets and typists add: "1.0" is "1", and "good." is "good"."""
    label = unicodedata.normalize("NFKC", cell).strip()
    return re.sub(r"^(-?\d+)[.,]0+$|(?<=\w)\.$", r"\1", label)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _find_header(path: Path, names: dict[str, tuple[str, ...]]) -> tuple[list[str], list[Row]]:
    """Of all the ways to read the file, the early row that names the most known columns."""
    best: tuple[int, list[str], list[Row]] | None = None
    for rows in readings(path, lambda cells: any(_plain(cell) in names["text"] for cell in cells)):
        for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
            header = [_plain(cell) for cell in cells]
            roles = [role for role, usual in names.items() if set(usual) & set(header)]
            if "text" in roles and (best is None or len(roles) > best[0]):
                best = (len(roles), header, rows[index + 1 :])
    if best is None:
        raise WordshapError(
            f"{path.name} has no text column. Give it a header row with one of these names:"
            f" {', '.join(names['text'])}."
        )
    return best[1], best[2]


def _quoted(document: Document, quote: str) -> tuple[bool, ...] | None:
    words = r"\s+".join(map(re.escape, quote.split()))
    # Whole words first, so that "love" is not found in "glove"; but selections do cut words.
    patterns = (rf"(?<!\w){words}(?!\w)", words)
    found = next(filter(None, (re.search(p, document.text, re.IGNORECASE) for p in patterns)), None)
    marked = document.covered_by([found.span()]) if quote and found else ()
    return marked if any(marked) else None


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
