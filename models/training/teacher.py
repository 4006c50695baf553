"""A teacher's answers on phrases. They take long to get, so they are kept as they come."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...paths import cache_dir
from ...progress import Progress
from ...storage import replacing
from ..backends.devices import choose_device
from ..hub import locate
from ..huggingface import load_huggingface
from ..registry import model_folders
from ..task import Task
from .batching import in_batches
from .loop import has_bfloat16

TEMPERATURE = 2.0
"""A classifier trained to convergence on hard labels is overconfident by about this much."""
_PHRASES_PER_FILE = 10_000


class Teacher:
    def __init__(self, identity: str, load: Callable[[], Any], progress: Progress) -> None:
        """``identity`` names its stored answers. ``load`` is called only if it must give more."""
        self.identity, self._load, self._progress = identity, load, progress
        self._folder = cache_dir() / "teacher" / identity

    @cached_property
    def model(self) -> Any:
        model = self._load()
        if has_bfloat16(model.backend.device):
            model.backend.network.bfloat16()
        return model

    @cached_property
    def _answers(self) -> dict[str, np.ndarray]:
        answers: dict[str, np.ndarray] = {}
        for path in self._folder.glob("*.parquet"):
            with suppress(OSError, ValueError):  # the phrases of a damaged file are asked again
                table = pd.read_parquet(path)
                answers.update(zip(table.index, table.to_numpy(), strict=True))
        return answers

    def has_classes(self, labels: Sequence[str]) -> bool:
        return [label.lower() for label in self.model.labels] == list(labels)

    def logits(self, phrases: Sequence[str]) -> np.ndarray:
        """One row for each phrase, which must be in ERASER's spelling."""
        new = sorted(set(phrases) - self._answers.keys(), key=lambda text: (text.count(" "), text))
        for number, part in enumerate(in_batches(new, _PHRASES_PER_FILE)):
            rows = [self.model.encoder.phrase_row(phrase) for phrase in part]
            self._progress(number * _PHRASES_PER_FILE / len(new), "Asking the teacher")
            self._keep(part, self.model.score(rows).astype(np.float32))
        return np.array([self._answers[phrase] for phrase in phrases])

    def _keep(self, phrases: Sequence[str], logits: np.ndarray) -> None:
        name = hashlib.sha256("\n".join(phrases).encode()).hexdigest()[:24]
        with replacing(self._folder / f"{name}.parquet") as draft:
            pd.DataFrame(logits, index=list(phrases)).rename(columns=str).to_parquet(draft)
        self._answers.update(zip(phrases, logits, strict=True))


def load_teacher(name: str, progress: Progress) -> Teacher:
    """A Hugging Face classifier, by its id or folder."""
    location = locate(model_folders().get(name, name))
    model = load_huggingface(name, location, Task(), choose_device(), progress)
    return Teacher(str(model.revision), lambda: model, progress)
