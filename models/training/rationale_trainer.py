"""Trains a rationale network from labels alone: the shipped pairs, users' pairs and the study's."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..networks.rationale import ABSENT_ID, RationaleNetwork
from ..settings import KEPT_RANGE
from .batching import Group, grouped, in_batches, shuffled
from .loop import Trainer, Validation, has_bfloat16
from .scores import correct_answers, least_log_loss

# Mask logits beyond this are pulled back in both twins: a saturated mask stops learning.
_LARGEST_MASK_LOGIT = 3.0
_SHORTEST_SCALED_TEXT = 12  # words; a word's vote should not count more for standing alone
_FEWEST_KEPT_WORDS = 2  # of a phrase, since "not good" needs both
_PHRASE_BATCH_WORDS, _PHRASE_BATCH_SIZE = 2_000, 256


class EncodedText(NamedTuple):
    rows: Sequence[np.ndarray]
    """The token ids of each segment. Any padding is the absent word."""
    target: np.ndarray
    """The probability of each class."""


class Batch(NamedTuple):
    texts: Sequence[EncodedText]
    kept_target: float


class TextOutputs(NamedTuple):
    """What the network made of a batch, with one entry per text."""

    logits: Tensor
    words: Tensor
    kept: Tensor
    """How many words the generator kept."""
    changes: Tensor
    """How often the mask changes from one word to the next."""
    saturation: Tensor
    """The sum of the squared amounts by which mask logits are too large."""


class ValidationScores(NamedTuple):
    accuracy: float
    log_loss: float
    kept_share: float


class RationaleTrainer(Trainer):
    network: RationaleNetwork

    def __init__(
        self,
        network: RationaleNetwork,
        texts: Sequence[EncodedText],
        validation: Sequence[Sequence[EncodedText]],
        extra_texts: Sequence[EncodedText] = (),
        phrases: Sequence[EncodedText] = (),
    ) -> None:
        """
        Args:
            network: What to train. Its settings say how.
            texts: The training split, which every epoch sees.
            validation: The validation split, then any further sets that count equally with it.
            extra_texts: More texts of that kind. Each is seen in one epoch only.
            phrases: Single sentences and parts of them, which every epoch sees.
        """
        self.network, self.settings = network, network.settings
        self.epochs, self.seed = self.settings.epochs, self.settings.seed
        self.learning_rate = self.settings.learning_rate
        self.device = network.head.weight.device
        self.texts, self.validation = texts, validation
        self.extra_texts = shuffled(extra_texts, np.random.default_rng(self.seed))
        self.phrases = phrases

    def batches(self, epoch: int, rng: np.random.Generator) -> Sequence[Batch]:
        settings = self.settings
        texts = shuffled([*self.texts, *self.extra_texts[epoch :: self.epochs]], rng)
        batches = [
            Batch(part, settings.kept_target) for part in in_batches(texts, settings.batch_size)
        ]
        if not self.phrases:
            return batches
        for part in _by_length(shuffled(self.phrases, rng)):
            least_share = min(_FEWEST_KEPT_WORDS / _length(part[0]), 1)
            batches.append(Batch(part, max(settings.phrase_kept_target, least_share)))
        return shuffled(batches, rng)

    def loss(self, batch: Batch, epochs_done: float, rng: np.random.Generator) -> Tensor:
        settings = self.settings
        ramp = float(np.clip((epochs_done - settings.free_epochs) / settings.ramp_epochs, 0, 1))
        outputs = self.outputs(batch.texts, use_generator=ramp > 0)
        targets = outputs.logits.new_tensor(np.array([text.target for text in batch.texts]))
        distance = (outputs.kept / outputs.words - batch.kept_target).abs()
        selection = outputs.words * distance**settings.selection_power
        penalties = settings.selection * selection + settings.continuity * outputs.changes
        per_word = (ramp * penalties + outputs.saturation).sum() / outputs.words.sum()
        return functional.cross_entropy(outputs.logits, targets) + per_word

    def outputs(self, texts: Sequence[EncodedText], use_generator: bool = True) -> TextOutputs:
        """Without the generator, every word is kept."""
        rows = [row for text in texts for row in text.rows]
        owners = np.repeat(np.arange(len(texts)), [len(text.rows) for text in texts])
        totals: list[Tensor] = []
        groups = list(grouped(rows, ABSENT_ID, self.device))
        # bfloat16 kernels are compiled for each shape, and only whole batches repeat their shapes.
        half = self.network.training and len(groups) == 1 and has_bfloat16(self.device)
        for group in groups:
            with torch.autocast(self.device.type, torch.bfloat16, enabled=half):
                of_rows = self._row_outputs(group, use_generator)
            totals = totals or [part.new_zeros(len(texts), *part.shape[1:]) for part in of_rows]
            owner = torch.from_numpy(owners[group.places]).to(self.device)
            totals = [
                sums.index_add(0, owner, part) for sums, part in zip(totals, of_rows, strict=True)
            ]
        summed = TextOutputs(*totals)
        factors = self.settings.text_scale / summed.words.clamp_min(_SHORTEST_SCALED_TEXT) ** 0.5
        return summed._replace(logits=summed.logits * factors[:, None])

    def _row_outputs(self, group: Group, use_generator: bool) -> TextOutputs:
        network, real = self.network, group.ids != ABSENT_ID
        embedded = network.embedding(group.ids)
        if network.training:  # one draw serves every row: one for each takes a fifth of the time
            embedded = embedded * functional.dropout(
                torch.ones_like(embedded[0]), self.settings.dropout
            )
        kept, mask_logits = real.float(), torch.zeros_like(real, dtype=torch.float32)
        if use_generator:
            kept, mask_logits = network.generate(embedded, real)
        logits = network.encode(embedded, kept, real)
        return TextOutputs(
            logits,
            words=real.sum(dim=1).float(),
            kept=kept.sum(dim=1),
            changes=(kept.diff(dim=1).abs() * real[:, 1:]).sum(dim=1),
            saturation=(mask_logits.abs() - _LARGEST_MASK_LOGIT).relu().square().sum(dim=1),
        )

    @torch.inference_mode()
    def evaluate(self, texts: Sequence[EncodedText]) -> ValidationScores:
        parts = [self.outputs(part) for part in in_batches(texts, self.settings.batch_size)]
        outputs = TextOutputs(*map(torch.cat, zip(*parts, strict=True)))
        logits = outputs.logits.cpu().numpy()
        labels = np.array([text.target.argmax() for text in texts])
        return ValidationScores(
            accuracy=float(correct_answers(logits, labels).mean()),
            log_loss=least_log_loss(logits, labels),
            kept_share=float(outputs.kept.sum() / outputs.words.sum()),
        )

    def is_eligible(self, epochs_done: int, kept_share: float) -> bool:
        """Only an epoch under the full penalties counts, and only if the generator selects."""
        settings = self.settings
        selects = not settings.selection or KEPT_RANGE[0] <= kept_share <= KEPT_RANGE[1]
        return selects and epochs_done > settings.free_epochs + settings.ramp_epochs

    def validate(self, epochs_done: int) -> Validation:
        scores = [self.evaluate(texts) for texts in self.validation]
        accuracy, _, kept_share = scores[0]
        return Validation(
            score=-float(np.mean([each.log_loss for each in scores])),
            eligible=self.is_eligible(epochs_done, kept_share),
            summary=f"validation accuracy {accuracy:.3f}, keeps {kept_share:.0%}",
        )


def _length(text: EncodedText) -> int:
    return sum(map(len, text.rows))


def _by_length(phrases: Sequence[EncodedText]) -> Iterator[Sequence[EncodedText]]:
    """Batches of phrases of one length, so that nothing is padded."""
    for words, alike in groupby(sorted(phrases, key=_length), key=_length):
        same = list(alike)
        size = int(np.clip(_PHRASE_BATCH_WORDS // words, 1, _PHRASE_BATCH_SIZE))
        batch_count = math.ceil(len(same) / size)
        yield from (same[start::batch_count] for start in range(batch_count))
