"""What the user says about a dataset, and how much of it may be read."""

import sys
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import WordshapError

NO_HEADER = 0
_MEGABYTE = 1_000_000
# Real text packs to a tenth of its size at best. A file that holds far more repeats one cell.
_MOST_CHARACTERS_PER_BYTE = 1_000
_ALWAYS_ALLOWED_CHARACTERS = 10_000_000


@dataclass(frozen=True)
class Choices:
    """The keywords of ``load_dataset``, which documents them. None leaves a choice to wordshap."""

    text_column: str | None = None
    label_column: str | None = None
    rationale_column: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    pair_column: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    label_file: str | None = None


@dataclass(frozen=True)
class Limits:
    """The most that one dataset may hold."""

    file_bytes: int = 100 * _MEGABYTE
    """Of one file. A table that is compressed or in an archive is also held to this, unpacked."""
    unpacked_bytes: int = 1_000 * _MEGABYTE
    """Of a whole folder, archive, workbook or Parquet file."""
    characters: int = 100_000_000
    """In the columns that are read. ERASER's examples, which share documents, may have as many
    characters as ``unpacked_bytes``."""
    rows: int = 5_000_000

    def check_file(self, size: int, name: str) -> None:
        if size > self.file_bytes:
            raise WordshapError(f"{name} is larger than the limit of {_size(self.file_bytes)}.")

    def check_unpacked(self, size: int, name: str) -> None:
        if size > self.unpacked_bytes:
            raise WordshapError(
                f"{name} unpacks to more than the limit of {_size(self.unpacked_bytes)}."
            )


VISITOR_LIMITS = Limits(
    file_bytes=10 * 2**20, unpacked_bytes=30 * 2**20, characters=10 * 2**20, rows=200_000
)
NO_LIMITS = Limits(sys.maxsize, sys.maxsize, sys.maxsize, sys.maxsize)


def _size(size: int) -> str:
    if size >= 1_000 * _MEGABYTE:
        return f"{size / (1_000 * _MEGABYTE):g} GB"
    return f"{size // (_MEGABYTE if size % _MEGABYTE == 0 else 2**20)} MB"


@dataclass
class Total:
    """How much has been read so far."""

    rows: int = 0
    characters: int = 0


@dataclass
class Loading:
    """The state of one dataset while it is read."""

    choices: Choices = field(default_factory=Choices)
    limits: Limits = NO_LIMITS
    stored: bool = False
    """What is stored was accepted when it was added, so no limit or doubt refuses it now."""
    old_rules: bool = False
    """Version 0.2 stored it, so its header and tokens may have been found by that one's rules."""
    source_bytes: int = sys.maxsize
    """The size on disk of the file that is read."""
    notes: list[str] = field(default_factory=list)
    total: Total = field(default_factory=Total)

    def choosing(self, **changes: Any) -> "Loading":
        """The same loading, which shares these notes and totals, with some choices changed."""
        return replace(self, choices=replace(self.choices, **changes))

    def count_row(self, characters: int, name: str, *, shares_documents: bool = False) -> None:
        """Add a row to the dataset's total, and refuse the dataset once that is past a limit."""
        self.total.rows += 1
        self.total.characters += characters
        if self.total.rows > self.limits.rows:
            raise WordshapError(f"{name} has more than the limit of {self.limits.rows:,} rows.")
        most = self.limits.unpacked_bytes if shares_documents else self.limits.characters
        if self.total.characters > most:
            raise WordshapError(f"{name} holds more text than the limit of {most:,} characters.")
        if (
            self.total.characters > _ALWAYS_ALLOWED_CHARACTERS
            and self.total.characters > _MOST_CHARACTERS_PER_BYTE * self.source_bytes
        ):
            raise WordshapError(
                f"{name} holds more text than the limit of {_MOST_CHARACTERS_PER_BYTE:,} characters"
                " for each byte of the file. Does it repeat one text?"
            )
