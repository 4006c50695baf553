"""The three bodies of a rationale network.

Each maps embeddings (rows x positions x size) to features of ``width`` at each position. ``real``
is False at padding, whose embeddings are zero; padding never changes a real position's features.
"""

import torch
from torch import Tensor, nn

from .settings import RationaleSettings


class Cnn(nn.Module):
    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__()
        self.width = settings.hidden_size
        sizes = [settings.embedding_size] + [self.width] * (settings.layers - 1)
        self.layers = nn.ModuleList(nn.Conv1d(size, self.width, 5, padding=2) for size in sizes)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        for layer in self.layers:
            states = layer(states.transpose(1, 2)).transpose(1, 2).relu()
            states = states if real is None else states * real[..., None]
        return states


class Lstm(nn.Module):
    """Bidirectional. Reversing each row by its own length is far faster on a CPU than packing."""

    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__()
        self.width = 2 * settings.hidden_size
        shape = (settings.embedding_size, settings.hidden_size, settings.layers)
        self.forwards = nn.LSTM(*shape, batch_first=True)
        self.backwards = nn.LSTM(*shape, batch_first=True)

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        backwards = _reversed(self.backwards(_reversed(states, real))[0], real)
        return torch.cat([self.forwards(states)[0], backwards], dim=-1)


def _reversed(states: Tensor, real: Tensor | None) -> Tensor:
    if real is None:
        return states.flip(1)
    positions = torch.arange(states.shape[1], device=states.device)
    order = torch.where(real, real.sum(1, keepdim=True) - 1 - positions, positions)
    return states.gather(1, order[..., None].expand_as(states))


class Transformer(nn.Module):
    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__()
        self.width = settings.embedding_size
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                self.width,
                settings.heads,
                settings.hidden_size,
                0.0,
                batch_first=True,
                norm_first=True,
            )
            for _ in range(settings.layers)
        )

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        # Sinusoidal positions (Vaswani et al. 2017), scaled to the size of the embeddings.
        rates = 1e-4 ** torch.linspace(0, 1, self.width // 2, device=states.device)
        angles = torch.arange(states.shape[1], device=states.device)[:, None] * rates
        states = states + 0.3 * torch.cat([angles.sin(), angles.cos()], dim=-1)
        for layer in self.layers:
            changed = layer(states, src_key_padding_mask=None if real is None else ~real)
            # At full strength, one step can move every word's logit at once and flip the mask.
            states = torch.lerp(states, changed, 0.2)
        return states


BODY_CLASSES: dict[str, type[Cnn | Lstm | Transformer]] = {
    "cnn": Cnn,
    "lstm": Lstm,
    "transformer": Transformer,
}
