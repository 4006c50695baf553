"""Estimates a cheap game, or one of many sentences, from pairs of complementary coalitions."""

import math
from collections.abc import Iterator
from itertools import compress

import numpy as np

from ....options import Options
from ...game import Game
from ...segment_games import SegmentGame
from .limits import default_evaluations
from .paired_sample import Effort, PairedSample
from .run import Run, SegmentValues, segment_seed

_LEAST_PAIRS, _ENUMERATED_PAIRS = 64, 1_024
# In a text of several segments each one decides alone when to stop, so that editing one leaves
# the others' evaluations as they were. It may be this much rougher than a text of its own, and
# where segments are added, values below this many log-odds are not chased.
_SEGMENT_SLACK, _NEGLIGIBLE = 2.0, 0.1
_FLAT_SAVING = 8  # a game that has never moved is given up this many times sooner
_USUAL_GROWTH = 6  # of a sample, from its first round to its last
_KEPT_CELLS = 20_000_000  # of all processes' matrices together


class _Segment:
    """A segment's sample and scores.

    Sampling is steered by what the model would say of its top class if the segment were a text by
    itself. So another target, scale or neighbouring sentence needs no new evaluation.
    """

    def __init__(self, game: Game, own: SegmentGame, top: int, seed: list[int]) -> None:
        self.own = own
        self.sample = PairedSample(own.size, Effort.for_cost(game.cost), seed)
        self.scores = np.zeros((2, 0, 0))
        """Of the coalitions and of their complements: 2 x pairs x labels."""
        self.squared_size, self.squared_error = 0.0, math.inf
        self._readout, self._weight = game.own_readout(own, top)
        self._segment_count = len(game.segments)

    def next_pairs(self, room: int, enumerate_all: bool = False) -> np.ndarray:
        pairs = self.sample.next_pairs(room, enumerate_all)
        self.spare_memory()
        return pairs

    def add(self, coalitions: np.ndarray, scores: np.ndarray) -> None:
        scores = scores.reshape(2, len(coalitions), -1)
        self.scores = np.concatenate([self.scores, scores], axis=1) if self.scores.size else scores
        self.sample.add(coalitions, self._steering_worth())
        self.spare_memory()

    def measure(self) -> None:
        worth = self._steering_worth()
        values, variances = self.sample.values(worth[..., None], float(np.ptp(worth)) or 1.0)
        self.squared_size, self.squared_error = float(np.sum(values**2)), float(variances.sum())
        self.spare_memory()

    def spare_memory(self) -> None:
        if self._segment_count > 1 and self._segment_count * self.sample.pairs**2 > _KEPT_CELLS:
            self.sample.release()

    def _steering_worth(self) -> np.ndarray:
        return self._readout(self._weight * self.scores)


Plan = list[tuple[_Segment, np.ndarray]]


class PairedRun(Run):
    def __init__(self, game: Game, options: Options) -> None:
        super().__init__(game, options)
        tops = self.ends[:, 1].argmax(axis=1).tolist()
        self._segments = [
            _Segment(game, each, top, segment_seed(options, each))
            for each, top in zip(game.segments, tops, strict=True)
        ]

    def rounds(self) -> Iterator[None]:
        self.game.expected = self.options.budget or math.inf
        while plan := self._plan():
            if self._segments[0].sample.pairs:
                yield
            played = self.game.play([(each.own, np.vstack([new, ~new])) for each, new in plan])
            for (each, new), scores in zip(plan, played, strict=True):
                each.add(new, scores)
                if self.options.budget is None or len(self._segments) > 1:
                    each.measure()

    def _plan(self) -> Plan:
        """The next round's coalitions. There are none when the work is done."""
        while unfinished := [
            each for each in self._segments if not (each.sample.is_exact or each.sample.exhausted)
        ]:
            if self.options.budget is None:
                plan = self._to_tolerance(unfinished)
            else:
                plan = self._within_budget(unfinished, self.options.budget)
            if not plan or any(len(new) for _, new in plan):
                return [(each, new) for each, new in plan if len(new)]
        return []

    def _to_tolerance(self, segments: list[_Segment]) -> Plan:
        game, tolerance = self.game, self.options.tolerance
        plan, alone, words_to_come = [], len(game.segments) == 1, 0.0
        for each in segments:
            allowed = tolerance**2 * each.squared_size
            if not alone:
                floor = each.own.size * _NEGLIGIBLE**2 if game.adds_segments else 0
                allowed = _SEGMENT_SLACK**2 * (allowed + tolerance**2 * floor)
            most = default_evaluations(game, each.own, tolerance) // 2
            if not each.squared_size and each.sample.pairs:
                most //= _FLAT_SAVING
            room = most - each.sample.pairs
            # A small sample proves little: the words that matter may not have met yet.
            unsure = each.squared_error > allowed or (alone and each.sample.pairs < _LEAST_PAIRS)
            if room > 0 and unsure:
                short = alone and each.sample.all_pairs <= _ENUMERATED_PAIRS
                plan.append((each, new := each.next_pairs(room, enumerate_all=short)))
                to_come = min(_pairs_to_come(each, len(new), allowed), room)
                words_to_come += 2 * to_come * each.own.words
        game.expected = game.evaluations + words_to_come / game.words_read
        return plan

    def _within_budget(self, segments: list[_Segment], budget: int) -> Plan:
        """Spend on the segments where a word's worth of evaluation removes the most error."""
        words = [each.own.words for each in segments]
        left = round((budget - self.game.evaluations) * self.game.words_read) // 2  # pairs x words
        if not segments[0].sample.pairs:
            if sum(each.sample.all_pairs * each.own.words for each in segments) <= left:
                return [(each, each.next_pairs(left, enumerate_all=True)) for each in segments]
            return [(each, each.next_pairs(budget // 2)) for each in segments]
        gains = np.array([each.squared_error / each.sample.pairs for each in segments]) / words
        affordable = np.array(words) <= left
        order = np.argsort(-gains, kind="stable")
        worthwhile = affordable & (gains >= gains[affordable].max(initial=0) / 4)
        plan = []
        for index in compress(order, worthwhile[order]):
            if room := left // words[index]:
                plan.append((segments[index], new := segments[index].next_pairs(room)))
                left -= len(new) * words[index]
        return plan

    def _segment_values(self, with_interactions: list[bool]) -> Iterator[SegmentValues]:
        worths = [
            self.contexts.worth(index, each.own.weight * each.scores)
            for index, each in enumerate(self._segments)
        ]
        swing = max(float(np.ptp(worth[..., 0])) for worth in worths) or 1.0
        for each, worth, interacting in zip(self._segments, worths, with_interactions, strict=True):
            sample = each.sample
            pairs = sample.interactions(worth.mean(axis=2)) if interacting else None
            yield SegmentValues(*sample.values(worth, swing), sample.is_exact, pairs)
            each.spare_memory()


def _pairs_to_come(segment: _Segment, planned: int, allowed: float) -> float:
    """A guess, for the progress bar. Squared error falls about as one over the pairs."""
    if segment.sample.is_exact:
        return planned
    if not (segment.sample.pairs and allowed):
        return _USUAL_GROWTH * planned
    return max(segment.sample.pairs * (segment.squared_error / allowed - 1), planned)
