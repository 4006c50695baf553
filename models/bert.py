"""A BERT-like model that wordshap fine-tuned."""

import copy
from pathlib import Path
from typing import Any

import torch

from ..errors import WordshapError
from .backends.sequence_classifier import SequenceClassifierBackend
from .card import Card
from .encoders.tokens import SENTENCE_TOKENS, Segmentation, TokenEncoder
from .heads import LogitHead
from .hub import Location
from .huggingface import window, word_tokenizer
from .model import Model
from .pretrained import load_pretrained
from .settings import BertSettings


class EvidenceHead(LogitHead):
    """The network's last output says how much a sentence counts, and weighs the others."""

    def scores(self, raw: Any) -> Any:
        outputs = torch.as_tensor(raw)[:, 0]
        return outputs[:, :-1] * outputs[:, -1:].sigmoid()


class FineTunedBert(Model):
    encoder: TokenEncoder
    backend: SequenceClassifierBackend

    def __init__(self, name: str, network: Any, tokenizer: Any, card: Card) -> None:
        self.settings = BertSettings(**card.settings)
        by_sentence = self.settings.by_sentence
        segmentation = Segmentation(
            window=SENTENCE_TOKENS if by_sentence else window(network, tokenizer),
            by_sentence=by_sentence,
            adds=by_sentence,
        )
        self.network, self._saved = network, (copy.deepcopy(network.config), tokenizer)
        encoder = TokenEncoder(word_tokenizer(tokenizer, self.settings.respell), segmentation)
        head = EvidenceHead(card.labels) if by_sentence else LogitHead(card.labels)
        super().__init__(name, encoder, SequenceClassifierBackend(network), head)
        self.card, self.calibration = card, card.calibration

    def save_inputs(self, folder: Path) -> None:
        """Write what loading needs besides the weights and the card."""
        for part in self._saved:
            part.save_pretrained(folder)


def load_bert(name: str, location: Location, card: Card, device: torch.device) -> FineTunedBert:
    network, tokenizer, missing, _ = load_pretrained(name, location=location)
    if missing:
        raise WordshapError(f"The model {name} is damaged: some of its weights are missing.")
    return FineTunedBert(name, network.to(device), tokenizer, card)
