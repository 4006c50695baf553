"""Where jobs run: a process for each local core, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import torch
from threadpoolctl import threadpool_limits

from ...errors import WordshapError
from ...models.backends.devices import choose_device

_SHARING_A_GPU = 8


class Workers(NamedTuple):
    executor: Executor
    slots: Callable[[], int]
    """How many there are now."""


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    from joblib import cpu_count  # unlike os.cpu_count, it honours a container's limit

    count = count or (
        min(cpu_count(), _SHARING_A_GPU) if choose_device().type == "cuda" else cpu_count()
    )
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Workers(pool, lambda: count)
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    torch.set_num_threads(1)
    threadpool_limits(1)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise WordshapError("A scheduler needs Dask: pip install 'wordshap[dask]'.") from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise WordshapError(f"No Dask scheduler answers at {address}.") from error

    def count() -> int:
        threads = client.nthreads()
        if max(threads.values(), default=1) > 1:  # jobs seed their process's random numbers
            raise WordshapError("Start the Dask workers with --nthreads 1.")
        return len(threads)

    with client:
        yield Workers(client.get_executor(pure=False), count)
