"""The result of explaining one text."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data import Span
from ..errors import WordshapError
from .methods.estimate import Interaction

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    import shap

FORMAT_VERSION = 1
_ARRAYS = ("values", "errors", "probabilities")


@dataclass(frozen=True, eq=False)
class Explanation:
    """What each word adds to a model's output for the class ``target``.

    Where ``kind`` is "shapley" or "owen", ``base_value + sum(values) == output``.
    """

    text: str = field(repr=False)
    words: tuple[str, ...] = field(repr=False)
    """The words as typed, or the clauses or sentences if those are the ``unit``."""
    spans: tuple[Span, ...] = field(repr=False)
    sentences: tuple[Span, ...] = field(repr=False)
    """Each sentence, as a range of ``words``."""
    values: np.ndarray = field(repr=False)
    errors: np.ndarray | None = field(repr=False)
    """Standard errors: zero where the values are exact, None for a method that has none."""
    unread: tuple[bool, ...] = field(repr=False)
    """True for words past the model's input size. Their values are zero."""
    base_value: float
    """The output with every word removed."""
    output: float
    target: str
    labels: tuple[str, ...]
    probabilities: np.ndarray
    """The model's probability of each of ``labels``."""
    model: str
    revision: str | None
    method: str
    kind: str | None
    removal: str
    scale: str
    unit: str
    seed: int
    evaluations: int
    interactions: tuple[Interaction, ...] = field(repr=False)
    notes: tuple[str, ...]
    settings: dict[str, Any] = field(repr=False)
    """The keywords with which ``explain`` gives this result again."""

    def __post_init__(self) -> None:
        for name in _ARRAYS:
            if (array := getattr(self, name)) is not None:
                array.flags.writeable = False

    @property
    def predicted(self) -> str:
        return self.labels[int(self.probabilities.argmax())]

    @property
    def words_read(self) -> int:
        return self.unread.count(False)

    @property
    def relative_error(self) -> float | None:
        """The estimated distance from the exact values, as a share of their size."""
        if self.errors is None:
            return None
        return float(np.linalg.norm(self.errors) / max(float(np.linalg.norm(self.values)), 1e-12))

    def plot(self, view: str = "bars") -> "go.Figure":
        """A Plotly figure: "bars" in text order, "ranked" by size, or "force"."""
        from ..charts.views import plot

        return plot(self, view)

    def _repr_html_(self) -> str:
        """How a notebook shows it: plain HTML, which needs no script or extension."""
        from ..charts.text import card

        return card(self)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        start, end = zip(*self.spans, strict=True)
        errors = np.nan if self.errors is None else self.errors
        columns = {"word": self.words, "start": start, "end": end, "value": self.values}
        return pd.DataFrame({**columns, "error": errors, "unread": self.unread})

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON, keyed by the attributes' names."""
        content = {each.name: _plain(getattr(self, each.name)) for each in fields(self)}
        return {"version": FORMAT_VERSION, **content}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Explanation":
        if content["version"] != FORMAT_VERSION:
            raise WordshapError("This explanation needs a newer wordshap.")
        # Files from wordshap 0.1 have no settings, apart from these attributes.
        chosen = ("method", "removal", "scale", "target", "seed", "unit")
        content = {"settings": {name: content[name] for name in chosen}} | content
        restored = {each.name: _frozen(content[each.name]) for each in fields(cls)}
        restored |= {name: np.array(content[name]) for name in _ARRAYS if content[name] is not None}
        restored["interactions"] = tuple(Interaction(*pair) for pair in content["interactions"])
        return cls(**restored)

    def to_shap(self) -> "shap.Explanation":
        """For shap's own plots. Its text plot joins ``data``, so each word keeps its spacing."""
        import shap

        ends = [start for start, _ in self.spans[1:]] + [len(self.text)]
        pieces = [self.text[start:end] for (start, _), end in zip(self.spans, ends, strict=True)]
        return shap.Explanation(
            self.values.copy(),
            base_values=self.base_value,
            data=np.array(pieces, dtype=object),
            feature_names=list(self.words),
            error_std=self.errors,
        )


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
