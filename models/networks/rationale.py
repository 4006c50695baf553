"""The generator and encoder network of Lei, Barzilay and Jaakkola (2016)."""

import torch
from torch import Tensor, nn

from ..settings import RationaleSettings
from .bodies import make_body

# Neither can be typed: words reach the tokenizer in lower case.
ABSENT, UNKNOWN = "[ABSENT]", "[UNKNOWN]"
ABSENT_ID, UNKNOWN_ID = 0, 1
_SMALLEST_DRAW = 1e-4  # keeps the logistic noise finite


class RationaleNetwork(nn.Module):
    """Its methods take rows of embeddings. ``real`` is False at padding, if there is any."""

    def __init__(self, settings: RationaleSettings, vocabulary: int, labels: int) -> None:
        super().__init__()
        self.settings = settings
        self.embedding = nn.Embedding(vocabulary, settings.embedding_size, padding_idx=ABSENT_ID)
        self.generator = make_body(settings)
        self.selector = nn.Linear(self.generator.width, 1)
        self.encoder = make_body(settings)
        self.head = nn.Linear(self.encoder.width, labels)
        # Start by keeping every word and saying nothing. A head that guesses at random would
        # teach the generator to drop everything before the encoder has learned.
        nn.init.constant_(self.selector.bias, 1.0)
        for weight in (self.selector.weight, self.head.weight, self.head.bias):
            nn.init.zeros_(weight)

    def word_logits(self, embedded: Tensor, real: Tensor | None) -> Tensor:
        """The generator's logit for each position, before smoothing."""
        logits = self.selector(self.generator(embedded, real))[..., 0].float()
        return logits if real is None else logits * real

    def generate(self, embedded: Tensor, real: Tensor | None) -> tuple[Tensor, Tensor]:
        """A mask of exact zeros and ones, and the logits that it comes from."""
        width = self.settings.smoothing
        mask_logits = nn.functional.avg_pool1d(
            self.word_logits(embedded, real), width, 1, width // 2
        )
        drawn = mask_logits
        if self.training and self.settings.mask_noise:
            drawn = drawn + self.settings.mask_noise * torch.rand_like(drawn).logit(_SMALLEST_DRAW)
        if real is not None:
            mask_logits, drawn = mask_logits * real, drawn.masked_fill(~real, -torch.inf)
        kept = (drawn > 0).float()
        if self.settings.keeps_a_word:
            kept = kept.scatter(1, drawn.argmax(dim=1, keepdim=True), 1.0)
        if self.training:  # the sigmoid's gradient passes straight through the step
            soft = drawn.sigmoid()
            kept = kept + (soft - soft.detach())
        return kept, mask_logits

    def votes(self, embedded: Tensor, kept: Tensor, real: Tensor | None) -> Tensor:
        """The encoder's logits at each position. Dropped words are zeros to it."""
        return self.head(self.encoder(embedded * kept[..., None], real)).float()

    def encode(self, embedded: Tensor, kept: Tensor, real: Tensor | None) -> Tensor:
        """Each row's logits: the sum of its positions' votes."""
        votes = self.votes(embedded, kept, real)
        voters = real if self.settings.dropped_positions_vote else kept
        return (votes if voters is None else votes * voters[..., None]).sum(dim=1)

    def forward(self, embedded: Tensor, real: Tensor | None = None) -> tuple[Tensor, ...]:
        """The logits, then what ``generate`` gave."""
        kept, mask_logits = self.generate(embedded, real)
        return self.encode(embedded, kept, real), kept, mask_logits
