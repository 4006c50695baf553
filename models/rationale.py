"""A rationale network as a model, whose generator's mask can be read."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from ..data import Document
from ..errors import WordshapError, first_line
from .backends.devices import batches_by_length
from .backends.network import NetworkBackend
from .card import WEIGHTS_FILE, Card
from .encoders.tokenization import WordTokenizer
from .encoders.tokens import SENTENCE_TOKENS, Segmentation, TokenEncoder, TokenSegment
from .heads import LogitHead
from .model import Model
from .networks.rationale import ABSENT_ID, UNKNOWN_ID, RationaleNetwork
from .settings import RationaleSettings

_TOKENIZER_FILE = "tokenizer.json"


class RationaleBackend(NetworkBackend):
    network: RationaleNetwork
    has_gradients = True

    def forward(self, batch: Tensor, real: Tensor | None = None) -> Tensor:
        return self.network(self.embed(batch), real)[0]

    def embed(self, batch: Tensor) -> Tensor:
        return self.network.embedding(batch)

    def forward_embedded(self, embedded: Tensor, batch: Tensor) -> Tensor:
        return self.network(embedded)[0]


class RationaleClassifier(Model):
    encoder: TokenEncoder
    backend: RationaleBackend

    def __init__(self, name: str, tokenizer: Tokenizer, card: Card, device: torch.device) -> None:
        self.settings = settings = RationaleSettings(**card.settings)
        segmentation = Segmentation(
            window=SENTENCE_TOKENS if settings.by_sentence else 2 * settings.input_size,
            by_sentence=settings.by_sentence,
            adds=True,
            input_size=settings.input_size,
        )
        words = WordTokenizer(tokenizer, ABSENT_ID, UNKNOWN_ID, respell=True)
        self.network = RationaleNetwork(settings, tokenizer.get_vocab_size(), len(card.labels))
        backend = RationaleBackend(self.network.to(device))
        super().__init__(name, TokenEncoder(words, segmentation), backend, LogitHead(card.labels))
        self.card, self.calibration = card, card.calibration

    def rationale(self, document: Document) -> tuple[bool, ...]:
        segments = self.encode(document).segments
        rows = [segment.row for segment in segments]
        kept = np.zeros(len(document.spans), dtype=bool)
        with torch.inference_mode():
            for indices, ids in batches_by_length(rows, self.backend.device):
                masks = self.network.generate(self.backend.embed(ids), None)[0].cpu().numpy()
                for index, mask in zip(indices, masks, strict=True):
                    segment = segments[index]
                    assert isinstance(segment, TokenSegment)
                    kept[segment.first + segment.owners[mask > 0, 0]] = True
        return tuple(kept.tolist())

    def save_inputs(self, folder: Path) -> None:
        """Write what loading needs besides the weights and the card."""
        self.encoder.tokenizer.tokenizer.save(str(folder / _TOKENIZER_FILE), pretty=False)


def load_rationale(
    name: str, folder: Path, card: Card, device: torch.device
) -> RationaleClassifier:
    try:
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER_FILE))
        model = RationaleClassifier(name, tokenizer, card, device)
        model.network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except Exception as error:  # tokenizers and safetensors raise plain Exceptions
        raise WordshapError(f"The model {name} is damaged: {first_line(error)}") from error
    return model
