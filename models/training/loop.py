"""The training loop, which resumes from its last finished epoch."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from ...progress import Progress
from .checkpoints import RunState, copy_weights, restore_checkpoint, save_checkpoint

_WARM_UP_SHARE = 0.05
_LARGEST_GRADIENT = 1.0


class Validation(NamedTuple):
    """How an epoch's weights did on the validation texts."""

    score: float
    """Higher is better."""
    eligible: bool = True
    """Whether these weights may be the final ones."""
    summary: str = ""


class Trainer(ABC):
    """What to train, and on what."""

    network: Any
    epochs: int
    learning_rate: float
    seed: int

    @abstractmethod
    def batches(self, epoch: int, rng: np.random.Generator) -> Sequence[Any]:
        """One epoch's batches, in order."""

    @abstractmethod
    def loss(self, batch: Any, epochs_done: float, rng: np.random.Generator) -> torch.Tensor: ...

    @abstractmethod
    def validate(self, epochs_done: int) -> Validation: ...


def has_bfloat16(device: torch.device) -> bool:
    """Without hardware for it, bfloat16 is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit(trainer: Trainer, checkpoint: Path | None, progress: Progress) -> bool:
    """Train, and say whether any epoch was eligible.

    The network is left with the weights of the best eligible epoch, or else of the last.
    """
    network = trainer.network
    optimizer = torch.optim.AdamW(network.parameters(), trainer.learning_rate, fused=True)
    state = restore_checkpoint(checkpoint, network, optimizer) if checkpoint else None
    state = state or RunState(0, -np.inf, copy_weights(network))
    latest = ""
    for epoch in range(state.epochs_done, trainer.epochs):
        # Seeding by epoch makes a resumed run equal an unbroken one.
        rng = np.random.default_rng([trainer.seed, epoch])
        torch.manual_seed(int(rng.integers(2**31)))
        network.train()
        batches = trainer.batches(epoch, rng)
        for step, batch in enumerate(batches):
            epochs_done = epoch + (step + 0.5) / len(batches)
            share = epochs_done / trainer.epochs
            for group in optimizer.param_groups:
                group["lr"] = trainer.learning_rate * min(share / _WARM_UP_SHARE, 1 - share)
            optimizer.zero_grad()
            trainer.loss(batch, epochs_done, rng).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), _LARGEST_GRADIENT)
            optimizer.step()
            progress(share, f"Epoch {epoch + 1} of {trainer.epochs}{latest}")
        network.eval()
        validation = trainer.validate(epoch + 1)
        latest = f" ({validation.summary})"
        score = validation.score if validation.eligible else -np.inf
        if score >= state.best_score:
            state.best_score, state.best_weights = score, copy_weights(network)
        state.epochs_done = epoch + 1
        if checkpoint:
            save_checkpoint(checkpoint, network, optimizer, state)
    progress(1.0, f"Trained{latest}")
    network.load_state_dict(state.best_weights)
    network.eval()
    return bool(np.isfinite(state.best_score))
