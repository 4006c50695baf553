"""A CNN's answers on one review from lookup tables, and converged Shapley values from those.

With one layer, a position's output depends only on which of five words are present. So 32 passes
of the network hold its answer to every coalition.
"""

import numpy as np
import torch
from scipy.special import expit

from ...models.backends.devices import choose_device
from ...models.networks.bodies import KERNEL
from ...models.networks.rationale import RationaleNetwork
from .network import SMOOTHING

_SPAN = 2 * (KERNEL - 1) + SMOOTHING  # the words that bear on one vote
_ROUND, _MOST_DRAWS, _TOLERANCE = 64, 4096, 0.05


class CnnTables:
    @torch.inference_mode()
    def __init__(self, network: RationaleNetwork, ids: np.ndarray) -> None:
        positions = np.arange(len(ids))
        # Each pattern of five, repeated along the text, shows each position every window once.
        patterns = (np.arange(2**KERNEL)[:, None] >> positions % KERNEL) & 1
        self._starts = positions * 2**KERNEL
        embedded = network.embedding(torch.tensor(patterns * ids, device=choose_device()))
        votes = network.votes(embedded, torch.ones_like(embedded[..., 0]), None)
        self._word_logits, self._margins = np.empty((2, len(ids) * 2**KERNEL), dtype=np.float32)
        cells = self._cells(patterns.astype(bool))
        self._word_logits[cells] = network.word_logits(embedded, None).cpu().numpy()
        self._margins[cells] = (votes[..., 1] - votes[..., 0]).cpu().numpy()

    def _cells(self, present: np.ndarray) -> np.ndarray:
        codes = np.zeros(present.shape, dtype=np.uint8)
        for neighbour in _neighbours(present.view(np.uint8), KERNEL):
            codes += codes
            codes += neighbour
        return codes + self._starts

    def mask(self, present: np.ndarray) -> np.ndarray:
        """What the generator keeps, for each row of ``present``."""
        return _window_sums(self._word_logits.take(self._cells(present)), SMOOTHING) > 0

    def margins(self, seen: np.ndarray) -> np.ndarray:
        """Each position's vote for the second class, when the encoder sees these words."""
        return self._margins.take(self._cells(seen))


def _neighbours(rows: np.ndarray, width: int) -> list[np.ndarray]:
    length, reach = rows.shape[-1], width // 2
    padded = np.zeros((*rows.shape[:-1], length + 2 * reach), dtype=rows.dtype)
    padded[..., reach : reach + length] = rows
    return [padded[..., shift : shift + length] for shift in range(width)]


def _window_sums(rows: np.ndarray, width: int) -> np.ndarray:
    total = np.zeros_like(rows)
    for neighbour in _neighbours(rows, width):
        total += neighbour
    return total


def converged_shapley(
    tables: CnnTables, words: int, factor: float, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Shapley values for the second class's probability, and their relative standard error.

    Owen's (1972) sampling: a word's mean effect on coalitions drawn at densities from 0 to 1.
    Words a span apart share no vote, so one pass flips many of them.
    """
    positions = np.arange(words)
    lane = positions % _SPAN
    flips = np.vstack([lane == np.arange(_SPAN)[:, None], np.zeros(words, dtype=bool)])
    rounds: list[np.ndarray] = []
    error = np.inf
    while error > _TOLERANCE and len(rounds) * _ROUND < _MOST_DRAWS:
        densities = (np.arange(_ROUND) + rng.random(_ROUND)) / _ROUND
        present = rng.random((_ROUND, words)) < densities[:, None]
        flipped = present ^ flips[:, None]
        votes = factor * tables.margins(flipped & tables.mask(flipped))
        total = votes[-1].sum(axis=1, keepdims=True, dtype=float)
        changes = _window_sums(votes[:-1] - votes[-1], _SPAN)[lane, :, positions].T
        effects = expit(total + changes) - expit(total)
        rounds.append(np.where(present, -effects, effects).mean(axis=0))
        values = np.mean(rounds, axis=0)
        if len(rounds) >= 8:
            variance = np.var(rounds, axis=0, ddof=1).sum() / len(rounds)
            error = float(np.sqrt(variance) / max(float(np.linalg.norm(values)), 1e-12))
    return values, error
