"""The generator and encoder network of Lei, Barzilay and Jaakkola (2016)."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..data import Document
from ..errors import WordshapError
from .card import WEIGHTS_FILE, Card
from .networks.bodies import BODY_CLASSES
from .settings import RationaleSettings
from .tokens import SENTENCE_TOKENS, ReadingRule, TokenClassifier, TokenSegment, batches_by_length

# Neither can be typed: words reach the tokenizer in lower case.
ABSENT, UNKNOWN = "[ABSENT]", "[UNKNOWN]"
ABSENT_ID, UNKNOWN_ID = 0, 1
_TOKENIZER_FILE = "tokenizer.json"
PHRASE = 5


class RationaleNetwork(nn.Module):
    def __init__(self, settings: RationaleSettings, vocabulary: int, labels: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, settings.embedding_size, padding_idx=ABSENT_ID)
        self.dropout = nn.Dropout(settings.dropout)
        self.generator = BODY_CLASSES[settings.body](settings)
        self.selector = nn.Linear(self.generator.width, 1)
        self.encoder = BODY_CLASSES[settings.body](settings)
        self.head = nn.Linear(self.encoder.width, labels)
        # Start by keeping every word and saying nothing. A head that guesses at random would
        # teach the generator to drop everything before the encoder has learned.
        nn.init.constant_(self.selector.bias, 1.0)
        for weight in (self.selector.weight, self.head.weight, self.head.bias):
            nn.init.zeros_(weight)

    def leanings(self, embedded: Tensor, real: Tensor | None) -> Tensor:
        """The generator's logit for each position by itself."""
        logits = self.selector(self.generator(embedded, real))[..., 0].float()
        return logits if real is None else logits * real

    def generate(self, embedded: Tensor, real: Tensor | None) -> tuple[Tensor, Tensor]:
        """A mask of exact zeros and ones, and the logits that it is the sign of."""
        # Averaging over neighbours makes the generator choose phrases.
        logits = nn.functional.avg_pool1d(self.leanings(embedded, real), PHRASE, 1, PHRASE // 2)
        logits = logits if real is None else logits * real
        kept = (logits > 0).float()
        if self.training:  # the sigmoid's gradient passes straight through the step
            soft = logits.sigmoid()
            kept = kept + (soft - soft.detach())
        return kept, logits

    def votes(self, embedded: Tensor, kept: Tensor, real: Tensor | None) -> Tensor:
        """The encoder's logits at each position. Dropped words are zeros to it."""
        return self.head(self.encoder(embedded * kept[..., None], real)).float()

    def encode(self, embedded: Tensor, kept: Tensor, real: Tensor | None) -> Tensor:
        """Logits: the sum of the votes of the kept positions."""
        return (self.votes(embedded, kept, real) * kept[..., None]).sum(dim=1)

    def forward(self, embedded: Tensor, real: Tensor | None = None) -> tuple[Tensor, ...]:
        """The logits, then what ``generate`` gave."""
        embedded = self.dropout(embedded)
        kept, leanings = self.generate(embedded, real)
        return self.encode(embedded, kept, real), kept, leanings


class RationaleClassifier(TokenClassifier):
    network: RationaleNetwork

    def __init__(self, name: str, tokenizer: Tokenizer, card: Card) -> None:
        self.settings = settings = RationaleSettings(**card.settings)
        rule = ReadingRule(
            window=SENTENCE_TOKENS if settings.by_sentence else 2 * settings.input_size,
            by_sentence=settings.by_sentence,
            adds=True,
            respell=True,
            input_size=settings.input_size,
        )
        network = RationaleNetwork(settings, tokenizer.get_vocab_size(), len(card.labels))
        super().__init__(network, tokenizer, rule, ABSENT_ID, UNKNOWN_ID)
        self.name, self.card = name, card
        self.labels, self.calibration = card.labels, card.calibration

    def logits(self, ids: Tensor, real: Tensor | None = None) -> Tensor:
        return self.network(self.embed(ids), real)[0]

    def embed(self, ids: Tensor) -> Tensor:
        return self.network.embedding(ids)

    def logits_from(self, embedded: Tensor) -> Tensor:
        return self.network(embedded)[0]

    def rationale(self, document: Document) -> tuple[bool, ...]:
        segments = self.read(document).segments
        kept = np.zeros(len(document.spans), dtype=bool)
        with torch.inference_mode():
            for indices, ids in batches_by_length([segment.row for segment in segments]):
                masks = self.network.generate(self.embed(ids), None)[0].cpu().numpy()
                for index, mask in zip(indices, masks, strict=True):
                    segment = segments[index]
                    assert isinstance(segment, TokenSegment)
                    kept[segment.first + segment.owners[mask > 0, 0]] = True
        return tuple(kept.tolist())

    def save_inputs(self, folder: Path) -> None:
        """Write what loading needs besides the weights and the card."""
        self.tokenizer.save(str(folder / _TOKENIZER_FILE), pretty=False)


def load_rationale(name: str, folder: Path, card: Card) -> RationaleClassifier:
    try:
        model = RationaleClassifier(name, Tokenizer.from_file(str(folder / _TOKENIZER_FILE)), card)
        model.network.load_state_dict(load_file(folder / WEIGHTS_FILE))
    except Exception as error:  # tokenizers and safetensors raise plain Exceptions
        raise WordshapError(f"The model {name} is damaged: {error}") from error
    return model
