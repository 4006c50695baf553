"""The result of explaining one text."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data import Document, Example, Span
from ..errors import WordshapError
from .methods.estimate import Interaction
from .migration import from_version_1
from .stored_example import example_from_dict, example_to_dict

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go
    import shap

FORMAT_VERSION = 2
_ARRAYS = ("values", "errors", "probabilities", "scores", "sentence_errors")
_NESTED = ("coarse", "inner")
TRUSTED = 0.45
"""Values are fit to be read as a result up to this relative error."""
_INTERVAL = 1.96  # standard errors to each side of a 95% interval


@dataclass(frozen=True, eq=False)
class Explanation:
    """What each word adds to a model's output for the class ``target``.

    Where ``kind`` is "shapley" or "owen", ``base_value + sum(values) == output``.
    """

    text: str = field(repr=False)
    """The text as it was given. A pair's two texts stand in it one after the other."""
    pair_start: int | None = field(repr=False)
    """In a pair, the character of ``text`` at which the second part starts."""
    words: tuple[str, ...] = field(repr=False)
    """The words as typed, or the phrases, clauses or sentences if those are the ``unit``."""
    spans: tuple[Span, ...] = field(repr=False)
    """Where each of ``words`` starts and ends in ``text``."""
    sentences: tuple[Span, ...] = field(repr=False)
    """Each sentence, as a range of ``words``."""
    parts: tuple[int, ...] = field(repr=False)
    """For each word, 0 if it is in the first or only text, and 1 if it is in a pair's second."""
    values: np.ndarray = field(repr=False)
    """One for each of ``words``. Those of a part that was held fixed are zero."""
    errors: np.ndarray | None = field(repr=False)
    """Standard errors: zero where the values are exact, None for a method that has none."""
    exact: bool
    """True only if every coalition was evaluated, on a model that repeats its answers."""
    unread: tuple[bool, ...] = field(repr=False)
    """True for words past the model's input size. Their values are zero."""
    kept: tuple[bool, ...] | None = field(repr=False)
    """For a rationale network, whether its generator keeps each word, or any word of a unit."""
    kept_words: tuple[bool, ...] | None = field(repr=False)
    """The same mask with one flag for each word of the text, whatever the ``unit``."""
    example: Example | None = field(repr=False)
    """The dataset's example that was explained, with its id, label and rationale, if it was one."""
    base_value: float
    """The output with every word removed."""
    output: float
    """The target's probability, log-odds or score on the whole text, as ``scale`` says."""
    target: str
    predicted: str | None
    """The model's class. It is None at even odds, for a regression, and if no independent label
    holds. A model with the one label "toxic" predicts "toxic" or "not toxic"."""
    labels: tuple[str, ...]
    classes: tuple[str, ...] = field(repr=False)
    """All that the model can predict. A regression has none."""
    probabilities: np.ndarray | None
    """The model's probability of each of ``labels``. None for regressions and margins."""
    scores: np.ndarray | None = field(repr=False)
    """Its raw score for each of ``labels``. None for a function that gives probabilities."""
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
    sentence_errors: np.ndarray | None = field(default=None, repr=False)
    """The standard error of the sum of each sentence's values."""
    coarse: "Explanation | None" = field(default=None, repr=False)
    """The game of whole sentences, if it was played too because the words are many."""
    inner: "Explanation | None" = field(default=None, repr=False)
    """If the unit is the phrase, the explanation by word that the phrases add up."""

    def __post_init__(self) -> None:
        for name in _ARRAYS:
            if (array := getattr(self, name)) is not None:
                array.flags.writeable = False

    @property
    def outputs(self) -> np.ndarray:
        """What ``predict`` gives for the text: the probabilities if there are any, else scores."""
        outputs = self.scores if self.probabilities is None else self.probabilities
        assert outputs is not None
        return outputs

    @property
    def texts(self) -> tuple[str, ...]:
        """The one text, or a pair's two."""
        return Document(self.text, pair_start=self.pair_start).texts

    @property
    def document(self) -> Document:
        """The text with its single words, whatever the ``unit``."""
        if self.example is not None:
            return self.example
        if self.unit == "word":
            return Document(self.text, self.spans, self.sentences, pair_start=self.pair_start)
        return Document(self.text, pair_start=self.pair_start)

    @property
    def fixed(self) -> int | None:
        """The part of a pair that was always present, if one was."""
        return self.settings.get("fixed")

    @property
    def words_read(self) -> int:
        return self.unread.count(False)

    @property
    def relative_error(self) -> float | None:
        """The estimated distance from the exact values, as a share of the values' size.

        It is the length of ``errors`` over the length of ``values``, or None without errors.
        It is 1 if every value is zero but may not be.
        """
        if self.errors is None:
            return None
        error = float(np.linalg.norm(self.errors))
        return error / (float(np.linalg.norm(self.values)) or error or 1)

    @property
    def is_trusted(self) -> bool:
        """Whether the values are more than noise. Those of a method without errors count as so."""
        return (self.relative_error or 0) <= TRUSTED

    @property
    def sign_unknown(self) -> np.ndarray:
        """True for each of ``words`` whose 95% interval holds both signs."""
        if self.errors is None:
            return np.zeros(len(self.values), dtype=bool)
        return np.abs(self.values) < _INTERVAL * self.errors

    @cached_property
    def by_sentence(self) -> "Explanation":
        """The explanation with one value and one standard error for each sentence.

        It is ``coarse`` if there is one, whose values need not equal the sums of the words' values.
        Otherwise it holds those sums.
        """
        if self.unit == "sentence":
            return self
        return self.coarse or self.summed(self.sentences, "sentence", self.sentence_errors)

    @property
    def finest_trusted(self) -> "Explanation":
        """What to show first: itself, or its sentences if it is noise and they are less so."""
        if self.is_trusted or len(self.sentences) == 1:
            return self
        return min(self, self.by_sentence, key=lambda level: level.relative_error or 0)

    @cached_property
    def inner_ranges(self) -> tuple[Span, ...]:
        """For each phrase, its range of ``inner.words``. Without ``inner`` there are none."""
        if self.inner is None:
            return ()
        starts = [start for start, _ in self.inner.spans]
        firsts = np.searchsorted(starts, [start for start, _ in self.spans]).tolist()
        return tuple(pairwise([*firsts, len(starts)]))

    def summed(self, ranges: Sequence[Span], unit: str, errors: np.ndarray | None) -> "Explanation":
        """The explanation with one unit for each of the ranges, which cover its words."""
        firsts = [first for first, _ in ranges]
        spans = tuple((self.spans[first][0], self.spans[stop - 1][1]) for first, stop in ranges)
        starts = np.searchsorted(firsts, [first for first, _ in self.sentences]).tolist()
        return replace(
            self,
            unit=unit,
            words=tuple(self.text[start:end] for start, end in spans),
            spans=spans,
            sentences=tuple(pairwise([*starts, len(ranges)])),
            parts=tuple(self.parts[first] for first in firsts),
            values=np.add.reduceat(self.values, firsts),
            errors=errors,
            unread=tuple(self.unread[first] for first in firsts),
            kept=self.kept and tuple(any(self.kept[first:stop]) for first, stop in ranges),
            interactions=(),
        )

    def plot(self, view: str = "bars") -> "go.Figure":
        """A Plotly figure: "bars" in text order, "ranked" by size, or "force"."""
        from ..charts.views import plot

        return plot(self, view)

    def _repr_html_(self) -> str:
        """How a notebook shows it: plain HTML, which needs no script or extension."""
        from ..charts.text import card

        return card(self)

    def to_frame(self) -> "pd.DataFrame":
        """One row per word. A pair has the column ``part``, and a rationale network ``kept``.

        An example with a rationale has the column ``rationale``. A larger unit counts as kept or
        marked if any of its words is.
        """
        import pandas as pd

        start, end = zip(*self.spans, strict=True)
        errors = np.nan if self.errors is None else self.errors
        columns = {"word": self.words, "start": start, "end": end, "value": self.values}
        frame = pd.DataFrame({**columns, "error": errors, "unread": self.unread})
        if self.pair_start is not None:
            frame["part"] = self.parts
        if self.kept is not None:
            frame["kept"] = self.kept
        if self.example is not None and self.example.rationale:
            firsts = np.searchsorted([first for first, _ in self.example.spans], start)
            frame["rationale"] = np.logical_or.reduceat(self.example.rationale, firsts)
        return frame

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, ready for JSON, keyed by the attributes' names."""
        content = {each.name: _plain(getattr(self, each.name)) for each in fields(self)}
        return {"version": FORMAT_VERSION, **content, "relative_error": self.relative_error}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Explanation":
        """The Explanation that ``to_dict`` gave, in this version of wordshap or an earlier one."""
        if content["version"] == 1:
            content = from_version_1(content)
        elif content["version"] != FORMAT_VERSION:
            raise WordshapError("This explanation needs a newer wordshap.")
        restored = {each.name: _frozen(content[each.name]) for each in fields(cls)}
        restored |= {name: np.array(content[name]) for name in _ARRAYS if content[name] is not None}
        restored |= {name: cls.from_dict(content[name]) for name in _NESTED if content[name]}
        restored["settings"] = {name: _frozen(item) for name, item in content["settings"].items()}
        restored["interactions"] = tuple(Interaction(*pair) for pair in content["interactions"])
        if content["example"] is not None:
            example = {name: _frozen(item) for name, item in content["example"].items()}
            restored["example"] = example_from_dict(example, content["text"], content["pair_start"])
        return cls(**restored)

    def to_shap(self) -> "shap.Explanation":
        """For shap's own plots. Its text plot joins ``data``, so each word keeps its spacing.

        Its other plots label a bar "display data = name", which here reads "word 4 = thin".
        """
        import shap

        ends = [start for start, _ in self.spans[1:]] + [len(self.text)]
        pieces = [self.text[start:end] for (start, _), end in zip(self.spans, ends, strict=True)]
        places = [f"{self.unit} {number}" for number in range(1, len(self.words) + 1)]
        return shap.Explanation(
            self.values.copy(),
            base_values=self.base_value,
            data=np.array(pieces, dtype=object),
            display_data=np.array(places, dtype=object),
            feature_names=list(self.words),
            error_std=self.errors,
        )


def _plain(value: Any) -> Any:
    if isinstance(value, Explanation):
        return value.to_dict()
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Example):
        return _plain(example_to_dict(value))
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
