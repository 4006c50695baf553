"""Which processor a network runs on, and in what batches."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import torch

from ...errors import WordshapError, first_line

_CPU_BATCH_TOKENS = 2_048  # on a CPU, batches that fit the cache are fastest
_GPU_BATCH_TOKENS = 32_768


def choose_device(requested: str | torch.device | None = None) -> torch.device:
    """The requested device, else ``WORDSHAP_DEVICE``, else a GPU that works, else the CPU."""
    if requested := requested or os.environ.get("WORDSHAP_DEVICE"):
        if failure := _failure_on(str(requested)):
            raise WordshapError(f"The device {requested} cannot be used: {failure}")
        return torch.device(requested)
    offered = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    usable = (name for name, available in offered.items() if available and not _failure_on(name))
    return torch.device(next(usable, "cpu"))


@cache
def _failure_on(device: str) -> str | None:
    """PyTorch reports a GPU as available even if this build has no code for it."""
    try:
        (torch.ones(1, device=device) + 1).item()
    except Exception as error:  # the kind of error differs from one device to another
        return first_line(error)
    return None


def multiplies_bfloat16(device: torch.device) -> bool:
    """Whether it is a CPU with instructions for bfloat16, which double a large network's speed."""
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def batch_tokens(device: torch.device) -> int:
    return _CPU_BATCH_TOKENS if device.type == "cpu" else _GPU_BATCH_TOKENS


def batches_by_length(
    rows: Sequence[np.ndarray], device: torch.device, tokens: int | None = None
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Batches of rows of one length, so that nothing is padded, each with its rows' places."""
    tokens = tokens or batch_tokens(device)
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[row.shape].append(index)
    for shape, group in groups.items():
        size = math.ceil(len(group) / math.ceil(len(group) * shape[0] / tokens))
        for start in range(0, len(group), size):
            indices = group[start : start + size]
            yield indices, torch.from_numpy(np.array([rows[i] for i in indices])).to(device)
