"""The training loop, which resumes from its last finished epoch."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from ...data import Example
from ...paths import cache_dir
from ...progress import Progress
from ...storage import replacing
from ..backends.devices import choose_device
from ..card import Card
from .splits import digest

# Without hardware for it, bfloat16 is far slower than float32.
HALF_PRECISION = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if choose_device().type == "cuda"
    else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
)
_WARM_UP = 0.05
State = dict[str, torch.Tensor]


class Course(torch.nn.Module, ABC):
    """What to train and on what. Its state dict is all that a checkpoint needs of it."""

    epochs: int
    learning_rate: float
    seed: int

    @abstractmethod
    def batches(self, rng: np.random.Generator) -> Sequence[Any]: ...

    @abstractmethod
    def loss(self, batch: Any, epochs_done: float, rng: np.random.Generator) -> torch.Tensor: ...

    @abstractmethod
    def merit(self, epochs_done: int) -> tuple[float, str]:
        """Validation merit, -inf for a state that must not be chosen, and a line to show."""


def checkpoint_path(card: Card, examples: Sequence[Example]) -> Path:
    """Only the same settings on the same data resume a checkpoint."""
    return cache_dir() / "checkpoints" / f"{digest(examples, repr(card))[:24]}.safetensors"


def fit(course: Course, checkpoint: Path | None, progress: Progress) -> bool:
    """Train, leave the best epoch's weights in ``course``, and say whether any epoch counted."""
    optimizer = torch.optim.AdamW(course.parameters(), course.learning_rate, fused=True)
    done, best_merit, best = 0, -np.inf, _copy(course)
    if checkpoint and checkpoint.exists():
        done, best_merit, best = _restore(checkpoint, course, optimizer)
    news = ""
    for epoch in range(done, course.epochs):
        # Seeding by epoch makes a resumed run equal an unbroken one.
        rng = np.random.default_rng([course.seed, epoch])
        torch.manual_seed(int(rng.integers(2**31)))
        course.train()
        batches = course.batches(rng)
        for step, batch in enumerate(batches):
            epochs_done = epoch + (step + 0.5) / len(batches)
            share = epochs_done / course.epochs
            for group in optimizer.param_groups:
                group["lr"] = course.learning_rate * min(share / _WARM_UP, 1 - share)
            optimizer.zero_grad()
            course.loss(batch, epochs_done, rng).backward()
            torch.nn.utils.clip_grad_norm_(course.parameters(), 1.0)
            optimizer.step()
            progress(share, f"Epoch {epoch + 1} of {course.epochs}{news}")
        course.eval()
        merit, line = course.merit(epoch + 1)
        news = f" ({line})"
        if merit >= best_merit:
            best_merit, best = merit, _copy(course)
        if checkpoint:
            _save(checkpoint, course, optimizer, epoch + 1, best_merit, best)
    progress(1.0, f"Trained{news}")
    course.load_state_dict(best)
    course.eval()
    return bool(np.isfinite(best_merit))


def _copy(course: Course) -> State:
    return {name: value.clone() for name, value in course.state_dict().items()}


def _save(
    path: Path,
    course: Course,
    optimizer: torch.optim.Optimizer,
    done: int,
    merit: float,
    best: State,
) -> None:
    parts = {"now": _copy(course), "best": best, **optimizer.state_dict()["state"]}
    parts["run"] = {"done": torch.tensor(done), "merit": torch.tensor(merit, dtype=torch.float64)}
    flat = {f"{part}/{name}": v for part, state in parts.items() for name, v in state.items()}
    with replacing(path) as draft:
        save_file(flat, draft)


def _restore(
    path: Path, course: Course, optimizer: torch.optim.Optimizer
) -> tuple[int, float, State]:
    parts: dict[str, State] = defaultdict(dict)
    for key, value in load_file(path).items():
        part, _, name = key.partition("/")
        parts[part][name] = value
    course.load_state_dict(parts["now"])
    moments = {int(part): state for part, state in parts.items() if part.isdigit()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return int(parts["run"]["done"]), float(parts["run"]["merit"]), parts["best"]
