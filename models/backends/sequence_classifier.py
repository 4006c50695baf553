"""The backend of a transformers sequence classifier."""

from typing import Any

import torch
import transformers

from .fast_linear import use_fast_linear_layers
from .network import NetworkBackend

# These heads read the first position alone, so the last layer drops the others after attending.
_AFTER_LAST_ATTENTION = {
    "BertForSequenceClassification": "bert.encoder.layer.{}.attention.output",
    "RobertaForSequenceClassification": "roberta.encoder.layer.{}.attention.output",
    "XLMRobertaForSequenceClassification": "roberta.encoder.layer.{}.attention.output",
    "DistilBertForSequenceClassification": "distilbert.transformer.layer.{}.sa_layer_norm",
}


class TransformersBackend(NetworkBackend):
    """It changes the network's modules, so it must be given its own copy of them."""

    def __init__(self, network: Any) -> None:
        super().__init__(network)
        use_fast_linear_layers(network)

    def _settings(self) -> object:
        adapters = getattr(self.network, "peft_config", None)
        config = self.network.config.to_dict()
        config.pop("_name_or_path", None)  # a model is the same wherever its folder is
        return super()._settings(), transformers.__version__, config, adapters


class SequenceClassifierBackend(TransformersBackend):
    def __init__(self, network: Any) -> None:
        super().__init__(network)
        self.has_gradients = not network.config.is_encoder_decoder
        self.can_patch = self.has_gradients and network.config._attn_implementation == "sdpa"
        for config in (network.config, network.config.get_text_config()):
            if config.is_encoder_decoder or getattr(config, "use_cache", False):
                config.use_cache = False
            if getattr(config, "pad_token_id", None) is None:
                # Decoders refuse batches without a padding id. No token has this one.
                config.pad_token_id = -1
        _skip_unread_positions(network)

    def forward(self, batch: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        if real is None:  # some networks would take any token with the padding id for padding
            real = torch.ones(batch.shape[:2], dtype=torch.long, device=batch.device)
        return self.network(input_ids=_ids(batch), attention_mask=real, **_types(batch)).logits

    def embed(self, batch: torch.Tensor) -> torch.Tensor:
        return self.network.get_input_embeddings()(_ids(batch))

    def forward_embedded(self, embedded: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        real = torch.ones(batch.shape[:2], dtype=torch.long, device=batch.device)
        return self.network(inputs_embeds=embedded, attention_mask=real, **_types(batch)).logits


def _ids(batch: torch.Tensor) -> torch.Tensor:
    return batch if batch.ndim == 2 else batch[..., 0].contiguous()


def _types(batch: torch.Tensor) -> dict[str, torch.Tensor]:
    return {} if batch.ndim == 2 else {"token_type_ids": batch[..., 1].contiguous()}


def _skip_unread_positions(network: Any) -> None:
    """Only transformers' own classes qualify, since a subclass may pool in another way."""
    name = type(network).__name__
    if name in _AFTER_LAST_ATTENTION and type(network) is getattr(transformers, name):
        path = _AFTER_LAST_ATTENTION[name].format(network.config.num_hidden_layers - 1)
        network.get_submodule(path).register_forward_pre_hook(_first_position)


def _first_position(module: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> object:
    return tuple(states[:, :1] for states in inputs)
