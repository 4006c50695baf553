"""What the backends of all PyTorch networks share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np
import torch
import xxhash

from ...errors import WordshapError, first_line
from .base import Backend
from .devices import batches_by_length, multiplies_bfloat16


class NetworkBackend(Backend):
    """A batch is inputs x tokens, with a last axis of id and token type where types matter."""

    def __init__(self, network: Any) -> None:
        self.network = network.eval()
        self.cost = sum(
            weight.numel() for name, weight in network.named_parameters() if "embed" not in name
        )

    @property
    def device(self) -> torch.device:
        return torch.device(next(self.network.parameters()).device)

    @property
    def has_low_precision(self) -> bool:
        is_float32 = next(self.network.parameters()).dtype == torch.float32
        return is_float32 and multiplies_bfloat16(self.device)

    def low_precision(self) -> AbstractContextManager[Any]:
        return torch.autocast("cpu", torch.bfloat16)

    @abstractmethod
    def forward(self, batch: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        """The raw outputs of a batch. ``real`` is False at padding, which only training has."""

    def embed(self, batch: torch.Tensor) -> torch.Tensor:
        """The tokens' embeddings, for a backend that ``has_gradients``."""
        raise NotImplementedError

    def forward_embedded(self, embedded: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        """The raw outputs with ``embedded`` in place of the embeddings of ``batch``."""
        raise NotImplementedError

    def run(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        places, outputs = [], []
        # Autocast rounds the weights anew for each batch in inference mode, and once outside it.
        with torch.no_grad() if torch.is_autocast_enabled("cpu") else torch.inference_mode():
            for indices, batch in batches_by_length(inputs, self.device):
                with plain_failure(f"an input of {batch.shape[1]:,} tokens"):
                    outputs.append(self.forward(batch).float().cpu().numpy())
                places += indices
        return np.concatenate(outputs, dtype=float)[np.argsort(places)]

    def run_blended(
        self, absent: np.ndarray, whole: np.ndarray, presence: torch.Tensor
    ) -> torch.Tensor:
        """Raw outputs with each token's embedding ``presence`` of the way between two inputs."""
        ends = torch.from_numpy(np.stack([absent, whole])).to(self.device)
        with torch.no_grad():
            start, end = self.embed(ends)
        embedded = start + presence.to(start)[..., None] * (end - start)
        with plain_failure("embeddings in place of tokens, which gradients need"):
            return self.forward_embedded(embedded, ends[1].expand(len(presence), *whole.shape))

    def digest(self) -> str:
        """It is computed anew each time, since weights can be changed in memory without a trace."""
        digest = xxhash.xxh3_128(repr(self._settings()).encode())
        for weight in self.network.state_dict().values():
            digest.update(weight.cpu().flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()

    def _settings(self) -> object:
        """What decides the outputs, besides the weights."""
        return type(self).__name__


@contextmanager
def plain_failure(given: str) -> Iterator[None]:
    """Some architectures fail on inputs that are very short, or that come as embeddings."""
    try:
        yield
    except (RuntimeError, IndexError, ValueError, TypeError, AssertionError) as error:
        raise WordshapError(f"The network failed on {given}: {first_line(error)}") from error
