"""Training batches: texts of several segments, padded in groups of like length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ...data import Example
from ..backends.devices import batch_tokens, choose_device
from ..encoders.base import Encoding
from ..model import Model


@dataclass(frozen=True)
class Item:
    """An example as a model reads it."""

    example: Example
    encoding: Encoding
    label: int


def items(model: Model, examples: Sequence[Example]) -> list[Item]:
    return [Item(each, model.encode(each), model.label_index(str(each.label))) for each in examples]


def shuffled(everything: Sequence[Item], size: int, rng: np.random.Generator) -> list[list[Item]]:
    order = rng.permutation(len(everything))
    return [[everything[i] for i in order[at : at + size]] for at in range(0, len(order), size)]


def padded(
    rows: Sequence[np.ndarray], padding: int
) -> Iterator[tuple[np.ndarray, torch.Tensor, torch.Tensor]]:
    """Groups of rows: their positions, their padded ids, and where those are real."""
    lengths = np.array([len(row) for row in rows])
    order = np.argsort(lengths, kind="stable")
    groups = min(len(rows), int(lengths.sum()) // (batch_tokens(choose_device()) * 3 // 4) + 1)
    for indices in np.array_split(order, groups):
        real = np.arange(lengths[indices].max()) < lengths[indices, None]
        ids = np.full(real.shape, padding)
        ids[real] = np.concatenate([rows[index] for index in indices])
        yield (
            indices,
            torch.from_numpy(ids).to(choose_device()),
            torch.from_numpy(real).to(choose_device()),
        )


def in_order(positions: Sequence[np.ndarray], outputs: Sequence[torch.Tensor]) -> torch.Tensor:
    """Put the outputs of ``padded``'s groups back in the order of the rows."""
    return torch.cat(list(outputs))[np.argsort(np.concatenate(positions))]


def text_loss(batch: Sequence[Item], segment_logits: torch.Tensor) -> torch.Tensor:
    """Cross-entropy of the texts' labels, from their segments' logits in order."""
    weights = [torch.tensor(item.encoding.weights, dtype=torch.float32) for item in batch]
    logits = torch.block_diag(*weights).to(choose_device()) @ segment_logits
    labels = torch.tensor([item.label for item in batch], device=choose_device())
    return torch.nn.functional.cross_entropy(logits, labels)
