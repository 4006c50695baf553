"""Finds a table's header, and which of its columns hold the text, label and rationale."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mode

from ..errors import WordshapError
from .choices import NO_HEADER, Choices, Loading
from .table import Row, Table, cell_text

FIRST_ROWS = 30
"""How many rows are looked at to find the header."""
MAX_COLUMNS = 16_384
"""As in Excel. Columns further to the right are not looked at."""
USUAL_NAMES = {
    "text": (
        *("text", "review", "sentence", "tweet", "content", "message", "comment", "body"),
        *("text_a", "review_text", "description", "post_tokens"),
    ),
    "label": ("label", "sentiment", "class", "category", "target", "polarity", "labels"),
    "rationale": ("selected_text", "rationale", "evidence", "rationales", "spans", "highlight"),
    "id": ("id", "textid"),
    "split": ("split",),
}
USUAL_PAIRS = (
    ("text_a", "text_b"),
    ("text", "text_pair"),
    ("text1", "text2"),
    ("sentence1", "sentence2"),
    ("sentence_1", "sentence_2"),
    ("sentence_a", "sentence_b"),
    ("question1", "question2"),
    ("premise", "hypothesis"),
    ("question", "sentence"),
    ("question", "passage"),
    ("query", "passage"),
    ("query", "document"),
)
_MOST_TITLE_ROWS = 5
_SHOWN_COLUMNS = 8
_SHOWN_CHARACTERS = 30


@dataclass(frozen=True)
class Layout:
    header: list[str]
    header_row: int | None
    """Its number; 0 if the table has no header; None if the format itself names the columns."""
    columns: dict[str, int]
    """For each role (text, pair, label, rationale, id, split) that a column plays, its place."""
    titles: list[int]
    """The numbers of the rows above the header."""
    first_rows: list[Row]
    later_rows: Iterator[Row]

    @property
    def rows(self) -> Iterator[Row]:
        """All rows below the header. They can be gone through only once."""
        return chain(self.first_rows, self.later_rows)


def lay_out(table: Table, loading: Loading) -> Layout:
    """Part the table's header from its rows. The result may still lack a text column."""
    choices, rows = loading.choices, iter(table.rows)
    first = list(islice(rows, FIRST_ROWS + (choices.header_row or 0)))
    header_row, titles = None, []
    if table.header is not None:
        header = table.header
    elif (index := find_header(first, loading)) is None:
        if choices.header_row:
            raise WordshapError(f"{table.name} has no row {choices.header_row} to be the header.")
        header = numbered_columns(first, is_even=table.delimited and not loading.old_rules)
        header_row = NO_HEADER
    else:
        header_row, header = first[index][0], list(first[index][1])
        titles, first = [number for number, _ in first[:index]], first[index + 1 :]
    columns = find_columns(header, choices)
    if table.header is not None:  # named columns can still be chosen as "column 2"
        columns |= find_columns(numbered_columns([(0, header)], is_even=True), choices)
    return Layout(header, header_row, columns, titles, first, rows)


def numbered_columns(rows: Sequence[Row], is_even: bool) -> list[str]:
    """The columns' names where there is no header.

    If the rows should be of even width, one that is wider than most has an unquoted separator.
    """
    widths = [len(cells) for _, cells in rows] or [0]
    return [f"column {place + 1}" for place in range(mode(widths) if is_even else max(widths))]


def find_header(rows: Sequence[Row], loading: Loading) -> int | None:
    """The header's place among a table's first rows, or None if it has no header.

    It is the first row, unless the rows above another are plainly titles.
    """
    choices = loading.choices
    if choices.header_row is not None:
        numbers = [number for number, _ in rows]
        return numbers.index(choices.header_row) if choices.header_row in numbers else None
    roles = [find_columns(cells, choices) for _, cells in rows]
    named = [index for index, found in enumerate(roles) if "text" in found]
    reaches = [_reach(cells) for _, cells in rows]
    counts = Counter(reaches)
    width = max(counts, key=lambda reach: (counts[reach], reach), default=0)

    def follows_titles(index: int) -> bool:
        if len(roles[index]) > 1:  # a row of data does not hold two columns' names
            return True
        if loading.old_rules:
            return _was_header_in_0_2(rows, index, roles[index]["text"])
        if max(reaches[:index]) > 1 or reaches[index] > 1:
            return max(reaches[:index]) < reaches[index] == width
        # Above a single column, a title shows by an empty row below it or by not being one word.
        set_apart = rows[index][0] > rows[index - 1][0] + 1
        is_one_word = re.fullmatch(r"\w+", rows[0][1][0].strip())
        return index <= _MOST_TITLE_ROWS and (set_apart or not is_one_word)

    if candidates := [index for index in named if index == 0 or follows_titles(index)]:
        return max(candidates, key=lambda index: (len(roles[index]), len(rows[index][1])))
    if not rows or re.fullmatch(r"column_\d+", _plain(choices.text_column or "")):
        return None
    return next(
        index
        for index, (_, cells) in enumerate(rows)
        if _filled(cells) > 1 or reaches[index] >= width
    )


def _was_header_in_0_2(rows: Sequence[Row], index: int, text_place: int) -> bool:
    cells = rows[index][1]
    widest = max(_filled(above) for _, above in rows[:index])
    return _filled(cells) > widest or widest == 1 or _plain(cells[text_place]) == "text"


def find_columns(header: Sequence[str], choices: Choices) -> dict[str, int]:
    """For each role, the place of the column that the user chose or that has a usual name."""
    names = [_plain(name) for name in header[:MAX_COLUMNS]]
    found = {
        role: next((name for name in usual if name in names), None)
        for role, usual in USUAL_NAMES.items()
    }
    if choices.text_column is None:
        for first, second in USUAL_PAIRS:
            if first in names and second in names and found["text"] in (None, first, second):
                if choices.pair_column is None:
                    found["text"], found["pair"] = first, second
                elif found["text"] is None or _plain(choices.pair_column) == second:
                    found["text"] = first
                break
    found |= {role: _plain(name) for role, name in _chosen_columns(choices).items()}
    return {role: names.index(name) for role, name in found.items() if name and name in names}


def check_columns(table: Table, layout: Layout, loading: Loading) -> None:
    """Refuse a table whose text column is unknown, or that lacks a column the user chose."""
    if not (layout.first_rows or layout.header):
        raise WordshapError(f"{table.name} has no texts: it is empty.")
    chosen = _chosen_columns(loading.choices)
    for role, name in chosen.items():
        if name and role not in layout.columns:
            raise WordshapError(f"{table.name} has no column {name!r}. {_describe(layout)}")
    if "text" not in layout.columns:
        advice = "Choose the text column by its name"
        if layout.header_row:
            advice += ", or as 'column 1' and so on if the first row is not a header"
        raise WordshapError(f"{table.name} has no text column. {_describe(layout)} {advice}.")
    if layout.columns.get("pair") == layout.columns["text"]:
        raise WordshapError(f"In {table.name}, the pair column must differ from the text column.")
    names = [_plain(name) for name in layout.header]
    for role in ("text", "pair", "label"):
        if role in layout.columns and names.count(name := names[layout.columns[role]]) > 1:
            raise WordshapError(f"{table.name} has two columns named {name!r}.")
    if "pair" not in layout.columns and "pair" not in chosen:
        text_name = names[layout.columns["text"]]
        loading.notes += [
            f"{table.name}: {second} is left out. Choose it as the pair column to read pairs."
            for first, second in USUAL_PAIRS
            if first == text_name and second in names
        ]


def _describe(layout: Layout) -> str:
    """The columns' names, each with its first value."""
    values = list(layout.first_rows[0][1]) if layout.first_rows else []
    values += [""] * len(layout.header)
    listed = "; ".join(
        f"{_shortened(name)} ({_shortened(cell_text(value))})"
        for name, value in zip(layout.header[:_SHOWN_COLUMNS], values, strict=False)
    )
    if len(layout.header) > _SHOWN_COLUMNS:
        listed += f"; and {len(layout.header) - _SHOWN_COLUMNS:,} more"
    return f"Its columns, with their first values, are {listed}."


def _shortened(text: str) -> str:
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…")


def _chosen_columns(choices: Choices) -> dict[str, str]:
    """By role, the names that the user gave. An empty name means that no column has the role."""
    chosen = {
        "text": choices.text_column,
        "pair": choices.pair_column,
        "label": choices.label_column,
        "rationale": choices.rationale_column,
    }
    return {role: name for role, name in chosen.items() if name is not None}


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _reach(cells: Sequence[str]) -> int:
    """How wide a row is, up to its last filled cell."""
    return max((place for place, cell in enumerate(cells, start=1) if cell.strip()), default=0)
