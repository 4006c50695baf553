"""How long work reports to whoever started it."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

_LOG_SECONDS = 15
Progress = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and what is being done."""


def silent(share: float, doing: str) -> None:
    """The progress callback of a caller that shows none."""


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
    task, due = bar.add_task("Loading", total=1), time.monotonic() + _LOG_SECONDS

    def report(share: float, doing: str) -> None:
        nonlocal due
        bar.update(task, completed=share, description=doing)
        if not console.is_terminal and time.monotonic() > due:
            print(f"{doing}: {share:.0%}", file=sys.stderr, flush=True)
            due = time.monotonic() + _LOG_SECONDS

    with bar if console.is_terminal else nullcontext():
        yield report
