"""The default method: Shapley values segment by segment, exact where that is cheap."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ....errors import WordshapError
from ....options import Options, most_budget
from ...game import Game
from ...segment_games import SegmentGame
from ...threads import one_blas_thread
from ..estimate import Estimate, Interaction, Preview
from .owen import Contexts
from .sampling import Guide, Sample

# Without a budget, a segment's pairs of evaluations stay within these and within its share of work.
_LEAST_PAIRS, _MOST_PAIRS = 64, 2_048
_MULTIPLICATIONS = 3.2e11
_ENUMERATED_PAIRS = 1_024
# In a text of several segments each one decides alone when to stop, so that editing one leaves
# the others' evaluations as they were. It may be this much rougher than a text of its own, and
# where segments are added, values below this many log-odds are not chased.
_SEGMENT_SLACK, _NEGLIGIBLE = 2.0, 0.1
_USUAL_GROWTH = 6  # of a sample, from its first round to its last
_KEPT_CELLS = 20_000_000
_INTERACTIONS, _MOST_INTERACTING = 5, 128

Plan = list[tuple[Sample, np.ndarray]]


def auto(game: Game, options: Options, preview: Preview) -> Estimate:
    if (options.budget or 0) > (most := most_budget(game.words_read)):
        raise WordshapError(f"On a text of this length the budget can be {most:,} at most.")
    ends = game.ends()
    cost = game.cost
    samples = [
        Sample(part, _guide(game, part, top), options.seed, cost)
        for part, top in zip(game.segments, ends[:, 1].argmax(axis=1).tolist(), strict=True)
    ]
    contexts = Contexts(ends, game.readout, options.seed)
    game.expected = options.budget or math.inf
    with one_blas_thread():
        while plan := _plan(game, samples, options):
            if samples[0].pairs:
                preview(lambda: _estimate(samples, contexts, interactions=False))
            played = game.play([(sample.part, np.vstack([new, ~new])) for sample, new in plan])
            for (sample, new), scores in zip(plan, played, strict=True):
                sample.add(new, scores)
                _spare_memory(sample, len(samples))
        return _estimate(samples, contexts, options.interactions)


def _guide(game: Game, part: SegmentGame, top: int) -> Guide:
    """What the model would say of its top class if the segment were a text by itself."""
    readout, weight = game.own_readout(part, top)
    return lambda logits: readout(weight * logits)


def _plan(game: Game, samples: Sequence[Sample], options: Options) -> Plan:
    """The next round's coalitions; none when the work is done."""
    while unfinished := [s for s in samples if not (s.is_exact or s.exhausted)]:
        if options.budget is None:
            plan = _to_tolerance(game, unfinished, options.tolerance)
        else:
            plan = _within_budget(game, unfinished, options.budget)
        if not plan or any(len(new) for _, new in plan):
            return [(sample, new) for sample, new in plan if len(new)]
    return []


def _to_tolerance(game: Game, samples: Sequence[Sample], tolerance: float) -> Plan:
    plan, alone, words_to_come = [], len(game.segments) == 1, 0.0
    for sample in samples:
        allowed = tolerance**2 * sample.squared_size
        if not alone:
            floor = sample.part.size * _NEGLIGIBLE**2 if game.adds_segments else 0
            allowed = _SEGMENT_SLACK**2 * (allowed + tolerance**2 * floor)
        room = _most_pairs(game, sample, tolerance) - sample.pairs
        # A flat first sample proves little: the words that matter may not have met yet.
        unsure = sample.squared_error > allowed or (alone and sample.pairs < _LEAST_PAIRS)
        if room > 0 and unsure:
            short = alone and sample.all_pairs <= _ENUMERATED_PAIRS
            plan.append((sample, new := sample.next_pairs(room, enumerate_all=short)))
            _spare_memory(sample, len(game.segments))
            to_come = min(_pairs_to_come(sample, len(new), allowed), room)
            words_to_come += 2 * to_come * sample.part.words
    game.expected = game.evaluations + words_to_come / game.words_read
    return plan


def _pairs_to_come(sample: Sample, planned: int, allowed: float) -> float:
    """A guess, for the progress bar. Squared error falls about as one over the pairs."""
    if sample.is_exact:
        return planned
    if not (sample.pairs and allowed):
        return _USUAL_GROWTH * planned
    return max(sample.pairs * (sample.squared_error / allowed - 1), planned)


def _most_pairs(game: Game, sample: Sample, tolerance: float) -> int:
    cost = 2 * max(game.cost, 1) * sample.part.words
    usual = min(max(_MULTIPLICATIONS / cost, _LEAST_PAIRS), _MOST_PAIRS)
    pairs = usual * max(Options.tolerance / tolerance, 1) ** 2
    return int(min(pairs, most_budget(game.words_read) / 2))


def _within_budget(game: Game, samples: Sequence[Sample], budget: int) -> Plan:
    """Spend on the segments where a word's worth of evaluation removes the most error."""
    words = [sample.part.words for sample in samples]
    left = round((budget - game.evaluations) * game.words_read) // 2  # pairs x words
    if not samples[0].pairs:
        everything = sum(s.all_pairs * n for s, n in zip(samples, words, strict=True)) <= left
        return [(s, s.next_pairs(left if everything else budget // 2, everything)) for s in samples]
    gains = np.array([s.squared_error / (s.pairs * n) for s, n in zip(samples, words, strict=True)])
    affordable = np.array(words) <= left
    order = np.argsort(-gains, kind="stable")
    worthwhile = affordable & (gains >= gains[affordable].max(initial=0) / 4)
    plan = []
    for index in compress(order, worthwhile[order]):
        if room := left // words[index]:
            plan.append((samples[index], new := samples[index].next_pairs(room)))
            left -= len(new) * words[index]
            _spare_memory(samples[index], len(game.segments))
    return plan


def _spare_memory(sample: Sample, segments: int) -> None:
    if segments > 1 and segments * sample.pairs**2 > _KEPT_CELLS:
        sample.release()


def _estimate(samples: Sequence[Sample], contexts: Contexts, interactions: bool) -> Estimate:
    values, variances, found = [], [], []
    for index, sample in enumerate(samples):
        worth = contexts.worth(index, sample.part.weight * sample.scores)
        groups, variance = sample.values(worth)
        if groups.shape[1] > 1:
            variance = variance + groups.var(axis=1, ddof=1) / groups.shape[1]
        values.append(groups.mean(axis=1))
        variances.append(variance)
        if interactions and 2 <= sample.part.size <= _MOST_INTERACTING:
            found += _strongest(sample.interactions(worth.mean(axis=2)), sample.part.players.start)
        _spare_memory(sample, len(samples))
    return Estimate(
        np.concatenate(values),
        np.sqrt(np.concatenate(variances)),
        "owen" if contexts.matter and len(samples) < sum(map(len, values)) else "shapley",
        tuple(sorted(found, key=lambda pair: -abs(pair.value))[:_INTERACTIONS]),
        exact=all(sample.is_exact for sample in samples) and not np.concatenate(variances).any(),
    )


def _strongest(pairs: np.ndarray, offset: int) -> list[Interaction]:
    first, second = np.triu_indices(len(pairs), 1)
    order = np.argsort(-np.abs(pairs[first, second]), kind="stable")[:_INTERACTIONS]
    return [
        Interaction(offset + int(i), offset + int(j), float(pairs[i, j]))
        for i, j in zip(first[order], second[order], strict=True)
        if pairs[i, j]
    ]
