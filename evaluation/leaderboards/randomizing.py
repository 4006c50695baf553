"""A copy of a model that has forgotten all it learned, for Adebayo et al.'s (2018) sanity check."""

import copy

import torch

from ...models import Model
from ...models.backends.network import NetworkBackend


def randomized(model: Model, seed: int) -> Model:
    """The numbers of each weight tensor are shuffled, which keeps every layer's scale.

    The copy shares no weights with the model, and no global generator is used.
    """
    twin = copy.deepcopy(model, {id(model.encoder): model.encoder})
    assert isinstance(twin.backend, NetworkBackend)
    generator = torch.Generator().manual_seed(seed)
    for weight in twin.backend.network.parameters():
        order = torch.randperm(weight.numel(), generator=generator).to(weight.device)
        weight.data = weight.data.flatten()[order].view_as(weight)
    twin.backend.refresh()
    return twin
