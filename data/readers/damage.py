"""Turns what a library raises on a damaged file into one plain line."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...errors import WordshapError


@contextmanager
def reporting_damage(name: str, expected: str) -> Iterator[None]:
    """``expected`` says what the file should be, such as "a Parquet file"."""
    try:
        yield
    except (WordshapError, MemoryError):
        raise
    except Exception as error:  # libraries pass on whatever their own decoders raise
        raise WordshapError(f"{name} is damaged, or is not {expected}.") from error
