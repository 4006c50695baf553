"""Estimates the game of a large network, for which each evaluation must count."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logit

from ....errors import WordshapError
from ....options import Options
from ...game import TOGGLES_COST, Game
from ...segment_games import SegmentGame
from . import exact
from .adaptive_sample import ENDS, AdaptiveSample
from .gradient_prior import GradientPrior
from .limits import default_evaluations
from .run import Run, SegmentValues, segment_seed

_FIRST_ROUND, _GROWTH = 24, 1.5
# A small sample that has met few of the surrogate's errors looks precise, and would stop by luck.
# This many evaluations are needed at the default tolerance, and fewer at a looser one.
_LEAST_EVALUATIONS = 300
# Gradients were found to pay from this many players, and up to these many passes.
_LEAST_PLAYERS_FOR_GRADIENTS, _LEAST_PASSES, _MOST_PASSES = 40, 8, 16
_GRADIENT_SHARE = 0.7  # of the evaluations, at most
_ROUNDING_CHECKS = 4
_SUREST = 1e-12  # how near a probability may be to 0 or 1
_KEPT_SURROGATES = 8


def uses_gradients(game: Game, segment: SegmentGame) -> bool:
    return game.has_toggles(segment) and segment.size >= _LEAST_PLAYERS_FOR_GRADIENTS


class AdaptiveRun(Run):
    """A text longer than the network's window has several segments. They take turns."""

    def __init__(self, game: Game, options: Options) -> None:
        super().__init__(game, options)
        self._segments = [_Segment(self, index) for index in range(len(game.segments))]

    def rounds(self) -> Iterator[None]:
        game = self.game
        game.expected = (
            sum(each.limit * each.own.words for each in self._segments) / game.words_read
        )
        while unfinished := [each for each in self._segments if not each.is_done()]:
            if len(self._segments[0].sample) > ENDS:
                yield
            for each in unfinished:
                each.advance()
                if len(self._segments) > _KEPT_SURROGATES:
                    each.sample.release()

    def _segment_values(self, with_interactions: list[bool]) -> Iterator[SegmentValues]:
        for index, (each, wanted) in enumerate(zip(self._segments, with_interactions, strict=True)):
            # Where contexts are sampled, their groups' totals differ. The players share that alike.
            totals = np.diff(self.contexts.worth(index, self.ends[index]), axis=0)
            groups = each.values[:, None] + (totals - totals.mean()) / each.own.size
            is_exact = each.sample.is_complete and not each.rounded.any()
            pairs = each.sample.interactions() if wanted else None
            yield SegmentValues(groups, each.variances, is_exact, pairs)


class _Segment:
    """Decides what to ask of the network next: gradients, quick evaluations or precise ones."""

    def __init__(self, run: AdaptiveRun, index: int) -> None:
        self._game, self._contexts, self._index = run.game, run.contexts, index
        self.own = own = run.game.segments[index]
        self.limit = run.options.budget or default_evaluations(run.game, own, run.options.tolerance)
        self._tolerance = 0.0 if run.options.budget else run.options.tolerance
        self._is_logit = run.game.readout.scale == "probability"
        ends = self._latent(run.ends[index] / own.weight)
        self.sample = AdaptiveSample(own.size, ends, self._is_logit, segment_seed(run.options, own))
        own.asked += ENDS
        self.rounded = np.zeros(ENDS, dtype=bool)
        """Whether each coalition of the sample was evaluated in low precision."""
        self._rounding = 0.0
        """The relative error that low precision causes, once it is measured."""
        self._enumerates = 2**own.size <= (run.options.budget or self.limit / 2)
        can_check = self.limit >= 4 * _ROUNDING_CHECKS
        self._low_precision = run.game.has_low_precision and can_check and not self._enumerates
        self._gradients: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self._passes_left = 0
        if uses_gradients(run.game, own):
            affordable = int(_GRADIENT_SHARE * self.limit / TOGGLES_COST)
            self._passes_left = min(affordable, _MOST_PASSES) if affordable > 1 else 0
        self._measure()

    def is_done(self) -> bool:
        sample = self.sample
        if self.own.asked >= self.limit or (sample.is_complete and not self.rounded.any()):
            return True
        is_precise = self.variances.sum() < self._tolerance**2 * (self.values @ self.values)
        is_large = len(sample) * self._tolerance >= _LEAST_EVALUATIONS * Options.tolerance
        return is_precise and (is_large or len(sample) >= _LEAST_EVALUATIONS or sample.is_complete)

    def advance(self) -> None:
        room, sample = self.limit - self.own.asked, self.sample
        count = min(max(int(len(sample) * (_GROWTH - 1)), _FIRST_ROUND), room)
        if self._enumerates:
            self._evaluate(exact.all_coalitions(self.own.size)[1:-1])
        elif self._passes_left:
            self._take_gradients()
        elif self.rounded.any() and not self._low_precision:
            self._evaluate_precisely(np.flatnonzero(self.rounded)[:room])
        elif self._low_precision and not self._rounding and self.rounded.any():
            self._check_rounding(min(_ROUNDING_CHECKS, room))
        else:
            self._evaluate(sample.next_coalitions(count))
        self._measure()

    def _evaluate(self, coalitions: np.ndarray) -> None:
        asked = self.own.asked
        try:
            (scores,) = self._game.play([(self.own, coalitions)], self._low_precision)
        except WordshapError:
            if not self._low_precision:
                raise
            self._low_precision, self.own.asked = False, asked  # some networks fail only in it
            (scores,) = self._game.play([(self.own, coalitions)])
        self._add(coalitions, self._latent(scores))

    def _add(self, coalitions: np.ndarray, latent: np.ndarray) -> None:
        self.sample.add(coalitions, latent)
        self.rounded = np.append(self.rounded, np.full(len(latent), self._low_precision))

    def _evaluate_precisely(self, rows: np.ndarray) -> None:
        (scores,) = self._game.play([(self.own, self.sample.coalitions[rows])])
        self.sample.revise(rows, self._latent(scores))
        self.rounded[rows] = False

    def _check_rounding(self, count: int) -> None:
        """Rounding changes the values by about the share by which it changes the latent numbers.

        It is measured near even odds, where a network is most sensitive and coalitions count most.
        """
        rows = np.flatnonzero(self.rounded)
        rows = rows[np.argsort(np.abs(self.sample.latent[rows]))[:count]]
        before = self.sample.latent[rows]
        self._evaluate_precisely(rows)
        change = np.sqrt(np.mean((self.sample.latent[rows] - before) ** 2))
        self._rounding = max(change / (self.sample.latent.std() or 1), np.finfo(float).eps)

    def _take_gradients(self) -> None:
        """A first few passes give an early picture. The others come in the next round."""
        count = self._passes_left if self._gradients else min(self._passes_left, _LEAST_PASSES)
        self._passes_left -= count
        coalitions = self.sample.spread_coalitions(count)
        try:
            scores, toggled = self._game.toggles(
                self.own, coalitions, low_precision=self._low_precision
            )
        except WordshapError:  # this network cannot be patched, so evaluations must do it all
            self._passes_left = 0
            return
        latent = self._latent(scores)
        self._gradients.append((coalitions, latent, self._latent(toggled) - latent[:, None]))
        self._add(coalitions, latent)
        coalitions, latent, changes = map(np.concatenate, zip(*self._gradients, strict=True))
        prior = GradientPrior.of(coalitions, latent, changes, self._is_logit)
        if prior.variances.any():  # they are all zero where the output is flat
            self.sample.use_prior(prior)

    def _measure(self) -> None:
        """Update the values, and leave low precision once it causes half of their error."""
        self.values, sampling = self.sample.values()
        rounding = (self._rounding * self.rounded.mean()) ** 2 * np.mean(self.values**2)
        self.variances = sampling + rounding
        if self._rounding and sampling.mean() <= rounding:
            self._low_precision = False

    def _latent(self, scores: np.ndarray) -> np.ndarray:
        worth = self._contexts.worth(self._index, self.own.weight * scores).mean(axis=-1)
        return logit(worth.clip(_SUREST, 1 - _SUREST)) if self._is_logit else worth
