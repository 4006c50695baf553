"""How long work reports to whoever started it."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from .terminal_text import printable

T = TypeVar("T")
_LOG_SECONDS = 15
Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and what is being done."""


def silent(share: float, doing: str) -> None:
    """The progress callback of a caller that shows none."""


def tracked(texts: Sequence[T], progress: Progress, doing: str) -> Iterator[T]:
    for done, text in enumerate(texts):
        progress(done / len(texts), f"{doing} text {done + 1:,} of {len(texts):,}")
        yield text


class Pace:
    """How often to show work in progress, in seconds."""

    def __init__(self, first: float, every: float) -> None:
        self._every, self._asked = every, time.monotonic()
        self._due = self._asked + first

    def is_due(self) -> bool:
        self._asked = time.monotonic()
        return self._asked >= self._due

    def shown(self) -> None:
        """Showing may take a fifth of the time, and no more."""
        now = time.monotonic()
        self._due = now + max(self._every, 4 * (now - self._asked))


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on standard error that leaves no trace; in a log, a line now and then."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
    )
    bar = rich.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task, pace = bar.add_task("Loading", total=1), Pace(_LOG_SECONDS, _LOG_SECONDS)

    def report(share: float, doing: str) -> None:
        bar.update(task, completed=share, description=printable(doing))
        if not console.is_terminal and pace.is_due():
            print(f"{printable(doing)}: {share:.0%}", file=sys.stderr, flush=True)
            pace.shown()

    with bar if console.is_terminal else nullcontext():
        yield report
