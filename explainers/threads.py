"""Shares the machine between libraries, and between explanations that run at once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock, Semaphore

from threadpoolctl import ThreadpoolController

from ..progress import Progress

_controller = cache(ThreadpoolController)
_lock, _limit = Lock(), ExitStack()
_users = 0
_large_jobs = Semaphore(2)
_LARGE_CELLS, _USUAL_BUDGET = 3_000_000, 1_000


@contextmanager
def turn(words: int, budget: int | None, progress: Progress) -> Iterator[None]:
    """Large jobs run two at a time, which bounds memory. Small ones never wait."""
    large = words * max(budget or 0, _USUAL_BUDGET) > _LARGE_CELLS
    while large and not _large_jobs.acquire(timeout=0.2):
        progress(0, "Waiting for other long texts to finish")
    try:
        yield
    finally:
        if large:
            _large_jobs.release()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keeps NumPy's threads from fighting PyTorch's, until the process's last caller leaves."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
