"""Keeps what the Study page makes of a study's tables, which would otherwise slow each click."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from ...study.verdict import Tables

T = TypeVar("T")
_MOST_KEPT = 200
_kept: dict[tuple[int, Hashable], tuple[Tables, Any]] = {}


def once(tables: Tables, name: Hashable, make: Callable[[], T]) -> T:
    """What ``make`` gives, made only once for these very tables and this name."""
    if len(_kept) > _MOST_KEPT:
        _kept.clear()
    key = id(tables), name
    # The entry holds on to the tables, so that no others can get their id.
    _, made = _kept.get(key) or _kept.setdefault(key, (tables, make()))
    result: T = made
    return result
