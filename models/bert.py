"""A BERT-like model that wordshap fine-tuned."""

import copy
from pathlib import Path
from typing import Any

import torch

from ..errors import WordshapError
from .card import Card
from .huggingface import HuggingFaceClassifier, window
from .pretrained import load_pretrained
from .settings import BertSettings
from .tokens import SENTENCE_TOKENS, ReadingRule


class FineTunedBert(HuggingFaceClassifier):
    """Reading by sentence, the head has one more output: how much the sentence counts."""

    def __init__(self, name: str, network: Any, tokenizer: Any, card: Card) -> None:
        self.settings = BertSettings(**card.settings)
        by_sentence = self.settings.by_sentence
        rule = ReadingRule(
            window=SENTENCE_TOKENS if by_sentence else window(network, tokenizer),
            by_sentence=by_sentence,
            adds=by_sentence,
            respell=self.settings.respell,
        )
        self._saved = (copy.deepcopy(network.config), tokenizer)
        super().__init__(name, network, tokenizer, rule)
        self.card, self.labels, self.calibration = card, card.labels, card.calibration

    def heads(self, ids: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        """The raw outputs: a logit for each label, then the evidence logit if there is one."""
        return super().logits(ids, real).float()

    def gated(self, heads: torch.Tensor) -> torch.Tensor:
        if not self.rule.by_sentence:
            return heads
        return heads[:, :-1] * heads[:, -1:].sigmoid()

    def logits(self, ids: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        return self.gated(self.heads(ids, real))

    def logits_from(self, embedded: torch.Tensor) -> torch.Tensor:
        return self.gated(super().logits_from(embedded))

    def ungated(self) -> HuggingFaceClassifier:
        """The same network as a plain classifier, whose scores are the raw outputs."""
        return HuggingFaceClassifier(self.name, self.network, self._saved[1], self.rule)

    def save_inputs(self, folder: Path) -> None:
        """Write what loading needs besides the weights and the card."""
        for part in self._saved:
            part.save_pretrained(folder)


def load_bert(name: str, folder: Path, card: Card) -> FineTunedBert:
    network, tokenizer, untrained = load_pretrained(name, folder)
    if untrained:
        raise WordshapError(f"The model {name} is damaged: some of its weights are missing.")
    return FineTunedBert(name, network, tokenizer, card)
