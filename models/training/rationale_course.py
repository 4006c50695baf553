"""Trains a rationale network from labels alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import WordLevel

from ...data import Example, eraser_form
from ...progress import Progress
from ..backends.devices import batches_by_length, choose_device
from ..backends.fast_linear import use_fast_linear_layers
from ..card import Calibration, Card
from ..networks.rationale import ABSENT, ABSENT_ID, UNKNOWN
from ..pretrained import load_pretrained
from ..rationale import RationaleClassifier
from ..settings import KEPT_RANGE, RationaleSettings
from .batching import Item, in_order, items, padded, shuffled, text_loss
from .calibration import mask_shape, validation_merit
from .loop import Course

_EMBEDDING_SPREAD = 0.3
# Generator logits beyond this are pulled back in both twins: a saturated mask stops learning.
_LEANING = 3.0


class RationaleCourse(Course):
    def __init__(
        self,
        name: str,
        card: Card,
        train: Sequence[Example],
        validation: Sequence[Example],
        progress: Progress,
    ) -> None:
        super().__init__()
        self.settings = settings = RationaleSettings(**card.settings)
        self.epochs, self.seed = settings.epochs, settings.seed
        self.learning_rate = settings.learning_rate
        words = _vocabulary(train, settings.vocabulary_size)
        tokenizer = Tokenizer(WordLevel({word: i for i, word in enumerate(words)}, UNKNOWN))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        torch.manual_seed(settings.seed)
        card = replace(card, calibration=Calibration(0.5, 0.5))
        self.model = RationaleClassifier(name, tokenizer, card, choose_device())
        self.network = self.model.network
        with torch.no_grad():
            table = self.network.embedding.weight
            if settings.embeddings_from:
                progress(0, "Making word vectors")
                vectors = _word_vectors(settings.embeddings_from, tuple(words), table.shape[1])
                table[:, : vectors.shape[1]] = vectors
            table *= _EMBEDDING_SPREAD
            table[ABSENT_ID] = 0
        self.items, self.validation = items(self.model, train), items(self.model, validation)

    def batches(self, rng: np.random.Generator) -> Sequence[list[Item]]:
        return shuffled(self.items, self.settings.batch_size, rng)

    def loss(self, batch: list[Item], epochs_done: float, rng: np.random.Generator) -> torch.Tensor:
        rows = [segment.row for item in batch for segment in item.encoding.segments]
        positions, outputs = [], []
        costs = torch.zeros(3, device=choose_device())
        for indices, ids, real in padded(rows, ABSENT_ID):
            logits, mask, leanings = self.network(self.network.embedding(ids), real)
            positions.append(indices)
            outputs.append(logits)
            costs = costs + mask_costs(mask, leanings, real)
        kept, changes, saturation = costs
        settings, words = self.settings, sum(map(len, rows))
        # With the penalties on from the first step, the generator drops every word.
        ramp = float(np.clip((epochs_done - settings.free_epochs) / settings.ramp_epochs, 0, 1))
        target = 1 - ramp * (1 - settings.kept_target)
        penalty = settings.selection * (kept / words - target).square()
        penalty = penalty + ramp * settings.continuity * changes / words
        return text_loss(batch, in_order(positions, outputs)) + penalty + saturation / words

    def merit(self, epochs_done: int) -> tuple[float, str]:
        merit, line = validation_merit(self.model, self.validation)
        kept = mask_shape(self.model, [item.example for item in self.validation])["kept_share"]
        ramped = epochs_done > self.settings.free_epochs + self.settings.ramp_epochs
        selective = not self.settings.selection or KEPT_RANGE[0] <= kept <= KEPT_RANGE[1]
        return merit if ramped and selective else -np.inf, f"{line}, keeps {kept:.0%}"


def mask_costs(mask: torch.Tensor, leanings: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
    """Three sums: kept words, changes between neighbours, and the generator's saturation."""
    changes = mask.diff(dim=1).abs() * real[:, 1:]
    saturation = (leanings.abs() - _LEANING).relu().square()
    return torch.stack([mask.sum(), changes.sum(), saturation.sum()])


def _vocabulary(train: Sequence[Example], size: int) -> list[str]:
    """Words seen once stay unknown, so that the unknown word's embedding is trained."""
    counts = Counter(word for example in train for word in example.words)
    forms: Counter[str] = Counter()
    for word, count in counts.items():
        for form in eraser_form(word).split():
            forms[form] += count
    return [ABSENT, UNKNOWN] + [form for form, count in forms.most_common(size - 2) if count > 1]


@lru_cache(maxsize=1)  # twins start from the same vectors
@torch.inference_mode()
def _word_vectors(name: str, words: tuple[str, ...], size: int) -> torch.Tensor:
    """The main components of what the model ``name`` makes of each word by itself."""
    network, tokenizer, *_ = load_pretrained(name, "AutoModel")
    use_fast_linear_layers(network.to(choose_device()))
    rows = [
        np.array(ids) for ids in tokenizer(list(words), truncation=True, max_length=16)["input_ids"]
    ]
    vectors = torch.empty(len(words), 2, network.config.hidden_size)
    for indices, ids in batches_by_length(rows, choose_device()):
        states = network(input_ids=ids, output_hidden_states=True).hidden_states
        # The first layer tells words apart; the last holds what the model learned of them.
        vectors[indices] = torch.stack([states[0][:, 1:-1].mean(1), states[-1].mean(1)], 1).cpu()
    vectors = vectors - vectors.mean(dim=0)
    vectors = (vectors / vectors.std(dim=(0, 2), keepdim=True)).flatten(1)
    _, axes = torch.linalg.eigh(vectors.T @ vectors)
    components = vectors @ axes[:, -size:].flip(1)
    # Half-way whitening: the strongest components lead without drowning the rest.
    components = components / components.std(dim=0).clamp_min(1e-6).sqrt()
    return components / components.std()
