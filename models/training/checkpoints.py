"""Checkpoints: all that a stopped run needs to go on."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from ...data import Example
from ...paths import cache_dir
from ...storage import replacing
from ..card import Card
from .splits import digest

Weights = dict[str, torch.Tensor]


@dataclass
class RunState:
    epochs_done: int
    best_score: float
    best_weights: Weights


def checkpoint_path(card: Card, examples: Sequence[Example]) -> Path:
    """Only the same settings on the same data resume a checkpoint."""
    return cache_dir() / "checkpoints" / f"{digest(examples, repr(card))[:24]}.safetensors"


def copy_weights(network: torch.nn.Module) -> Weights:
    return {name: value.clone() for name, value in network.state_dict().items()}


def save_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer, state: RunState
) -> None:
    run = {
        "epochs_done": torch.tensor(state.epochs_done),
        "best_score": torch.tensor(state.best_score, dtype=torch.float64),
    }
    parts = {"run": run, "latest": copy_weights(network), "best": state.best_weights}
    parts |= optimizer.state_dict()["state"]  # by the parameters' numbers
    flat = {f"{part}/{name}": value for part, own in parts.items() for name, value in own.items()}
    with replacing(path) as draft:
        draft.write_bytes(save(flat))


def restore_checkpoint(
    path: Path, network: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> RunState | None:
    """Load a checkpoint into the network and the optimizer, if there is one that can be read."""
    if not path.exists():
        return None
    parts: dict[str, Weights] = defaultdict(dict)
    try:
        for key, value in load(path.read_bytes()).items():
            part, _, name = key.partition("/")
            parts[part][name] = value
        run = parts["run"]
        state = RunState(int(run["epochs_done"]), float(run["best_score"]), parts["best"])
    except (OSError, SafetensorError, KeyError):
        message = "The stopped run's checkpoint cannot be read, so training starts afresh."
        warnings.warn(message, stacklevel=2)
        return None
    network.load_state_dict(parts["latest"])
    moments = {int(part): own for part, own in parts.items() if part.isdigit()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return state
