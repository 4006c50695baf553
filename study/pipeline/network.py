"""The study's networks, and their training with the thesis's penalties."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...models.backends.devices import choose_device
from ...models.networks.rationale import ABSENT_ID, RationaleNetwork
from ...models.settings import KEPT_RANGE, RationaleSettings
from ...models.training.loop import HALF_PRECISION, Course, fit
from ...models.training.rationale_course import mask_costs
from ...progress import silent
from ..protocol import Search
from .corpus import Corpus

_SPREAD = 0.015  # of a new embedding
_LOGIT_SCALE = 4.0


@dataclass(frozen=True)
class Design:
    """One model to train."""

    settings: RationaleSettings
    window: int
    vectors: np.ndarray | None
    """Fixed embeddings, or None for trainable ones."""

    def twin(self) -> "Design":
        return replace(self, settings=self.settings.twin())

    def reseeded(self, seed: int) -> "Design":
        return replace(self, settings=replace(self.settings, seed=seed))


def design(
    body: str, search: Search, parameters: dict[str, Any], seed: int, glove: dict[int, np.ndarray]
) -> Design:
    chosen = dict(parameters)
    kind, size = chosen.pop("embedding").split("-")
    stage = max(search.epochs // 5, 1)
    settings = RationaleSettings(
        body=body,
        embedding_size=int(size),
        epochs=search.epochs,
        free_epochs=stage,
        ramp_epochs=stage,
        seed=seed,
        **chosen,
    )
    vectors = glove[int(size)] if kind == "glove" else None
    return Design(settings, search.window or settings.input_size, vectors)


def logit_factor(words: Any) -> Any:
    """A review's logits are the sum of its votes times this."""
    return _LOGIT_SCALE / words**0.5


class StudyNetwork(RationaleNetwork):
    """As in Lei et al., the encoder pools over every position of the masked text.

    If only kept positions voted, a dropped word would get no gradient and could never come back:
    under the plain penalty, generators then fall from keeping everything to keeping nothing.
    """

    def __init__(self, design: Design, corpus: Corpus) -> None:
        torch.manual_seed(design.settings.seed)
        super().__init__(design.settings, len(corpus.words), len(corpus.labels))
        with torch.no_grad():
            table = self.embedding.weight
            table *= _SPREAD
            if design.vectors is not None:
                table.copy_(torch.tensor(design.vectors)).requires_grad_(False)
            table[ABSENT_ID] = 0
        if design.settings.body == "transformer" and design.vectors is None:
            # As in Vaswani et al. (2017). Unscaled, the positions drown the words.
            gain = math.sqrt(design.settings.embedding_size)
            self.embedding.register_forward_hook(lambda _, __, embedded: gain * embedded)
        self.to(choose_device()).eval()

    def encode(self, embedded: Tensor, kept: Tensor, real: Tensor | None) -> Tensor:
        votes = self.votes(embedded, kept, real)
        return (votes if real is None else votes * real[..., None]).sum(dim=1)


@dataclass(frozen=True)
class Trained:
    network: StudyNetwork
    accuracy: float
    kept_share: float
    outcome: str


class _Hopeless(Exception):
    pass


class _Course(Course):
    def __init__(self, design: Design, corpus: Corpus, hopeless: float) -> None:
        super().__init__()
        self.settings = settings = design.settings
        self.epochs, self.seed = settings.epochs, settings.seed
        self.learning_rate = settings.learning_rate
        self.window, self.hopeless = design.window, hopeless
        self.network = StudyNetwork(design, corpus)
        self.splits = [
            (_tensor(split.ids[:, : settings.input_size]), _tensor(split.labels))
            for split in (corpus.train, corpus.validation)
        ]
        self.most_accurate = 0.0

    def batches(self, rng: np.random.Generator) -> Sequence[Tensor]:
        return _tensor(rng.permutation(len(self.splits[0][0]))).split(self.settings.batch_size)

    def _read(self, ids: Tensor, select: bool = True) -> tuple[Tensor, Tensor]:
        """The reviews' logits, and ``mask_costs`` as means over their words."""
        network, rows = self.network, ids.reshape(-1, self.window)
        real = rows != ABSENT_ID
        embedded = network.embedding(rows)
        if self.training:  # one draw serves every row: drawing for each takes a fifth of the time
            embedded = embedded * network.dropout(torch.ones_like(embedded[0]))
        with torch.autocast(choose_device().type, torch.bfloat16, self.training and HALF_PRECISION):
            kept, leanings = network.generate(embedded, real) if select else (real.float(),) * 2
            logits = network.encode(embedded, kept, real).unflatten(0, (len(ids), -1)).sum(dim=1)
        words = (ids != ABSENT_ID).sum(dim=1, keepdim=True)
        return logits * logit_factor(words), mask_costs(kept, leanings, real) / words.sum()

    def loss(self, batch: Tensor, epochs_done: float, rng: np.random.Generator) -> Tensor:
        settings, (ids, labels) = self.settings, self.splits[0]
        # The encoder learns alone at first: until it has, dropping every word costs nothing.
        ramp = min((epochs_done - settings.free_epochs) / settings.ramp_epochs, 1)
        logits, (kept, changes, saturation) = self._read(ids[batch], select=ramp > 0)
        penalty = max(ramp, 0) * (settings.selection * kept + settings.continuity * changes)
        return nn.functional.cross_entropy(logits, labels[batch]) + penalty + saturation

    @torch.inference_mode()
    def validate(self) -> tuple[float, float]:
        """Accuracy, and the share of words kept."""
        ids, labels = self.splits[1]
        logits, kept = [], 0.0
        for part in ids.split(16):
            scores, costs = self._read(part)
            logits.append(scores)
            kept += float(costs[0] * part.count_nonzero())
        right = int((torch.cat(logits).argmax(dim=1) == labels).sum())
        return right / len(labels), round(kept / int(ids.count_nonzero()), 4)

    def merit(self, epochs_done: int) -> tuple[float, str]:
        accuracy, kept = self.validate()
        settings = self.settings
        self.most_accurate = max(self.most_accurate, accuracy)
        if epochs_done == self.epochs // 2 and self.most_accurate < self.hopeless:
            raise _Hopeless
        ramped = epochs_done > settings.free_epochs + settings.ramp_epochs
        selective = not settings.selection or KEPT_RANGE[0] <= kept <= KEPT_RANGE[1]
        return accuracy if ramped and selective else -math.inf, ""


def train(design: Design, corpus: Corpus, hopeless: float = 0.0) -> Trained:
    """The most accurate epoch on validation whose mask is in range; failing that, the last."""
    course = _Course(design, corpus, hopeless)
    try:
        outcome = "eligible" if fit(course, None, silent) else "excluded"
    except _Hopeless:
        outcome = "pruned"
    return Trained(course.network, *course.validate(), outcome)


def _tensor(numbers: np.ndarray) -> Tensor:
    return torch.tensor(numbers, dtype=torch.int64, device=choose_device())
