"""Fine-tunes a BERT-like base on labels and, if the settings say so, rationales and a teacher."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn import functional

from ...data import Example
from ...progress import Progress
from ..backends.devices import batches_by_length, choose_device
from ..bert import FineTunedBert
from ..card import Calibration, Card
from ..encoders.tokens import SENTENCE_TOKENS
from ..pretrained import load_pretrained
from ..settings import EVIDENCE, BertSettings
from .batching import Item, in_order, items, padded, shuffled, text_loss
from .calibration import validation_merit
from .loop import HALF_PRECISION, Course


@dataclass(frozen=True)
class Lessons:
    """Phrases with a teacher's logits for the labels and, if it has them, for being evidence."""

    texts: list[str]
    logits: np.ndarray
    evidence: np.ndarray | None


class BertCourse(Course):
    def __init__(
        self,
        name: str,
        card: Card,
        train: Sequence[Example],
        validation: Sequence[Example],
        progress: Progress,
        lessons: Lessons | None = None,
    ) -> None:
        super().__init__()
        self.settings = settings = BertSettings(**card.settings)
        outputs = [*card.labels, EVIDENCE] if settings.by_sentence else card.labels
        torch.manual_seed(settings.seed)
        self.network, tokenizer, *_ = load_pretrained(
            settings.base,
            progress=progress,
            id2label=dict(enumerate(outputs)),
            label2id={label: index for index, label in enumerate(outputs)},
            problem_type="single_label_classification",
            ignore_mismatched_sizes=True,
            # On a CPU the fused kernel trains at half this speed.
            attn_implementation="eager" if choose_device().type == "cpu" else None,
        )
        for module in self.network.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = settings.dropout
        for part, weight in self.network.named_parameters():
            layer = re.search(r"\.layer\.(\d+)\.", part)
            depth = int(layer[1]) if layer else 0 if "embeddings" in part else math.inf
            weight.requires_grad = depth >= settings.frozen_layers
        self.epochs, self.seed = settings.epochs, settings.seed
        self.learning_rate = settings.learning_rate or 5 / self.network.config.hidden_size**2
        if not settings.by_sentence:  # longer texts are read in windows like those it learned on
            longest = max(map(len, tokenizer([example.text for example in train])["input_ids"]))
            window = max(longest, SENTENCE_TOKENS)
            tokenizer.model_max_length = min(tokenizer.model_max_length, window)
        start = Calibration(settings.text_scale, 0.5) if settings.by_sentence else Calibration()
        self.model = FineTunedBert(
            name, self.network.to(choose_device()), tokenizer, replace(card, calibration=start)
        )
        self.control_ids = [i for i in tokenizer.all_special_ids if i != tokenizer.unk_token_id]
        self.items, self.validation = items(self.model, train), items(self.model, validation)
        self.lessons = lessons
        self.phrases = (
            [self.model.encoder.phrase_row(text) for text in lessons.texts] if lessons else []
        )

    def batches(self, rng: np.random.Generator) -> Sequence[list[Item] | np.ndarray]:
        """Batches of texts, mixed with batches of positions among the teacher's phrases."""
        order = rng.permutation(len(self.phrases))
        batches: list[list[Item] | np.ndarray] = [
            *shuffled(self.items, self.settings.batch_size, rng),
            *(
                order[at]
                for at, _ in batches_by_length([self.phrases[i] for i in order], choose_device())
            ),
        ]
        return [batches[index] for index in rng.permutation(len(batches))]

    def loss(
        self, batch: list[Item] | np.ndarray, epochs_done: float, rng: np.random.Generator
    ) -> torch.Tensor:
        if isinstance(batch, np.ndarray):
            return self._imitation_loss(batch, rng)
        heads = self._heads([s.row for item in batch for s in item.encoding.segments], rng)
        loss = self.settings.text_weight * text_loss(batch, self.model.head.scores(heads[:, None]))
        if self.settings.rationale_weight:
            loss = loss + self.settings.rationale_weight * _rationale_loss(batch, heads)
        return loss

    def _imitation_loss(self, batch: np.ndarray, rng: np.random.Generator) -> torch.Tensor:
        assert self.lessons
        heads = self._heads([self.phrases[index] for index in batch], rng)
        answers = heads.new_tensor(self.lessons.logits[batch]).softmax(dim=1)
        loss = functional.cross_entropy(heads[:, : answers.shape[1]], answers)
        if self.lessons.evidence is not None:
            evidence = heads.new_tensor(self.lessons.evidence[batch]).sigmoid()
            loss = loss + functional.binary_cross_entropy_with_logits(heads[:, -1], evidence)
        return loss

    def _heads(self, rows: list[np.ndarray], rng: np.random.Generator) -> torch.Tensor:
        positions, outputs = [], []
        for indices, ids, real in padded(rows, max(self.network.config.pad_token_id, 0)):
            if self.model.encoder.tokenizer.mask_id is not None:
                # Each masked row has its own rate, as SHAP's coalitions come in all sizes.
                rates = rng.random(len(ids)) * (rng.random(len(ids)) < self.settings.masked_share)
                hidden = torch.from_numpy(rng.random(ids.shape) < rates[:, None]).to(
                    choose_device()
                )
                hidden &= ~torch.isin(ids, ids.new_tensor(self.control_ids))
                ids = ids.masked_fill(hidden, self.model.encoder.tokenizer.mask_id)
            with torch.autocast(choose_device().type, torch.bfloat16, enabled=HALF_PRECISION):
                outputs.append(self.model.backend.forward(ids, real).float())
            positions.append(indices)
        return in_order(positions, outputs)

    def merit(self, epochs_done: int) -> tuple[float, str]:
        return validation_merit(self.model, self.validation)


def _rationale_loss(batch: list[Item], heads: torch.Tensor) -> torch.Tensor:
    """A sentence with a rationale in it is evidence, and speaks for its text's label."""
    marked = [
        (any((item.example.rationale or ())[segment.first : segment.stop]), item.label)
        for item in batch
        for segment in item.encoding.segments
    ]
    evidence, labels = torch.tensor(marked, device=choose_device()).T
    found = functional.binary_cross_entropy_with_logits(heads[:, -1], evidence.float())
    sided = functional.cross_entropy(heads[:, :-1], labels, reduction="none")
    return found + (sided * evidence).sum() / evidence.sum().clamp_min(1)
