"""Training batches: texts of several segments, padded in groups of similar length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch

from ..backends.devices import batch_tokens, batches_by_length

T = TypeVar("T")
_GROUP_FULLNESS = 0.75  # of a batch's tokens, which leaves room for the padding
_SIMILAR_LENGTHS = 4  # rows whose lengths differ by less are never parted


class Group(NamedTuple):
    """Rows that go through a network together."""

    places: np.ndarray
    """Where each row stood among all the rows."""
    ids: torch.Tensor
    real: torch.Tensor
    """False at padding."""


def shuffled(texts: Sequence[T], rng: np.random.Generator) -> list[T]:
    return [texts[index] for index in rng.permutation(len(texts))]


def in_batches(texts: Sequence[T], size: int) -> list[Sequence[T]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def grouped(
    rows: Sequence[np.ndarray], padding: int | None, device: torch.device
) -> Iterator[Group]:
    """The rows in groups. Without a ``padding`` id, each group's rows have one length."""
    if padding is None:
        for places, ids in batches_by_length(rows, device):
            yield Group(np.array(places), ids, ids.new_ones(ids.shape[:2], dtype=torch.bool))
        return
    lengths = np.array([len(row) for row in rows])
    order = np.argsort(lengths, kind="stable")
    count = 1
    if np.ptp(lengths) >= _SIMILAR_LENGTHS:
        count += int(lengths.sum() / (_GROUP_FULLNESS * batch_tokens(device)))
    tokens_before = np.cumsum(lengths[order]) - lengths[order]
    group_numbers = tokens_before * count // lengths.sum()
    for number in np.unique(group_numbers):
        places = order[group_numbers == number]
        real = np.arange(lengths[places].max()) < lengths[places, None]
        padded = np.full((*real.shape, *rows[0].shape[1:]), padding)
        if padded.ndim > 2:  # a pair's rows have a second column, of token types
            padded[..., 1] = 0
        padded[real] = np.concatenate([rows[place] for place in places])
        yield Group(places, torch.from_numpy(padded).to(device), torch.from_numpy(real).to(device))


def in_order(groups: Sequence[Group], outputs: Sequence[torch.Tensor]) -> torch.Tensor:
    """Put the groups' outputs back in the order of the rows."""
    return torch.cat(list(outputs))[np.argsort(np.concatenate([each.places for each in groups]))]
