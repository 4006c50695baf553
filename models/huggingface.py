"""Any Hugging Face sequence classifier."""

from pathlib import Path
from typing import Any

import torch

from ..errors import WordshapError
from .fast_linear import use_fast_linear_layers
from .pretrained import load_pretrained
from .tokens import ReadingRule, TokenClassifier


class HuggingFaceClassifier(TokenClassifier):
    network: Any

    def __init__(self, name: str, network: Any, tokenizer: Any, rule: ReadingRule) -> None:
        config = network.config
        if config.is_encoder_decoder or getattr(config, "use_cache", False):
            config.use_cache = False
        if config.pad_token_id is None:
            # GPT-2 refuses batches without a padding id. No token has this one.
            config.pad_token_id = -1
        _read_first_position_only(network)
        use_fast_linear_layers(network)
        super().__init__(
            network,
            tokenizer.backend_tokenizer,
            rule,
            tokenizer.mask_token_id,
            tokenizer.unk_token_id,
        )
        self.name = name
        self.takes_embeddings = not config.is_encoder_decoder
        self.labels = tuple(str(config.id2label[index]) for index in range(config.num_labels))
        self.multi_label = (
            config.problem_type == "multi_label_classification" or config.num_labels == 1
        )

    def logits(self, ids: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        return self.network(input_ids=ids, attention_mask=real).logits

    def embed(self, ids: torch.Tensor) -> torch.Tensor:
        return self.network.get_input_embeddings()(ids)

    def logits_from(self, embedded: torch.Tensor) -> torch.Tensor:
        return self.network(inputs_embeds=embedded).logits

    def _configuration(self) -> tuple[object, ...]:
        return (*super()._configuration(), self.network.config.to_json_string())


def load_huggingface(name: str, folder: Path) -> HuggingFaceClassifier:
    network, tokenizer, untrained = load_pretrained(name, folder)
    if untrained:
        raise WordshapError(
            f"{name} has no trained classification head, so its answers would be random. Choose a"
            " fine-tuned classifier, or fine-tune this one with `wordshap train bert --base`."
        )
    if network.config.problem_type == "regression":
        raise WordshapError(f"{name} predicts a number, not a class.")
    return HuggingFaceClassifier(name, network, tokenizer, ReadingRule(window(network, tokenizer)))


def window(network: Any, tokenizer: Any) -> int:
    """How many tokens of content fit in one input."""
    positions = max(getattr(network.config, "max_position_embeddings", None) or 0, 0) or 512
    embeddings = getattr(network.base_model, "embeddings", None)
    if (padding := getattr(embeddings, "padding_idx", None)) is not None:
        positions -= padding + 1  # RoBERTa counts positions from after the padding id
    return min(positions, tokenizer.model_max_length) - tokenizer.num_special_tokens_to_add()


def _read_first_position_only(network: Any) -> None:
    """These heads read position 0 alone, so the last layer drops the rest after attending."""
    if network.config.model_type in ("bert", "roberta", "xlm-roberta"):
        after_attention = network.base_model.encoder.layer[-1].attention.output
    elif network.config.model_type == "distilbert":
        after_attention = network.base_model.transformer.layer[-1].sa_layer_norm
    else:
        return
    after_attention.register_forward_pre_hook(
        lambda _, inputs: tuple(states[:, :1] for states in inputs)
    )
