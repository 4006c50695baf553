"""Keeps PyTorch's threads from wasting a busy machine's time."""

import os
import sys

_SPIN_COUNT = "10000"


def shorten_spinning() -> None:
    """Call it before importing PyTorch. It has no effect later, or if the user chose otherwise.

    By default OpenMP's threads spin for long while they wait for one another, which on a busy
    machine takes most of the time.
    """
    if "torch" not in sys.modules and "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", _SPIN_COUNT)
