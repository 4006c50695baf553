"""The texts of the benchmarks, none used for tuning, and their reference values."""

import hashlib
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..data import Document, Example, as_document, load_dataset
from ..explainers.game import Game
from ..explainers.methods.auto import exact
from ..explainers.methods.auto.owen import Contexts
from ..explainers.readout import Readout
from ..explainers.segment_games import SegmentGame
from ..models import Model, load_model
from ..models.backends.devices import choose_device
from ..models.huggingface import HuggingFaceClassifier
from ..models.pretrained import load_pretrained
from ..options import Options
from ..paths import cache_dir
from ..storage import replacing

TEXTS = Path(__file__).with_name("texts")


def sentences(count: int) -> list[Document]:
    """Evenly spread from 10 words to 40."""
    lines = (TEXTS / "sentences.txt").read_text(encoding="utf-8").splitlines()
    return [
        as_document(lines[i]) for i in np.linspace(0, len(lines) - 1, count).round().astype(int)
    ]


@cache
def reviews(source: str, count: int) -> list[Example]:
    """Test reviews at evenly spread quantiles of length."""
    ranked = sorted(load_dataset(source, "test"), key=lambda review: len(review.spans))
    return [ranked[len(ranked) * (index + 1) // (count + 1)] for index in range(count)]


@cache
def stock_model(name: str) -> Model:
    model = copy(load_model(name))
    if isinstance(model, HuggingFaceClassifier):
        model.backend = copy(model.backend)
        model.backend.network = load_pretrained(name).network.to(choose_device())  # type: ignore[attr-defined]
    return model


@dataclass
class Case:
    """One game: a model, a text, masking, and the predicted class on a scale."""

    model_name: str
    document: Document
    scale: str
    stock: bool = False
    """Whether peers get transformers' own forward pass in place of our faster one."""

    @cached_property
    def model(self) -> Model:
        return load_model(self.model_name)

    @cached_property
    def game(self) -> Game:
        return Game(self.document, self.model, Options(scale=self.scale))

    @cached_property
    def readout(self) -> Readout:
        return Readout(int(self.model.predict([self.document]).argmax()), self.scale, False)

    def logits(self, part: SegmentGame, coalitions: np.ndarray) -> np.ndarray:
        """Tokenised once and batched, like ours, but with no memory of earlier calls."""
        model = stock_model(self.model_name) if self.stock else self.model
        return part.weight * model.score(part.inputs(coalitions > 0).rows)

    def black_box(self, coalitions: np.ndarray) -> np.ndarray:
        parts = self.game.segments
        return self.readout(np.sum([self.logits(p, coalitions[:, p.players]) for p in parts], 0))

    def segment_box(self, part: SegmentGame) -> Callable[[np.ndarray], np.ndarray]:
        return lambda coalitions: self.readout(self.logits(part, coalitions))

    @cached_property
    def _halves(self) -> np.ndarray:
        """Two independent estimates that share no code with our estimator's sampling or fit."""
        name = hashlib.sha256(ascii((self.model.revision, self.document, self.scale)).encode())
        path = cache_dir() / "references" / f"{name.hexdigest()[:24]}.npy"
        if not path.exists():
            contexts = Contexts(self.game.ends(), self.readout, seed=1)
            pairs = 4_096 if len(self.game.segments) == 1 else 2_048
            parts = [
                _reference(
                    lambda c, i=i, p=p: contexts.worth(i, self.logits(p, c)).mean(-1), p.size, pairs
                )
                for i, p in enumerate(self.game.segments)
            ]
            with replacing(path) as draft, draft.open("wb") as file:
                np.save(file, np.hstack(parts))
        return np.load(path)

    @property
    def truth(self) -> np.ndarray:
        return self._halves.mean(axis=0)

    @property
    def truth_error(self) -> float:
        """The reference's own relative error: half the distance between its halves."""
        return self._distance(self._halves[0])

    def error(self, values: np.ndarray) -> float:
        """Relative L2 error. The reference's own is independent, so it is taken out in squares."""
        return float(max(self._distance(values) ** 2 - self.truth_error**2, 0) ** 0.5)

    def _distance(self, values: np.ndarray) -> float:
        return float(np.linalg.norm(values - self.truth) / (np.linalg.norm(self.truth) or 1))


def _reference(worth: Callable[..., np.ndarray], players: int, pairs: int) -> np.ndarray:
    """Enumeration where that is no dearer; else paired, weighted least squares, twice."""
    if 2**players <= 4 * pairs:
        coalitions = exact.all_coalitions(players)
        return np.tile(exact.shapley(coalitions, worth(coalitions)), (2, 1))
    rng = np.random.default_rng(2024)
    share = np.diff(worth(np.repeat([[False], [True]], players, axis=1)))[0] / players
    halves = []
    for _ in range(2):
        sizes = rng.integers(1, players, pairs)
        members = rng.random((pairs, players)).argsort(axis=1) < sizes[:, None]
        centred = members - sizes[:, None] / players
        rest = (worth(members) - worth(~members)) / 2 - share * (sizes - players / 2)
        root = (sizes * (players - sizes)) ** -0.5  # Shapley's kernel over the chance of a size
        halves.append(share + np.linalg.lstsq(centred * root[:, None], rest * root, 1e-9)[0])
    return np.array(halves)
