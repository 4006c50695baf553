"""Puts a method's estimate together with all else that an Explanation says."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..data import Span
from ..models import Model
from .explanation import Explanation
from .game import Game
from .methods.estimate import Estimate, Interaction
from .phrases import phrase_ranges
from .sums import errors_of_sums

DELETED_NOTE = "The model has no mask token, so absent words were deleted."
ROUGH_NOTE = "The values are rough"
ROUGH = 0.3
"""Values whose relative error is above this are called rough."""
_ROUNDING = 1e-6  # a function's answers may differ by this much, relative to their size


class Assembler:
    """It gathers what does not depend on the method once, for the previews and the result."""

    def __init__(self, game: Game, model: Model, revision: str | None) -> None:
        self.game, self.model, self.revision = game, model, revision
        self.nothing, self.everything = game.ends().sum(axis=0)
        self.kept_words = model.rationale(game.document)
        size = np.abs(game.readout(np.array([self.nothing, self.everything]))).max()
        noise = game.noise()
        self.noise = noise if noise > _ROUNDING * size else 0.0
        self.notes = self._notes()

    def explanation(self, estimate: Estimate) -> Explanation:
        explanation = self._by_player(estimate)
        sentence_errors = self._errors_of_sums(explanation, estimate, explanation.sentences)
        explanation = replace(explanation, sentence_errors=sentence_errors)
        if estimate.coarse:
            game, by_sentence = estimate.coarse
            coarse = Assembler(game, self.model, self.revision).explanation(by_sentence)
            evaluations = explanation.evaluations + coarse.evaluations
            explanation = replace(explanation, coarse=coarse, evaluations=evaluations)
        if explanation.unit == "phrase":
            explanation = self._by_phrase(explanation, estimate)
        return self._with_notes(explanation)

    def _by_phrase(self, by_word: Explanation, estimate: Estimate) -> Explanation:
        players, count = self.game.players, len(by_word.words)
        bonds = np.zeros(count) if estimate.bonds is None else players.spread(estimate.bonds)
        cuts = {first for first, _ in by_word.sentences} | {players.playing.stop, count}
        ranges = phrase_ranges(by_word.words, list(pairwise(sorted(cuts))), by_word.values, bonds)
        phrases = by_word.summed(ranges, "phrase", self._errors_of_sums(by_word, estimate, ranges))
        inner = replace(by_word, unit="word", coarse=None)
        return replace(phrases, inner=self._with_notes(inner))

    def _errors_of_sums(
        self, e: Explanation, estimate: Estimate, ranges: Sequence[Span]
    ) -> np.ndarray | None:
        if e.errors is None or estimate.total_errors is None:
            return None
        shift = self.game.players.playing.start
        starts = [0, *(shift + segment.players.start for segment in self.game.segments[1:])]
        segments = list(pairwise([*starts, len(e.words)]))
        return errors_of_sums(e.errors, ranges, segments, estimate.total_errors)

    def _by_player(self, estimate: Estimate) -> Explanation:
        game, head = self.game, self.model.head
        document, players, options = game.document, game.players, game.options
        units, first_words = players.units, [first for first, _ in players.units]
        starts = np.searchsorted(first_words, [first for first, _ in document.sentences])
        parts = tuple(document.parts[first] for first in first_words)
        errors = estimate.errors
        if self.noise and estimate.exact:
            errors = np.full(game.size, self.noise * _noise_gain(game.size))
        shift = players.playing.start
        return Explanation(
            text=document.text,
            pair_start=document.pair_start,
            words=tuple(document.passage(*unit) for unit in units),
            spans=tuple((document.spans[a][0], document.spans[b - 1][1]) for a, b in units),
            sentences=tuple(pairwise([*starts.tolist(), len(units)])),
            parts=parts,
            values=players.spread(estimate.values),
            errors=None if errors is None else players.spread(errors),
            exact=estimate.exact and not self.noise,
            unread=tuple(
                index >= players.playing.stop and part != options.fixed
                for index, part in enumerate(parts)
            ),
            kept=self.kept_words and tuple(any(self.kept_words[a:b]) for a, b in units),
            kept_words=self.kept_words,
            example=None,  # explain adds it after the cache, which knows a text by its words alone
            base_value=float(game.readout(self.nothing)),
            output=float(game.readout(self.everything)),
            target=head.labels[game.readout.target],
            predicted=head.predicted(self.everything),
            labels=head.labels,
            classes=head.classes,
            probabilities=head.outputs(self.everything) if head.has_probabilities else None,
            scores=self.everything if "score" in head.scales else None,
            model=self.model.name,
            revision=self.revision,
            method=options.method_name,
            kind=estimate.kind,
            removal=game.removal.name,
            scale=game.readout.scale,
            unit=options.unit,
            seed=int(options.seed),
            evaluations=math.ceil(game.evaluations),
            interactions=tuple(
                Interaction(first + shift, second + shift, value)
                for first, second, value in estimate.interactions
            ),
            notes=(),
            settings=options.keywords(),
        )

    def _with_notes(self, explanation: Explanation) -> Explanation:
        # The backend may have found more to say while the method ran.
        notes = list(dict.fromkeys(self.notes + self.model.backend.notes()))
        if (error := explanation.relative_error or 0) > ROUGH and explanation.values.any():
            notes.append(f"{ROUGH_NOTE}, about {error:.0%} off. Refine them, or use larger units.")
        return replace(explanation, notes=tuple(notes))

    def _notes(self) -> list[str]:
        game = self.game
        notes = self.model.notes(game.document)
        total, read = len(game.document.spans), game.encoding.words_read
        if read < total:
            notes.append(
                f"The model reads the first {read:,} words: {total - read:,} were not read."
            )
        if game.removal.name != game.options.removal:
            notes.append(DELETED_NOTE)
        if self.kept_words is not None and not any(self.kept_words) and not self.everything.any():
            notes.append("The model's generator kept no word of this text, so it gives even odds.")
        if self.noise:
            notes.append(
                f"The model's answer to one text varies by about {self.noise:.2g} between calls."
            )
        return notes


def _noise_gain(players: int) -> float:
    """The standard error of an enumerated Shapley value, if each worth has a noise of one."""
    squared_weights = (1 / (players**2 * math.comb(players - 1, size)) for size in range(players))
    return math.sqrt(2 * sum(squared_weights))
