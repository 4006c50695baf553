"""Attribution patching: how one backward pass estimates the effect of swapping each token alone.

A token reaches the others only through its key and value in each attention layer. So the swapped
tokens are run beside the real ones, seeing them but unseen by them, which gives the keys and values
that each would have. Their effect on the attention weights is computed in full, since a softmax is
far from linear, and only the rest of the network is taken as linear. This follows AtP* (Kramár et
al. 2024). It works for any network that attends through ``scaled_dot_product_attention``.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.functional import scaled_dot_product_attention
from torch.overrides import TorchFunctionMode

_LARGEST_EXPONENT = 30.0


class Attention(NamedTuple):
    """One attention layer's tensors, each rows x heads x tokens x features."""

    query: torch.Tensor
    key: torch.Tensor
    value: torch.Tensor
    output: torch.Tensor
    bias: torch.Tensor | None
    scale: float


class AttentionRecorder(TorchFunctionMode):
    """Keeps the attention layers of the passes made inside it, in this thread only."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: list[Attention] = []

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is scaled_dot_product_attention:
            return self._record(*args, **kwargs or {})
        return func(*args, **kwargs or {})

    def _record(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        attn_mask: torch.Tensor | None = None,
        dropout_p: float = 0.0,
        is_causal: bool = False,
        scale: float | None = None,
        enable_gqa: bool = False,
    ) -> torch.Tensor:
        if is_causal or query.shape != key.shape:
            raise ValueError("only an encoder's self-attention can be patched")
        bias = attn_mask
        if bias is not None and bias.dtype == torch.bool:
            bias = torch.where(bias, 0.0, -torch.inf).to(query)
        scale = scale or query.shape[-1] ** -0.5
        output = self._attend(query, key, value, bias, scale)
        self.layers.append(Attention(query, key, value, output, bias, scale))
        return output

    def _attend(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        bias: torch.Tensor | None,
        scale: float,
    ) -> torch.Tensor:
        return scaled_dot_product_attention(query, key, value, bias, scale=scale)


class SwappedPass(AttentionRecorder):
    """Inside it, a token attends to its own group's tokens, and to the real pass's other tokens."""

    def __init__(self, real: Sequence[Attention], same_group: torch.Tensor) -> None:
        """``same_group`` is tokens x tokens, and true for those that are swapped together."""
        super().__init__()
        self._real = real
        self._allowed = torch.cat([~same_group, same_group], dim=1)

    def _attend(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        bias: torch.Tensor | None,
        scale: float,
    ) -> torch.Tensor:
        real, mask = self._real[len(self.layers)], self._allowed
        if bias is not None:
            mask = torch.where(mask, torch.cat([bias, bias], dim=-1), -torch.inf)
        keys, values = torch.cat([real.key, key], dim=2), torch.cat([real.value, value], dim=2)
        return scaled_dot_product_attention(query, keys, values, mask, scale=scale)


def swap_effects(
    real: Attention, swapped: Attention, gradient: torch.Tensor, same_group: torch.Tensor
) -> torch.Tensor:
    """What swapping each token changes through this layer, rows x tokens.

    ``gradient`` is that of the explained number, with respect to the layer's output.
    """
    query = real.query * real.scale
    logits, new_logits = query @ real.key.mT, query @ swapped.key.mT
    if real.bias is not None:
        logits, new_logits = logits + real.bias, new_logits + real.bias
    total = logits.logsumexp(dim=-1, keepdim=True)
    weights = logits.sub_(total).exp_()
    new_weights = new_logits.sub_(total).clamp_(max=_LARGEST_EXPONENT).exp_()
    usual = (gradient * real.output).sum(dim=-1, keepdim=True)
    effects = (gradient @ swapped.value.mT).sub_(usual).mul_(new_weights)
    effects.sub_((gradient @ real.value.mT).sub_(usual).mul_(weights))
    # Attention that a token gains is taken from the others. Attention that it loses is not handed
    # to them, since dividing by a nearly empty softmax would magnify every error.
    effects.div_(new_weights.sub_(weights).clamp_(min=0).add_(1))
    return effects.sum(dim=1).float().masked_fill_(same_group, 0).sum(dim=1)
