"""First word vectors for a rationale network, from a pretrained model."""

from functools import lru_cache

import numpy as np
import torch

from ..backends.devices import batches_by_length, choose_device
from ..backends.fast_linear import use_fast_linear_layers
from ..pretrained import load_pretrained

_MOST_TOKENS = 16


@lru_cache(maxsize=1)  # twins start from the same vectors
@torch.inference_mode()
def word_vectors(name: str, words: tuple[str, ...], size: int) -> torch.Tensor:
    """The main components of what the model ``name`` makes of each word by itself."""
    device = choose_device()
    network, tokenizer, *_ = load_pretrained(name, "AutoModel")
    use_fast_linear_layers(network.to(device))
    encoded = tokenizer(list(words), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
    vectors = torch.empty(len(words), 2, network.config.hidden_size)
    for places, ids in batches_by_length([np.array(ids) for ids in encoded], device):
        states = network(input_ids=ids, output_hidden_states=True).hidden_states
        has_control_tokens = tokenizer.num_special_tokens_to_add() == 2
        own_tokens = slice(1, -1) if has_control_tokens else slice(None)
        # The first layer tells words apart; the last holds what the model learned of them.
        layers = [states[0][:, own_tokens].mean(1), states[-1].mean(1)]
        vectors[places] = torch.stack(layers, 1).nan_to_num().cpu()
    vectors = vectors - vectors.mean(dim=0)
    vectors = (vectors / vectors.std(dim=(0, 2), keepdim=True)).flatten(1)
    _, axes = torch.linalg.eigh(vectors.T @ vectors)
    components = vectors @ axes[:, -size:].flip(1)
    # Half-way whitening: the strongest components lead without drowning the rest.
    components = components / components.std(dim=0).clamp_min(1e-6).sqrt()
    return components / components.std()
