"""The generator and encoder network of Lei, Barzilay and Jaakkola (2016)."""

from torch import Tensor, nn

from ..settings import RationaleSettings
from .bodies import BODY_CLASSES

# Neither can be typed: words reach the tokenizer in lower case.
ABSENT, UNKNOWN = "[ABSENT]", "[UNKNOWN]"
ABSENT_ID, UNKNOWN_ID = 0, 1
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
