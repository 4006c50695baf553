"""What every backend does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np


class Backend(ABC):
    cost = 0
    """Multiplications per token, roughly. It bounds the default budget of large models."""
    is_deterministic = True
    """Whether the same input is known to give the same output every time."""
    has_gradients = False
    can_patch = False
    """Whether attribution patching can reach the network's attention."""

    @abstractmethod
    def run(self, inputs: Sequence[Any]) -> np.ndarray:
        """The raw outputs, with one row per input."""

    @property
    def has_low_precision(self) -> bool:
        """Whether ``low_precision`` is faster here."""
        return False

    def low_precision(self) -> AbstractContextManager[Any]:
        """Inside it, this thread's outputs are quicker and slightly off."""
        return nullcontext()

    def digest(self) -> str | None:
        """Changes whenever anything that decides the outputs does. None if that is unknown."""
        return None

    def refresh(self) -> None:  # noqa: B027 (most backends keep nothing)
        """Forget what was computed from weights that have since changed. Each job starts so."""

    def notes(self) -> list[str]:
        """What a reader should know about the outputs so far."""
        return []
