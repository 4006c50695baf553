"""Turns a segment's logits into the worth of its coalitions within the whole text.

Where the explained number is linear in the logits, the other segments cancel, and the segments'
Shapley values are the text's. Otherwise the number is averaged over which other segments are
wholly present, with Shapley's weights, and the segments' values are the text's Owen values.
"""

from typing import Literal

import numpy as np

from ...readout import Readout
from .exact import all_coalitions, shapley_weights

_MOST_ENUMERATED = 10
_GROUPS, _ORDERS = 8, 32  # each order is also walked backwards


class Contexts:
    def __init__(self, ends: np.ndarray, readout: Readout, seed: int) -> None:
        """``ends`` holds each segment's weighted logits when empty and when whole."""
        self.readout = readout
        self._empty, self._gains = ends[:, 0], ends[:, 1] - ends[:, 0]
        self._nothing = self._empty.sum(axis=0)
        count = len(ends)
        self.matter = count > 1 and not readout.is_linear(ends.shape[-1])
        self._before: np.ndarray | None = None
        if self.matter and count > _MOST_ENUMERATED:
            # All segments share the orders, so that their values add up exactly.
            rng = np.random.default_rng(seed)
            orders = rng.random((_GROUPS * _ORDERS, count)).argsort(axis=1)
            steps = self._gains[orders]
            self._before = np.empty_like(steps)
            self._before[np.arange(len(orders))[:, None], orders] = steps.cumsum(axis=1) - steps

    def kind(self, players: int) -> Literal["shapley", "owen"]:
        """What the segments' values are in the whole text, which has this many players."""
        return "owen" if self.matter and len(self._gains) < players else "shapley"

    def worth(self, index: int, logits: np.ndarray) -> np.ndarray:
        """The worth of a segment's weighted ``logits``, with a new last axis.

        Sampled contexts give several independent estimates along it; otherwise it has one.
        """
        if not self.matter:
            return self.readout(logits)[..., None]
        own = logits.reshape(-1, logits.shape[-1]) + self._nothing - self._empty[index]
        others = np.delete(self._gains, index, axis=0)
        if self._before is None:
            present = all_coalitions(len(others))
            rests = present @ others
            weights = shapley_weights(len(self._gains))[present.sum(axis=1), None]
        else:
            before = self._before[:, index]
            rests = np.vstack([before, others.sum(axis=0) - before])
            weights = np.tile(np.eye(_GROUPS), (2 * _ORDERS, 1)) / (2 * _ORDERS)
        chunks = np.array_split(own, len(own) // 4096 + 1)
        worth = np.vstack([self.readout.of_sums(chunk, rests) @ weights for chunk in chunks])
        return worth.reshape(*logits.shape[:-1], -1)
