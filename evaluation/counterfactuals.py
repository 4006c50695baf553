"""The smallest change to a text that flips a model's prediction."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import xxhash

from ..data import Document, Example, Text, as_document, match_label
from ..data.document import paired
from ..errors import WordshapError
from ..explainers import Explanation, explain
from ..models import DEFAULT_MODEL, Encoding, Model, Segment, load_model
from ..options import EDITS, Options
from ..progress import Progress, silent
from .counterfactual_search import LEAST_MARGIN, Edits, Search
from .scoring import word_scores

FORMAT_VERSION = 1
# Without a budget, a search takes about this much work, within these numbers of evaluations.
_MULTIPLICATIONS, _LEAST_BUDGET, _MOST_BUDGET = 6e11, 200, 2_000
_GUIDE_SHARE, _MOST_GUIDE_BUDGET = 0.125, 256
_SUGGESTIONS = 10
_TEXTS_AT_ONCE = 128


class Edit(NamedTuple):
    place: int
    """The word's position in the original text, counted from 0."""
    word: str
    replacement: str | None
    """None if the word is deleted."""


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


def counterfactual(
    text: Text,
    model: Any = DEFAULT_MODEL,
    target: str | None = None,
    *,
    edit: str = "delete",
    fixed: int | None = None,
    budget: int | None = None,
    seed: int = Options.seed,
    cache: bool = True,
    progress: Progress = silent,
) -> Counterfactual | None:
    """Find the fewest words to delete or replace so that the model predicts another class.

    The search is guided by Shapley values and interactions. Its answer is confirmed by ``predict``,
    and undoing any one edit loses the flip, as in Martens and Provost (2014).

    Args:
        text: A string, a tuple of two strings for a pair, or an Example from a dataset.
        model: A loaded model, or anything that ``load_model`` takes.
        target: The class to reach, in any letter case. By default any other class will do.
        edit: "delete", or "replace" to use a masked language model's suggestions (English only).
        fixed: The part of a pair to leave as it is: 0 or 1. By default that is an ERASER query.
        budget: The most changed texts to try. By default 200 to 2,000, by the model's size. The
            check that no edit is needless is always finished, even if that takes more.
        seed: Fixes the random draws of the explanation that guides the search.
        cache: Whether that explanation uses the cache on disk.
        progress: Called with the share done and a description, as the work goes on.

    Returns:
        The smallest change that was found, or None if none was found within the budget.
    """
    if edit not in EDITS:
        raise WordshapError(f"Unknown edit {edit!r}: choose from {', '.join(EDITS)}.")
    Options(budget=budget, seed=seed, fixed=fixed)  # it checks them
    document, model = as_document(text), load_model(model, progress)
    if fixed is None and isinstance(document, Example) and document.annotated_words.start:
        fixed = 0
    (before,) = model.predict_scores([document])
    goal = _Goal(model, before, target)
    budget = budget or default_budget(model, document)
    guide = explain(
        document,
        model,
        target=model.labels[goal.label],
        scale="log-odds" if model.head.has_probabilities else None,
        budget=int(np.clip(budget * _GUIDE_SHARE, 2, _MOST_GUIDE_BUDGET)),
        seed=seed,
        interactions=True,
        fixed=fixed,
        cache=cache,
        progress=lambda share, doing: progress(share * _GUIDE_SHARE, doing),
    )
    candidates = _candidates(document, guide, goal, edit, budget)
    if not candidates:
        return None
    trials = _Trials(model, document, candidates, goal, budget, progress)
    sentence_starts = [first for first, _ in document.sentences]
    places = [each.place for each in candidates]
    search = Search(
        trials.margins,
        places,
        np.searchsorted(sentence_starts, places, side="right").tolist(),
        _interacting(guide, places) if edit == "delete" else [],
        budget - guide.evaluations,
    )
    if (found := search.run()) is None:
        return None
    edits = tuple(sorted(candidates[number] for number in found))
    changed = edited(document, edits)
    (after,) = model.predict_scores([changed])
    if goal.margin(after) <= LEAST_MARGIN / 2:
        raise WordshapError(
            f"{model.name} gave two different answers for one text, so no flip can be confirmed."
        )
    notes = model.notes(document)
    if changed.presplit and goal.margin(model.predict_scores([_typed(changed)])[0]) <= 0:
        notes.append(
            "The flip holds with the dataset's own words and sentences. As a plain string the"
            " changed text is split in another way, and does not flip."
        )
    return Counterfactual(
        edits=edits,
        original=document,
        document=changed,
        predicted_before=model.head.predicted(before),
        predicted=model.head.predicted(after),
        labels=model.labels,
        outputs_before=model.head.outputs(before),
        outputs=model.head.outputs(after),
        probabilities=model.head.outputs(after) if model.head.has_probabilities else None,
        smallest=len(edits) == 1 or (edit == "delete" and search.is_settled),
        evaluations=guide.evaluations + len(search.margins),
        model=model.name,
        notes=tuple(notes),
    )


def default_budget(model: Model, document: Document) -> int:
    affordable = _MULTIPLICATIONS / (max(model.cost, 1) * len(document.spans))
    return int(np.clip(affordable, _LEAST_BUDGET, _MOST_BUDGET))


def edited(document: Document, edits: Sequence[Edit]) -> Document:
    """The document after some deletions, or after some replacements."""
    if all(edit.replacement is None for edit in edits):
        return document.keeping(_present(document, edits))
    words = list(document.words)
    for edit in edits:
        words[edit.place] = str(edit.replacement)
    parts = []
    for part in document.part_documents:
        parts.append(_with_words(part, words[: len(part.spans)]))
        words = words[len(part.spans) :]
    return paired(*parts) if document.is_pair else parts[0]


def _typed(document: Document) -> Document:
    return Document(document.text, pair_start=document.pair_start)


def _present(document: Document, deletions: Sequence[Edit]) -> np.ndarray:
    present = np.ones(len(document.spans), dtype=bool)
    present[[edit.place for edit in deletions]] = False
    return present


def _with_words(part: Document, words: Sequence[str]) -> Document:
    text, spans, at = "", [], 0
    for word, (start, end) in zip(words, part.spans, strict=True):
        text += part.text[at:start] + word
        spans.append((len(text) - len(word), len(text)))
        at = end
    text += part.text[at:]
    if part.presplit:
        return Document(text, tuple(spans), part.sentences, presplit=True)
    return Document(text)


class _Goal:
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


def _candidates(
    document: Document, guide: Explanation, goal: _Goal, edit: str, budget: int
) -> list[Edit]:
    """The possible edits, with the words that speak most against the goal first."""
    values = word_scores(guide, document)
    read = np.argsort(values if goal.must_rise else -values, kind="stable").tolist()
    unread = range(len(values), len(document.spans))
    words, parts = document.words, document.parts
    if edit == "delete":
        return [Edit(at, words[at], None) for at in [*read, *unread] if parts[at] != guide.fixed]

    from ..models.infill import load_filler  # PyTorch is slow to import

    places = [at for at in read if parts[at] != guide.fixed and words[at][0].isalnum()]
    # Trying each suggestion once should take about a third of the budget.
    places = places[: max(budget // (3 * _SUGGESTIONS), _SUGGESTIONS)]
    return [
        Edit(at, words[at], suggestion.capitalize() if words[at].istitle() else suggestion)
        for at in places
        for suggestion in load_filler().suggestions(words, at, _SUGGESTIONS)
        if suggestion != words[at].lower()
    ]


def _interacting(guide: Explanation, places: Sequence[int]) -> list[Edits]:
    return [
        frozenset([places.index(first), places.index(second)])
        for first, second, _ in guide.interactions
    ]


class _Trials:
    """Scores changed texts as ``predict`` does, but each sentence or window only once."""

    def __init__(
        self,
        model: Model,
        document: Document,
        candidates: Sequence[Edit],
        goal: _Goal,
        budget: int,
        progress: Progress,
    ) -> None:
        self._model, self._document, self._candidates = model, document, candidates
        self._goal, self._budget, self._progress = goal, budget, progress
        self._parts = np.array(document.parts)
        self._known: dict[bytes, np.ndarray] = {}
        self._done = _GUIDE_SHARE * budget

    def margins(self, sets: list[Edits]) -> np.ndarray:
        at_once = int(np.clip(self._model.step_words // len(self._parts), 1, _TEXTS_AT_ONCE))
        margins = []
        for start in range(0, len(sets), at_once):
            self._progress(min(self._done / self._budget, 1), "Trying changes")
            encodings = [self._encode(edits) for edits in sets[start : start + at_once]]
            self._score_new_segments(filter(None, encodings))
            margins += [self._margin(each) for each in encodings]
            self._done += len(encodings)
        return np.array(margins)

    def _encode(self, numbers: Edits) -> Encoding | None:
        """None if a text would be left without words, which is no answer."""
        edits = [self._candidates[number] for number in numbers]
        if any(edit.replacement for edit in edits):
            return self._model.encode(edited(self._document, edits))
        present = _present(self._document, edits)
        if len(np.unique(self._parts[present])) < len(self._document.texts):
            return None
        return self._model.encode(self._document, present)

    def _margin(self, encoding: Encoding | None) -> float:
        if encoding is None:
            return -np.inf
        scores = np.array([self._known[_name(segment)] for segment in encoding.segments])
        return self._goal.margin(encoding.weights @ scores)

    def _score_new_segments(self, encodings: Iterable[Encoding]) -> None:
        rows = {_name(each): each.row for encoding in encodings for each in encoding.segments}
        new = {name: row for name, row in rows.items() if name not in self._known}
        self._known.update(zip(new, self._model.score(list(new.values())), strict=True))


def _name(segment: Segment) -> bytes:
    row = segment.row
    return xxhash.xxh3_128_digest(row.tobytes() if hasattr(row, "tobytes") else ascii(row).encode())
