"""The study's networks, and their training with the thesis's penalties."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from ...models.backends.devices import choose_device
from ...models.networks.rationale import ABSENT_ID, RationaleNetwork
from ...models.settings import RationaleSettings
from ...models.training.loop import Validation, fit
from ...models.training.rationale_trainer import EncodedText, RationaleTrainer
from ...progress import silent
from ..protocol import Search
from .corpus import Corpus, Split

SMOOTHING = 5
_EMBEDDING_SPREAD = 0.015
_THESIS_SETTINGS = RationaleSettings(
    smoothing=SMOOTHING,
    dropped_positions_vote=True,
    text_scale=4.0,
    selection_power=1,
    kept_target=0.0,
)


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
    """The model that a trial's ``parameters`` describe. ``glove`` holds the vectors by size."""
    chosen = dict(parameters)
    kind, size = chosen.pop("embedding").split("-")
    stage = max(search.epochs // 5, 1)
    settings = replace(
        _THESIS_SETTINGS,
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


class StudyNetwork(RationaleNetwork):
    """A rationale network whose embeddings start at random, or are GloVe's and stay fixed."""

    def __init__(self, design: Design, corpus: Corpus) -> None:
        torch.manual_seed(design.settings.seed)
        super().__init__(design.settings, len(corpus.words), len(corpus.labels))
        with torch.no_grad():
            table = self.embedding.weight
            table *= _EMBEDDING_SPREAD
            if design.vectors is not None:
                table.copy_(torch.tensor(design.vectors)).requires_grad_(False)
            table[ABSENT_ID] = 0
        if design.settings.body == "transformer" and design.vectors is None:
            # As in Vaswani et al. (2017). Unscaled, the positions drown the words.
            gain = math.sqrt(design.settings.embedding_size)
            self.embedding.register_forward_hook(lambda _, __, embedded: gain * embedded)
        self.to(choose_device()).eval()


@dataclass(frozen=True)
class Trained:
    network: RationaleNetwork
    accuracy: float
    kept_share: float
    outcome: str


class _Hopeless(Exception):
    pass


class _TrialTrainer(RationaleTrainer):
    """Chooses an epoch by accuracy, as the thesis does, and gives up on a hopeless trial."""

    def __init__(self, design: Design, corpus: Corpus, hopeless: float) -> None:
        train, validation = (_encoded(part, design) for part in (corpus.train, corpus.validation))
        super().__init__(StudyNetwork(design, corpus), train, [validation])
        self.hopeless, self.best_accuracy = hopeless, 0.0

    def validate(self, epochs_done: int) -> Validation:
        scores = self.evaluate(self.validation[0])
        self.best_accuracy = max(self.best_accuracy, scores.accuracy)
        if epochs_done == self.epochs // 2 and self.best_accuracy < self.hopeless:
            raise _Hopeless
        return Validation(scores.accuracy, self.is_eligible(epochs_done, scores.kept_share))


def _encoded(split: Split, design: Design) -> list[EncodedText]:
    windows = split.ids[:, : design.settings.input_size].reshape(len(split.ids), -1, design.window)
    return [
        EncodedText(list(rows), target)
        for rows, target in zip(windows, np.eye(2)[split.labels], strict=True)
    ]


def train(design: Design, corpus: Corpus, hopeless: float = 0.0) -> Trained:
    """The most accurate epoch on validation whose mask is in range; failing that, the last.

    Training stops half-way if the validation accuracy has not reached ``hopeless`` by then.
    """
    trainer = _TrialTrainer(design, corpus, hopeless)
    try:
        outcome = "eligible" if fit(trainer, None, silent) else "excluded"
    except _Hopeless:
        outcome = "pruned"
    scores = trainer.evaluate(trainer.validation[0])
    return Trained(trainer.network, scores.accuracy, round(scores.kept_share, 4), outcome)
