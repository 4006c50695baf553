"""Fine-tunes a pretrained base on labels and, if the settings say so, rationales and a teacher."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...data import Example
from ...progress import Progress
from ..backends.devices import batches_by_length, choose_device
from ..bert import FineTunedBert
from ..card import Calibration, Card
from ..encoders.base import Encoding
from ..encoders.tokens import SENTENCE_TOKENS
from ..pretrained import load_pretrained
from ..settings import EVIDENCE, BertSettings
from .batching import grouped, in_batches, in_order, shuffled
from .extra_data import SpelledText
from .loop import Trainer, Validation, has_bfloat16
from .scores import correct_answers, label_indices, least_log_loss

_EXTRA_BATCH_SIZE = 8


class SoftLabels(NamedTuple):
    """Phrases with a teacher's logits for the labels and, if it has them, for being evidence."""

    texts: list[str]
    logits: np.ndarray
    evidence: np.ndarray | None
    """NaN for a phrase of which that is not known."""


class EncodedExample(NamedTuple):
    example: Example
    encoding: Encoding
    label: int


Batch = Sequence[EncodedExample] | np.ndarray
"""Training texts, or places among the teacher's phrases."""


class BertTrainer(Trainer):
    def __init__(
        self,
        name: str,
        card: Card,
        train: Sequence[Example],
        validation: Sequence[Example],
        progress: Progress,
        soft_labels: SoftLabels | None = None,
        extra_texts: Sequence[SpelledText] = (),
    ) -> None:
        """
        Args:
            name: The model's name.
            card: What to train. Its settings say how.
            train: The training split, which every epoch sees.
            validation: The texts on which the best epoch is chosen.
            progress: Told of the base's download.
            soft_labels: Phrases to imitate a teacher on, which every epoch sees.
            extra_texts: More texts like the training split's. Each is seen in one epoch only.
        """
        self.settings = settings = BertSettings(**card.settings)
        self.device = choose_device()
        self.network, tokenizer = _load_base(settings, card.labels, self.device, progress)
        self.epochs, self.seed = settings.epochs, settings.seed
        self.learning_rate = settings.learning_rate or 5 / self.network.config.hidden_size**2
        if not settings.by_sentence:  # longer texts are read in windows like those it learned on
            longest = max(map(len, tokenizer([example.text for example in train])["input_ids"]))
            separators = tokenizer.num_special_tokens_to_add(pair=True) if train[0].is_pair else 0
            window = max(longest + separators, SENTENCE_TOKENS)
            tokenizer.model_max_length = min(tokenizer.model_max_length, window)
        # BERT and its relatives read the first position, which padding after the text leaves
        # alone. Others, such as GPT-2, read the last, so their rows are never padded.
        reads_first = tokenizer.cls_token_id == tokenizer("a")["input_ids"][0]
        self.padding = tokenizer.pad_token_id if reads_first else None
        self.control_ids = [id for id in tokenizer.all_special_ids if id != tokenizer.unk_token_id]
        start = Calibration(settings.text_scale, 0.5) if settings.by_sentence else Calibration()
        self.model = FineTunedBert(name, self.network, tokenizer, replace(card, calibration=start))
        self.texts, self.validation = self._encoded(train), self._encoded(validation)
        self.extra_texts = shuffled(extra_texts, np.random.default_rng(self.seed))
        self.soft_labels = soft_labels
        phrases = soft_labels.texts if soft_labels else []
        self.phrases = [self.model.encoder.phrase_row(text) for text in phrases]

    def _encoded(self, examples: Sequence[Example]) -> list[EncodedExample]:
        labels = label_indices(self.model, examples).tolist()
        return [
            EncodedExample(example, self.model.encode(example), label)
            for example, label in zip(examples, labels, strict=True)
        ]

    def _extra_of(self, epoch: int) -> list[EncodedExample]:
        """They are encoded an epoch at a time, since a large dataset would fill the memory."""
        examples = [
            Example(
                "\n".join(text.sentences), id="", label=self.model.labels[text.label], presplit=True
            )
            for text in self.extra_texts[epoch :: self.epochs]
        ]
        return self._encoded(examples)

    def batches(self, epoch: int, rng: np.random.Generator) -> Sequence[Batch]:
        order = rng.permutation(len(self.phrases))
        of_phrases = batches_by_length([self.phrases[index] for index in order], self.device)
        batches: list[Batch] = [
            *in_batches(shuffled(self.texts, rng), self.settings.batch_size),
            *in_batches(self._extra_of(epoch), _EXTRA_BATCH_SIZE),
            *(order[places] for places, _ in of_phrases),
        ]
        return shuffled(batches, rng)

    def loss(self, batch: Batch, epochs_done: float, rng: np.random.Generator) -> Tensor:
        if isinstance(batch, np.ndarray):
            return self._imitation_loss(batch, rng)
        logits, outputs = self._text_logits([text.encoding for text in batch], rng)
        labels = torch.tensor([text.label for text in batch], device=self.device)
        loss = self.settings.text_weight * functional.cross_entropy(logits, labels)
        if not self.settings.rationale_weight or not any(text.example.rationale for text in batch):
            return loss
        if self.settings.by_sentence:
            return loss + self.settings.rationale_weight * sentence_rationale_loss(batch, outputs)
        return loss + self.settings.rationale_weight * self._word_rationale_loss(batch, rng)

    def _imitation_loss(self, batch: np.ndarray, rng: np.random.Generator) -> Tensor:
        assert self.soft_labels
        outputs = self._outputs([self.phrases[index] for index in batch], rng)
        answers = outputs.new_tensor(self.soft_labels.logits[batch]).softmax(dim=1)
        loss = functional.cross_entropy(outputs[:, : answers.shape[1]], answers)
        if self.soft_labels.evidence is None:
            return loss
        evidence = outputs.new_tensor(self.soft_labels.evidence[batch]).sigmoid()
        known = ~evidence.isnan()
        found = functional.binary_cross_entropy_with_logits(
            outputs[known, -1], evidence[known], reduction="sum"
        )
        return loss + found / len(batch)

    def _word_rationale_loss(
        self, batch: Sequence[EncodedExample], rng: np.random.Generator
    ) -> Tensor:
        """The rationale alone should give the label, and the rest of the text even odds.

        These are ERASER's sufficiency and comprehensiveness. Texts with no rationale are left out.
        """
        alone, without, labels = [], [], []
        for example, _, label in batch:
            if example.rationale:
                marked, query = np.array(example.rationale), np.ones(len(example.spans), dtype=bool)
                query[example.annotated_words] = False
                alone.append(self.model.encode(example, marked | query))
                without.append(self.model.encode(example, ~marked))
                labels.append(label)
        sufficient, remainder = self._text_logits(alone + without, rng)[0].chunk(2)
        even_odds = torch.full_like(remainder, 1 / remainder.shape[1])
        loss = functional.cross_entropy(sufficient, torch.tensor(labels, device=self.device))
        return loss + functional.cross_entropy(remainder, even_odds)

    def _text_logits(
        self, encodings: Sequence[Encoding], rng: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """The texts' logits, and their segments' raw outputs in order."""
        outputs = self._outputs([part.row for each in encodings for part in each.segments], rng)
        weights = torch.block_diag(*(outputs.new_tensor(each.weights) for each in encodings))
        return weights @ self.model.head.scores(outputs[:, None]), outputs

    def _outputs(self, rows: Sequence[np.ndarray], rng: np.random.Generator) -> Tensor:
        groups, outputs = list(grouped(rows, self.padding, self.device)), []
        for group in groups:
            self._mask_some_rows(group.ids if group.ids.ndim == 2 else group.ids[..., 0], rng)
            with torch.autocast(self.device.type, torch.bfloat16, has_bfloat16(self.device)):
                outputs.append(self.model.backend.forward(group.ids, group.real).float())
        return in_order(groups, outputs)

    def _mask_some_rows(self, ids: Tensor, rng: np.random.Generator) -> None:
        """Each masked row has its own rate, as SHAP's coalitions come in all sizes."""
        if (mask_id := self.model.encoder.tokenizer.mask_id) is not None:
            rates = rng.random(len(ids)) * (rng.random(len(ids)) < self.settings.masked_share)
            hidden = torch.from_numpy(rng.random(ids.shape) < rates[:, None]).to(self.device)
            ids.masked_fill_(hidden & ~torch.isin(ids, ids.new_tensor(self.control_ids)), mask_id)

    def validate(self, epochs_done: int) -> Validation:
        logits = self.model.text_scores([text.encoding for text in self.validation])
        labels = np.array([text.label for text in self.validation])
        accuracy, loss = correct_answers(logits, labels).mean(), least_log_loss(logits, labels)
        return Validation(-loss, summary=f"validation accuracy {accuracy:.3f}, log loss {loss:.3f}")


def _load_base(
    settings: BertSettings, labels: Sequence[str], device: torch.device, progress: Progress
) -> tuple[Any, Any]:
    """The base network with a new head, and its tokenizer."""
    outputs = [*labels, EVIDENCE] if settings.by_sentence else labels
    torch.manual_seed(settings.seed)
    network, tokenizer, *_ = load_pretrained(
        settings.base,
        progress=progress,
        id2label=dict(enumerate(outputs)),
        label2id={label: index for index, label in enumerate(outputs)},
        problem_type="single_label_classification",
        ignore_mismatched_sizes=True,
        # On a CPU the fused kernel trains at half this speed.
        attn_implementation="eager" if device.type == "cpu" else None,
    )
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = settings.dropout
    for name, weight in network.named_parameters():
        weight.requires_grad = _depth(name) >= settings.frozen_layers
    return network.to(device), tokenizer


def _depth(weight_name: str) -> float:
    """The number of a weight's layer. Embeddings count as the first, and the head as beyond all."""
    if layer := re.search(r"\.layer\.(\d+)\.", weight_name):
        return int(layer[1])
    return 0 if "embeddings" in weight_name else math.inf


def sentence_rationale_loss(batch: Sequence[EncodedExample], outputs: Tensor) -> Tensor:
    """A sentence with a rationale in it is evidence, and speaks for its text's label.

    A text without a rationale says nothing of its sentences, so they are left out.
    """
    segments = [(text, segment) for text in batch for segment in text.encoding.segments]
    places, marks = [], []
    for place, (text, segment) in enumerate(segments):
        if rationale := text.example.rationale:
            places.append(place)
            marks.append((any(rationale[segment.first : segment.stop]), text.label))
    evidence, labels = torch.tensor(marks, device=outputs.device).T
    outputs = outputs[places]
    found = functional.binary_cross_entropy_with_logits(outputs[:, -1], evidence.float())
    sided = functional.cross_entropy(outputs[:, :-1], labels, reduction="none")
    return found + (sided * evidence).sum() / evidence.sum().clamp_min(1)
