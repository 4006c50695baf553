"""What a search for a counterfactual gives."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...data import Document
from .edits import Edit

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Counterfactual:
    """A changed text on which the model decides otherwise. No edit in it is needless."""

    edits: tuple[Edit, ...]
    original: Document = field(repr=False)
    document: Document = field(repr=False)
    """The changed text as the model read it. One from ERASER keeps the dataset's own tokens."""
    predicted_before: str | None
    predicted: str | None
    """The class after the edits. It is None only where no independent label holds any more."""
    labels: tuple[str, ...] = field(repr=False)
    outputs_before: np.ndarray = field(repr=False)
    outputs: np.ndarray = field(repr=False)
    """What ``predict`` gives for the changed text, one number for each of ``labels``."""
    probabilities: np.ndarray | None
    """The same as ``outputs``, or None for a model that gives only scores."""
    smallest: bool
    """True if every smaller set of deletions was tried, so that none can flip the prediction."""
    evaluations: int
    model: str
    notes: tuple[str, ...]

    @property
    def text(self) -> str | tuple[str, ...]:
        """The changed text, or a pair's two texts."""
        return self.document.texts if self.document.is_pair else self.document.text

    def describe(self) -> str:
        """The edits in plain words, and how sure it is that fewer would not do."""
        if self.edits[0].replacement is None:
            verb, listed = "Deleting", [f"“{edit.word}”" for edit in self.edits]
        else:
            verb, listed = "Replacing", [f"“{old}” with “{new}”" for _, old, new in self.edits]
        count = "1 word" if len(listed) == 1 else f"{len(listed):,} words"
        flip = f"{verb} {count} flips the prediction: {', '.join(listed)}."
        if len(listed) == 1:
            return flip
        if self.smallest:
            return f"{flip} No smaller deletion does."
        return f"{flip} Each edit is needed, and {self.evaluations:,} tries found no fewer."

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON."""
        plain = ("predicted_before", "predicted", "smallest", "evaluations", "model")
        return {
            "version": FORMAT_VERSION,
            "text": list(self.text) if self.document.is_pair else self.text,
            "edits": [edit._asdict() for edit in self.edits],
            "labels": list(self.labels),
            "outputs_before": self.outputs_before.tolist(),
            "outputs": self.outputs.tolist(),
            "probabilities": None if self.probabilities is None else self.outputs.tolist(),
            **{name: getattr(self, name) for name in plain},
            "notes": list(self.notes),
        }
