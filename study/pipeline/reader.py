"""A study network reading one review, as a Model that also watches its generator's mask."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from ...data import Document
from ...errors import WordshapError
from ...models import Encoding, Model, Row, Segment
from ...models.backends.base import Backend
from ...models.backends.devices import batch_tokens, batches_by_length, choose_device
from ...models.encoders.base import Encoder
from ...models.heads import LogitHead
from ...models.networks.bodies import Cnn
from ...models.networks.rationale import RationaleNetwork
from .network import Design
from .tables import CnnTables


class _PositionEncoder(Encoder):
    """A row holds each word's position, counted from one, or zero where the word is absent."""

    can_mask = adds_segments = True

    def __init__(self, rows: Sequence[np.ndarray], factor: float) -> None:
        self.rows, self.factor = rows, factor

    def encode(self, document: Document) -> Encoding:
        segments = [
            Segment(row - 1, document.words[row[0] - 1 : row[-1]], row) for row in self.rows
        ]
        return Encoding(segments, np.full(len(segments), self.factor), segments[-1].stop)

    def masked(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        return list(segment.row * present)

    def replaced(self, segment: Segment, words: Sequence[str]) -> Row:
        raise WordshapError("The study's networks only mask words.")


class _RowBackend(Backend):
    def __init__(self, logits: Callable[[Sequence[Row]], np.ndarray]) -> None:
        self.logits = logits

    def run(self, inputs: Sequence[Row]) -> np.ndarray:
        return self.logits(inputs)


class Reader(Model):
    def __init__(
        self, network: RationaleNetwork, design: Design, labels: tuple[str, ...], ids: np.ndarray
    ) -> None:
        self.network, self.window = network, design.window
        self.ids = ids[: design.settings.input_size].astype(np.int64)
        self.factor = design.settings.text_scale / len(self.ids) ** 0.5
        local = isinstance(network.encoder, Cnn) and len(network.encoder.layers) == 1
        whole = len(self.ids) <= self.window
        self.tables = CnnTables(network, self.ids) if local and whole else None
        self.frozen = False
        """Whether the generator's mask stays as it is on the whole review."""
        self._ids = torch.tensor(np.append(0, self.ids), device=choose_device())
        self._rows = np.split(
            np.arange(1, len(self.ids) + 1), range(self.window, len(self.ids), self.window)
        )
        with torch.inference_mode():
            masks = [
                self._mask(torch.tensor(row[None], device=choose_device()))[0] for row in self._rows
            ]
        self._whole = np.concatenate([[False], *masks])
        self._present, self._flipped = np.zeros((2, 2), dtype=np.int64)
        encoder = _PositionEncoder(self._rows, self.factor)
        super().__init__("study", encoder, _RowBackend(self._logits), LogitHead(labels))

    @property
    def kept(self) -> np.ndarray:
        return self._whole[1:]

    def drift(self) -> dict[str, float]:
        """Of the words present in the inputs so far, the share whose place in the mask changed.

        ``kept_lost`` counts only the words that the generator keeps of the whole review.
        """
        with np.errstate(invalid="ignore"):
            return {
                "drift": self._flipped.sum() / self._present.sum(),
                "kept_lost": self._flipped[1] / self._present[1],
            }

    def _mask(self, rows: torch.Tensor) -> np.ndarray:
        if self.tables:
            return self.tables.mask(rows.cpu().numpy() > 0)
        kept = self.network.generate(self.network.embedding(self._ids[rows]), None)[0]
        return kept.cpu().numpy() > 0

    @torch.inference_mode()
    def _logits(self, rows: Sequence[Row]) -> np.ndarray:
        scores = np.zeros((len(rows), 2))
        for indices, batch in batches_by_length(
            rows, choose_device(), 4 * batch_tokens(choose_device())
        ):
            positions = batch.cpu().numpy()
            present, before = positions > 0, self._whole[positions]
            kept = before if self.frozen else self._mask(batch) & present
            self._present += np.count_nonzero(present & ~before), np.count_nonzero(before)
            self._flipped += np.count_nonzero(kept & ~before), np.count_nonzero(before & ~kept)
            if self.tables:
                scores[indices, 1] = self.tables.margins(kept).sum(axis=1, dtype=float)
            else:
                seen = torch.tensor(kept, device=choose_device())
                embedded = self.network.embedding(self._ids[batch])
                scores[indices] = self.network.encode(embedded, seen, None).cpu().numpy()
        return scores
