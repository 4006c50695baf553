"""Turns the rows of a table into Examples."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from ..errors import WordshapError
from .choices import Loading
from .document import PAIR_SEPARATOR, check_length, joined
from .example import Example
from .headers import Layout, check_columns, lay_out
from .labels import label_key
from .rationales import Unreadable, is_plain_quote, parse_literal, read_marks
from .table import Table, Trimmed, cell_text, cell_words, split_name
from .words import Span, has_words

_LISTED_ROWS = 5
_ROWS_TO_FIND_MARKED_PART = 200
_FIRST_TEXT, _SECOND_TEXT, _BOTH_TEXTS = range(3)


class Record(NamedTuple):
    """The cells of one row that matter, as text. A column that the table lacks is empty."""

    number: int
    text: str
    pair: str
    label: str
    rationale: str
    id: str
    split: str


class TableReader:
    """Reads one table, and notes every row that it leaves out or doubts."""

    def __init__(self, table: Table, loading: Loading) -> None:
        self.table, self._loading = table, loading
        self.layout: Layout = lay_out(table, loading)
        self._remarks: dict[str, list[int]] = defaultdict(list)
        self._labels: dict[str, str | None] = {}
        self._spellings: dict[str, str] = {}

    def check_widths(self) -> None:
        """Refuse a table whose first rows show that it was not cut into columns as meant."""
        for number, cells in self.layout.first_rows:
            self._check_width(number, cells)

    def records(self) -> deque[Record]:
        """Every row below the header. The limits are checked here, before any slower work."""
        table, layout = self.table, self.layout
        self._remarks["left out as a title above the header:"] = layout.titles
        pick = _cell_picker(layout, cells_are_text=table.header is None)
        named = max((at for at, name in enumerate(layout.header, 1) if name.strip()), default=0)
        label_place = layout.columns.get("label", -1)
        records: deque[Record] = deque()
        for number, cells in layout.rows:
            width = len(cells)
            if layout.header_row and len(layout.columns) > 1 and cells == layout.header:
                self._remarks["left out for repeating the header:"].append(number)
                continue
            if width > named and table.header is None:
                self._check_width(number, cells)
                if table.delimited and "".join(cells[named:]).strip():
                    remark = "a cell has no header, as after an unquoted separator, in"
                    self._remarks[remark].append(number)
            if label_place >= width and table.delimited:
                remark = "the label's cell is missing, as after a stray line break, in"
                self._remarks[remark].append(number)
            texts = pick(cells)
            self._loading.count_row(sum(map(len, texts)), table.name)
            records.append(Record(number, *texts))
        return records

    def checked_records(self) -> deque[Record]:
        """As ``records``, for a table that must have a text column."""
        self.check_widths()
        check_columns(self.table, self.layout, self._loading)
        return self.records()

    def _check_width(self, number: int, cells: Sequence[str]) -> None:
        if self.table.header is None and "".join(cells[len(self.layout.header) :]).strip():
            raise WordshapError(
                f"{self.table.name}, row {number} has more cells than the header. Put quotes"
                " around a text that holds the separator, or choose another header row."
            )

    def examples(
        self, records: deque[Record], split: str | None = None, skip_empty: bool = True
    ) -> list[Example]:
        """One example for each record. ``split`` is that of the rows which name none.

        ``records`` is emptied on the way, so that a large table is not held twice.
        """
        examples: list[Example] = []
        has_pairs = any(record.pair.strip() for record in records)
        marked_parts = self._marked_parts(records) if has_pairs else [_FIRST_TEXT]
        known_labels = {record.label.strip() for record in records} - {""}
        splits = {cell: split_name(cell) or split for cell in {each.split for each in records}}
        while records:
            record = records.popleft()
            texts = self._texts(record, has_pairs, skip_empty)
            if not texts:
                continue
            if self.table.delimited and record.label and _holds_rows(record.text, known_labels):
                remark = "a stray quote seems to have joined several rows into"
                self._remarks[remark].append(record.number)
            text, pair_start = joined(texts)
            example = Example(
                text,
                pair_start=pair_start,
                id=record.id.strip() or self._default_id(record, split, len(examples) + 1),
                label=self._label(record),
                marks=self._marks(record, texts, marked_parts) if record.rationale else (),
                split=splits[record.split],
            )
            examples.append(example)
        if not examples:
            column = self.layout.header[self.layout.columns["text"]]
            raise WordshapError(f"{self.table.name} has no texts in its column {column!r}.")
        self._loading.notes += [
            f"{self.table.name}: {remark} {self._listed(numbers)}."
            for remark, numbers in self._remarks.items()
            if numbers
        ]
        return examples

    def _texts(self, record: Record, has_pairs: bool, skip_empty: bool) -> tuple[str, ...]:
        """The record's text or two texts; none if it is to be left out."""
        has_second = has_pairs and has_words(record.pair)
        try:
            if not has_words(record.text):
                if not skip_empty:
                    raise WordshapError("There is no text.")
                self._remarks["left out for having no text:"].append(record.number)
                return ()
            texts = (record.text, record.pair) if has_second else (record.text,)
            if not self._loading.stored:
                check_length(texts)
        except WordshapError as error:
            raise WordshapError(
                f"{self.table.name}, {self._listed([record.number])}: {error}"
            ) from error
        if has_pairs and not has_second:
            self._remarks["the pair's second text is missing in"].append(record.number)
        return texts

    def _default_id(self, record: Record, split: str | None, count: int) -> str:
        if self.table.row_names is None:
            return f"{split or 'text'}-{count}"
        name = self.table.row_names[record.number]
        return f"{split}-{name}" if split else str(name)

    def _label(self, record: Record) -> str | None:
        if record.label not in self._labels:
            names = [self._class_name(name) for name in label_names(record.label)]
            label = ", ".join(sorted(filter(None, names)))
            if len(names) > 1:
                self._remarks["several labels were joined into one, first in"].append(record.number)
            # "Positive" and "positive" are one class, spelled as it first appears.
            self._labels[record.label] = self._spellings.setdefault(label_key(label), label) or None
        return self._labels[record.label]

    def _class_name(self, label: str) -> str:
        """A class number's name, where the table has one. Hugging Face writes -1 for no label."""
        place = self.layout.columns.get("label")
        names = None if place is None else self.table.class_names.get(self.layout.header[place])
        if not names or not re.fullmatch(r"-?\d{1,9}", label) or int(label) >= len(names):
            return label
        return names[int(label)] if int(label) >= 0 else ""

    def _marked_parts(self, records: deque[Record]) -> list[int]:
        """The parts of a pair in the order in which to look for a rationale.

        Positions could count in either text, so the text that most rationales fit goes first.
        """
        marked = [each for each in records if each.rationale][:_ROWS_TO_FIND_MARKED_PART]
        fits = [0, 0, 0]
        for record in marked:
            for part in (_FIRST_TEXT, _SECOND_TEXT):
                with suppress(Unreadable):
                    fits[part] += bool(
                        _marks_in((record.text, record.pair), part, record.rationale)
                    )
        if fits[_FIRST_TEXT] == fits[_SECOND_TEXT] > 0:
            self._loading.notes.append(
                f"{self.table.name}: a rationale that fits both texts of a pair marks the first."
            )
        return sorted((_FIRST_TEXT, _SECOND_TEXT, _BOTH_TEXTS), key=lambda part: -fits[part])

    def _marks(
        self, record: Record, texts: tuple[str, ...], parts: list[int]
    ) -> tuple[Span, ...] | str:
        if len(texts) == 1 and is_plain_quote(record.text, record.rationale):
            return record.rationale
        causes = []
        for part in parts if len(texts) == 2 else [_FIRST_TEXT]:
            try:
                return _marks_in(texts, part, record.rationale)
            except Unreadable as cause:
                causes.append(str(cause))
        self._remarks[f"the rationale {causes[0]}, and was ignored, in"].append(record.number)
        return ()

    def _listed(self, numbers: list[int]) -> str:
        names = self.table.row_names
        shown = [str(at if names is None else names[at]) for at in numbers[:_LISTED_ROWS]]
        if len(numbers) == 1:
            return f"row {shown[0]}"
        more = len(numbers) - len(shown)
        return f"rows {', '.join(shown)}" + (f" and {more:,} more" if more else "")


def _cell_picker(layout: Layout, cells_are_text: bool) -> Callable[[Sequence[Any]], Sequence[str]]:
    """A function from a row's cells to the texts of a Record."""
    places = [layout.columns.get(role, -1) for role in Record._fields[1:]]
    last_place, pick = max(places), itemgetter(*places)

    def picked(cells: Sequence[Any]) -> Sequence[Any]:
        if len(cells) > last_place:
            return pick([*cells, ""])  # a role without a column gets the last cell
        return [cells[place] if 0 <= place < len(cells) else "" for place in places]

    def as_texts(cells: Sequence[Any]) -> Sequence[str]:
        text, pair, *others = picked(cells)
        return cell_words(text), cell_words(pair), *map(cell_text, others)

    return picked if cells_are_text else as_texts


def _marks_in(texts: tuple[str, ...], part: int, cell: str) -> tuple[Span, ...]:
    """The spans that the cell marks in one part, as positions in the example's whole text."""
    text = PAIR_SEPARATOR.join(texts) if part == _BOTH_TEXTS else texts[part]
    skipped = text.skipped if isinstance(text, Trimmed) else 0
    start = len(texts[0]) + len(PAIR_SEPARATOR) if part == _SECOND_TEXT else 0
    if not (skipped or start):
        return tuple(read_marks(text, cell))
    shift = start - skipped
    return tuple(
        (max(a + shift, start), b + shift) for a, b in read_marks(" " * skipped + text, cell)
    )


def _holds_rows(text: str, labels: set[str]) -> bool:
    """Whether each of a text's line breaks has a label's cell beside it."""
    if "\n" not in text and "\r" not in text:
        return False
    lines = [re.split("[,;\t|]", line) for line in text.strip().splitlines()]
    return len(lines) > 1 and all(
        (len(above) > 1 and above[-1] in labels) or (len(below) > 1 and below[0] in labels)
        for above, below in pairwise(lines)
    )


def label_names(cell: str) -> list[str]:
    """A cell's label, or each in its list, as labelling tools such as doccano write them."""
    cell, _ = joined([cell.strip()])
    listed = parse_literal(cell)
    if isinstance(listed, list) and all(isinstance(item, str) for item in listed):
        return [_tidied(item) for item in listed]
    if isinstance(listed, list) and len(listed) == 1 and isinstance(listed[0], int):
        return [str(listed[0])]
    return [_tidied(cell)]


def _tidied(label: str) -> str:
    """Without what spreadsheets and typists add: "1.0" is "1", and "good." is "good"."""
    label = unicodedata.normalize("NFKC", label).strip()
    return re.sub(r"^(-?\d+)[.,]0+$|(?<=\w)\.$", r"\1", label)
