"""The one number of a model's output that an explanation explains."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Readout:
    target: int
    scale: str
    multi_label: bool

    def __call__(self, logits: np.ndarray) -> np.ndarray:
        if self.scale == "score":
            return logits[..., self.target]
        log_odds = -np.logaddexp.reduce(self.margins(logits), axis=-1)
        return log_odds if self.scale == "log-odds" else _sigmoid(log_odds)

    def margins(self, logits: np.ndarray) -> np.ndarray:
        """Each rival's logit less the target's. An independent label's one rival is zero."""
        own = logits[..., self.target, None]
        return -own if self.multi_label else np.delete(logits, self.target, axis=-1) - own

    def is_linear(self, labels: int) -> bool:
        """Whether the number for a sum of logits is the sum of the numbers."""
        if self.scale == "score":
            return True
        return self.scale == "log-odds" and (self.multi_label or labels == 2)

    def of_sums(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The number for every sum of a row of ``first`` and a row of ``second``."""
        if self.scale == "score":
            return np.add.outer(self(first), self(second))
        a, b = self.margins(first), self.margins(second)
        top_a, top_b = a.max(axis=1, keepdims=True), b.max(axis=1, keepdims=True)
        against = top_a + top_b.T
        if a.shape[1] > 1:  # exp(a + b) factors, so summing over rivals is a matrix product
            against += np.log(np.exp(a - top_a) @ np.exp(b - top_b).T + np.finfo(float).tiny)
        return -against if self.scale == "log-odds" else _sigmoid(-against)


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    from scipy.special import expit  # slow to import, and a page may only show a stored result

    return expit(log_odds)
