"""The three bodies of a rationale network.

Each maps embeddings (rows x positions x size) to features of ``width`` at each position. ``real``
is False at padding, whose embeddings are zero; padding never changes a real position's features.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, linear, pad, scaled_dot_product_attention

from ..settings import RationaleSettings

KERNEL = 5
_SHORT_ROW = 128
_ATTENTION_REACH = 16  # words further apart than this count as equally far
_NEAR_SLOPE, _FAR_SLOPE, _WRONG_SIDE = 0.5, 0.1, 8.0
_ATTENTION_GAIN = 4.0  # brings the embeddings to about the size that layer normalisation would


class Cnn(nn.Module):
    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__()
        self.width = settings.hidden_size
        sizes = [settings.embedding_size] + [self.width] * (settings.layers - 1)
        self.layers = nn.ModuleList(nn.Conv1d(size, self.width, KERNEL) for size in sizes)
        self.dilated = nn.ModuleList(
            nn.Conv1d(self.width, self.width, 3, dilation=3 ** (depth + 1))
            for depth in range(settings.dilated_layers)
        )

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        for layer in self.layers:
            states = _convolved(layer, states, real)
        for layer in self.dilated:
            states = states + _convolved(layer, states, real)
        return states


def _convolved(layer: nn.Module, states: Tensor, real: Tensor | None) -> Tensor:
    assert isinstance(layer, nn.Conv1d)
    (dilation,), (size,) = layer.dilation, layer.kernel_size
    # As an image one pixel high, the states are "channels last": oneDNN copies nothing.
    image, kernel = states[:, None].permute(0, 3, 1, 2), layer.weight[:, :, None]
    padding = (0, dilation * (size // 2))
    image = conv2d(image, kernel, layer.bias, padding=padding, dilation=(1, dilation))
    states = image.permute(0, 2, 3, 1)[:, 0].relu()
    return states if real is None else states * real[..., None]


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


class _Layer(nn.TransformerEncoderLayer):
    """PyTorch's pre-norm layer. On short rows, plain products beat its fused kernels on a CPU."""

    def changed(self, states: Tensor, real: Tensor | None, bias: Tensor | None = None) -> Tensor:
        """``bias`` is added to the attention's scores: heads x positions x positions."""
        attention = self.self_attn
        mixed = linear(self.norm1(states), attention.in_proj_weight, attention.in_proj_bias)
        query, key, value = mixed.unflatten(2, (3, attention.num_heads, -1)).permute(2, 0, 3, 1, 4)
        if real is not None:
            padding = (~real * -1e4)[:, None, None]
            bias = padding if bias is None else bias + padding
        if bias is not None:
            bias = bias.to(query.dtype)
        if states.is_cpu and states.shape[1] <= _SHORT_ROW:
            scores = (query * attention.head_dim**-0.5) @ key.mT
            read = (scores if bias is None else scores + bias).softmax(dim=-1) @ value
        else:
            read = scaled_dot_product_attention(query, key, value, bias)
        states = states + attention.out_proj(read.transpose(1, 2).flatten(2))
        return states + self.linear2(self.linear1(self.norm2(states)).relu())


class Transformer(nn.Module):
    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__()
        # Zeros widen embeddings that the heads do not divide.
        self.width = settings.embedding_size + -settings.embedding_size % settings.heads
        self.layers = nn.ModuleList(
            _Layer(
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
        states = pad(states, (0, self.width - states.shape[2]))
        states = states + 0.3 * torch.cat([angles.sin(), angles.cos()], dim=-1)
        for layer in self.layers:
            assert isinstance(layer, _Layer)
            # At full strength, one step can move every word's logit at once and flip the mask.
            states = torch.lerp(states, layer.changed(states, real), 0.2)
        return states


class _Gain(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return _ATTENTION_GAIN * states


class DirectedTransformer(Transformer):
    """Learns where words stand from a bias on its attention, and has no layer normalisation.

    Normalising a dropped word's zeros magnifies its gradient, and that drowns the generator's.
    """

    def __init__(self, settings: RationaleSettings) -> None:
        super().__init__(settings)
        self.heads = settings.heads
        for layer in self.layers:
            layer.norm1, layer.norm2 = _Gain(), nn.Identity()

    def forward(self, states: Tensor, real: Tensor | None) -> Tensor:
        states = pad(states, (0, self.width - states.shape[2]))
        bias = _directed_bias(self.heads, states)
        for layer in self.layers:
            assert isinstance(layer, _Layer)
            states = layer.changed(states, real, bias)
        return states


def _directed_bias(heads: int, states: Tensor) -> Tensor:
    """Attention that fades with distance, as in ALiBi (Press et al. 2022), and looks one way.

    With it, one layer can tell a "not" just before a word from a "but" somewhere after it.
    """
    positions = torch.arange(states.shape[1], device=states.device)
    offsets = (positions - positions[:, None]).clamp(-_ATTENTION_REACH, _ATTENTION_REACH)
    head = torch.arange(heads, device=states.device)[:, None, None]
    slopes = torch.where(head % 2 == 0, _NEAR_SLOPE, _FAR_SLOPE)
    wrong_side = torch.where(head < heads // 2, offsets >= 0, offsets <= 0)
    return -slopes * offsets.abs() - _WRONG_SIDE * wrong_side


def make_body(settings: RationaleSettings) -> Cnn | Lstm | Transformer:
    if settings.body == "cnn":
        return Cnn(settings)
    if settings.body == "lstm":
        return Lstm(settings)
    return DirectedTransformer(settings) if settings.directed_attention else Transformer(settings)
