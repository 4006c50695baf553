"""Takes the measurements of one text."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...data import Example
from ...errors import WordshapError
from ...explainers import Explanation, Game, explain
from ...explainers.assembly import DELETED_NOTE
from ...models import Model
from ...options import MAX_BUDGET
from ...progress import Progress
from ..faithfulness import erase
from ..plausibility import KEPT_SHARE, average_precision, f1, top
from ..scoring import ranking, scored_explanation, scored_words
from .entrants import Entrant, digest
from .measures import CURVE_SHARES

Figures = dict[str, Any]
_LEAST_EQUAL_BUDGET = 128
_OVERRUN = 1.05  # some methods ask for the empty and the whole text beyond their budget


class Task(NamedTuple):
    """One thing to measure on one text."""

    method: str
    identity: str | None
    """It changes when the method does. Without one, no stored result is used."""
    can_be_cached: bool
    run: str
    """It is "default", "equal" or "checks"."""
    measure: Callable[[Progress], Figures]


class Trial:
    """One text. Every entrant is scored on the same words, toward the same class."""

    def __init__(self, example: Example, model: Model, options: dict[str, Any]) -> None:
        self.example, self.model = example, model
        by_word = options | {"unit": "word", "budget": None}
        self._blank = scored_explanation(example, model, method=_zeros, cache=False, **by_word)
        self._options: dict[str, Any] = dict(options)
        self._options |= {"target": self._blank.target, "fixed": self._blank.fixed}
        self._words = scored_words(self._blank, example)
        self._rationale = np.array(example.rationale or (), dtype=bool)[self._words]
        self._rankings: dict[str, np.ndarray] = {}
        self.fingerprint = digest(
            example.id, example.texts, example.spans, example.rationale, self._blank.target
        )
        self.model_answers = [self._blank.base_value, self._blank.output]
        """They tell this model from another when a stored run goes on."""

    @property
    def notes(self) -> list[str]:
        notes = [note for note in self._blank.notes if note != DELETED_NOTE]
        if self._blank.predicted is None and self._blank.classes:
            notes.append("The model makes no prediction, so faithfulness is not scored.")
        return notes

    @property
    def has_rationale(self) -> bool:
        """Whether it marks some of the scored words, and not all."""
        return bool(self._rationale.any() and not self._rationale.all())

    @property
    def least_common_budget(self) -> int:
        """Every one of our methods can run on this. KernelSHAP needs the most."""
        words = self._words.stop - self._words.start
        return min(max(2 * words + 2, _LEAST_EQUAL_BUDGET), MAX_BUDGET)

    def at_default_cost(self, entrant: Entrant, progress: Progress) -> Figures:
        scores, cost = self._timed(entrant, progress)
        self._rankings[entrant.name] = scores
        return self._figures(scores) | cost

    def at_equal_cost(self, entrant: Entrant, budget: int, progress: Progress) -> Figures:
        scores, cost = self._timed(entrant, progress, budget=max(budget // entrant.step_cost, 2))
        if cost["evaluations"] > _OVERRUN * budget + 2:
            raise WordshapError(f"It took {cost['evaluations']:,} evaluations, not {budget:,}.")
        return self._figures(scores) | cost

    def checks(self, entrant: Entrant, randomized: Model | None, progress: Progress) -> Figures:
        """How like its own ranking the entrant's is with another seed, and with random weights."""
        if entrant.name not in self._rankings:
            self._rankings[entrant.name] = self._timed(entrant, progress)[0]
        own, other_seed = self._rankings[entrant.name], self._blank.seed ^ 1
        if not np.ptp(own):  # it is no ranking
            return {}
        figures = {"stability": _likeness(own, self._timed(entrant, progress, seed=other_seed)[0])}
        if randomized is not None:
            e = self._explain(entrant, randomized, progress)
            # Its values must be turned the same way as the real model's, whatever it predicts.
            e = replace(e, predicted=self._blank.predicted)
            figures["randomized_similarity"] = _likeness(own, ranking(e, self.example)[self._words])
        return figures

    def of_values(self, values: np.ndarray) -> Figures:
        """For attributions that were computed elsewhere, one for each word of the text."""
        return self._figures(values[self._words])

    def of_baseline(self, name: str) -> Figures:
        count = self._words.stop - self._words.start
        by_lot = np.random.default_rng([self._blank.seed, int(self.fingerprint, 16)]).random(count)
        if name == "human":  # it is the answer key, so its plausibility says nothing
            return self._faithfulness(self._rationale + by_lot)
        return self._figures(by_lot if name == "random" else np.arange(count, dtype=float))

    def _explain(
        self, entrant: Entrant, model: Model, progress: Progress, **changes: Any
    ) -> Explanation:
        """The cache is not used, since it would hide the cost."""
        options = self._options | changes
        if entrant.unit:
            options["unit"] = entrant.unit
        return explain(
            self.example, model, method=entrant.method, cache=False, progress=progress, **options
        )

    def _timed(
        self, entrant: Entrant, progress: Progress, **changes: Any
    ) -> tuple[np.ndarray, Figures]:
        if isinstance(entrant.method, str):
            _warm_up(entrant.method)
        start = time.perf_counter()
        e = self._explain(entrant, self.model, progress, **changes)
        seconds = time.perf_counter() - start
        cost = {"evaluations": e.evaluations * entrant.step_cost, "seconds": seconds}
        return ranking(e, self.example)[self._words], cost

    def _figures(self, scores: np.ndarray) -> Figures:
        figures = self._faithfulness(scores)
        if self.has_rationale:
            kept = top(scores, max(round(KEPT_SHARE * len(scores)), 1))
            figures["average_precision"] = average_precision(scores, self._rationale)
            figures["token_f1"] = f1(kept, self._rationale)
        return figures

    def _faithfulness(self, scores: np.ndarray) -> Figures:
        fixed, target = self._blank.fixed, self._blank.target
        erasure = erase(self.model, self.example, scores, self._words, fixed, target, CURVE_SHARES)
        if erasure.answer is None:
            return {}
        figures: Figures = erasure.measures()
        for name, answers in (("deletion", erasure.without_top), ("insertion", erasure.top_alone)):
            figures[name] = [float(answers[share][erasure.answer]) for share in CURVE_SHARES]
            figures[f"{name}_auc"] = float(np.trapezoid(figures[name], CURVE_SHARES))
        return figures


@cache
def _warm_up(method: str) -> None:
    """Importing and compiling a method's library is no part of its cost on a text."""
    with suppress(WordshapError):  # a function has no gradients
        explain("one two three", lambda texts: [len(text) / 20 for text in texts], method=method)


def _zeros(game: Game) -> np.ndarray:
    return np.zeros(game.size)


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    """Spearman's correlation. Values that are all equal share nothing with a ranking."""
    from scipy.stats import spearmanr

    return float(spearmanr(first, second).statistic) if np.ptp(second) else 0.0
