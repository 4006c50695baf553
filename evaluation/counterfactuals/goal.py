"""What counts as a flip of the prediction."""

import numpy as np

from ...data import match_label
from ...errors import WordshapError
from ...models import Model
from .search import LEAST_MARGIN


class Goal:
    """One label's score must rise above its rivals', or fall below the best of them."""

    def __init__(self, model: Model, before: np.ndarray, target: str | None) -> None:
        head = model.head
        if not head.classes:
            raise WordshapError(f"{model.name} gives a number, so it has no prediction to flip.")
        named = head.predicted(before) if target is None else match_label(target, head.classes)
        if named is None:
            problem = f"has no class {target!r}" if target else "makes no prediction for this text"
            raise WordshapError(
                f"{model.name} {problem}. Give one of these as the target: "
                f"{', '.join(head.classes)}."
            )
        is_opposite = named not in head.labels  # such as "not toxic"
        self.label = 0 if is_opposite else head.labels.index(named)
        self.must_rise = (target is not None) != is_opposite
        self._independent = head.independent
        if self.margin(before) > LEAST_MARGIN:
            raise WordshapError(f"{model.name} already predicts {named} for this text.")

    def margin(self, scores: np.ndarray) -> float:
        """Positive once the goal is reached. A tie does not reach it."""
        rival = 0.0 if self._independent else np.delete(scores, self.label).max()
        lead = float(scores[self.label] - rival)
        return lead if self.must_rise else -lead
