"""Searches for the smallest set of edits whose margin is positive. It knows nothing of models."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

Edits = frozenset[int]
"""Edits, by their numbers. The lower an edit's number, the more is expected of it."""

LEAST_MARGIN = 1e-6  # a smaller lead could vanish by rounding in another batch
_MOST_EDITS = 500  # pruning takes an evaluation for each
_PREFIXES = 12
_LARGEST_GROUP = 4
_LEAST_WIDTH, _MOST_WIDTH = 4, 48
_LEAST_POOL = 32
_ROUNDS = 8  # the local search narrows until the budget allows about this many


class _BudgetSpent(Exception):
    pass


class Search:
    """Finds a first answer quickly, and spends the rest of the budget on making it smaller.

    Args:
        margins: How far each set of edits is past the flip. It is negative short of it.
        places: For each edit, the word that it changes. A set changes no word twice.
        sentences: For each edit, the sentence that it lies in.
        pairs: Edits that are expected to do more together than apart.
        budget: The most sets to evaluate. An answer is pruned even if that takes more.
    """

    def __init__(
        self,
        margins: Callable[[list[Edits]], np.ndarray],
        places: Sequence[int],
        sentences: Sequence[int],
        pairs: Iterable[Edits],
        budget: int,
    ) -> None:
        self._ask, self._places, self._sentences = margins, places, sentences
        self._pairs, self._budget = list(pairs), budget
        self._most_edits = min(len(set(places)), budget, _MOST_EDITS)
        self.margins: dict[Edits, float] = {}
        self._best: Edits | None = None
        self._exhausted_size = 0
        """Every set of up to this many edits has been evaluated."""
        self._gains = np.full(len(places), -np.inf)
        """What each edit added to the margin when it was last tried."""

    def run(self) -> Edits | None:
        """The smallest set found that flips. It no longer does if any one edit is left out."""
        with suppress(_BudgetSpent):
            self._evaluate([frozenset()])
            self._try_prefixes(range(len(self._places)))
            self._try_singles()
            if not self.is_settled:
                self._try_prefixes(np.argsort(-self._gains, kind="stable").tolist())
                self._grow_greedily()
            self._prune()
            while not self.is_settled and (self._exhaust_next_size() or self._explore()):
                self._prune()
        self._prune()
        return self._best

    @property
    def is_settled(self) -> bool:
        """Whether every set that is smaller than the answer has been evaluated."""
        return self._exhausted_size >= self._size_to_beat - 1

    @property
    def _size_to_beat(self) -> int:
        return self._most_edits + 1 if self._best is None else len(self._best)

    @property
    def _left(self) -> int:
        return self._budget - len(self.margins)

    def _evaluate(self, sets: Sequence[Edits], within_budget: bool = True) -> np.ndarray:
        new = [each for each in dict.fromkeys(sets) if each not in self.margins]
        affordable = new[: max(self._left, 0)] if within_budget else new
        if affordable:
            self.margins.update(zip(affordable, self._ask(affordable).tolist(), strict=True))
        flipping = [each for each in affordable if self.margins[each] > LEAST_MARGIN]
        if flipping:
            if self._best is not None:
                flipping.append(self._best)
            self._best = min(flipping, key=lambda each: (len(each), -self.margins[each]))
        if len(affordable) < len(new):
            raise _BudgetSpent
        return np.array([self.margins[each] for each in sets])

    def _is_possible(self, edits: Iterable[int]) -> bool:
        places = [self._places[edit] for edit in edits]
        return len(set(places)) == len(places)

    def _one_per_word(self, order: Iterable[int]) -> list[int]:
        first: dict[int, int] = {}
        for edit in order:
            first.setdefault(self._places[edit], edit)
        return list(first.values())

    def _try_prefixes(self, order: Iterable[int]) -> None:
        """Make the first edits in this order: a few, then more and more."""
        edits = self._one_per_word(order)[: self._most_edits]
        sizes = np.unique(np.geomspace(1, len(edits), _PREFIXES).round().astype(int))
        for size in sizes.tolist():
            if size < self._size_to_beat:
                self._evaluate([frozenset(edits[:size])])

    def _try_singles(self) -> None:
        count = min(len(self._places), max(self._left // 3, _LEAST_POOL))
        margins = self._evaluate([frozenset([edit]) for edit in range(count)])
        self._gains[:count] = margins - self.margins[frozenset()]
        if count == len(self._places):
            self._exhausted_size = 1

    def _groups(self) -> list[Edits]:
        """Edits to try together, since a word often counts for little while its like remains."""
        by_sentence = defaultdict(list)
        for edit in self._one_per_word(np.flatnonzero(self._gains > -np.inf).tolist()):
            by_sentence[self._sentences[edit]].append(edit)
        leading = [
            frozenset(edits[:size])
            for edits in by_sentence.values()
            for size in range(2, min(len(edits), _LARGEST_GROUP) + 1)
        ]
        groups = list(dict.fromkeys(self._pairs + sorted(leading, key=max)))
        return groups[: self._left // 8]

    def _grow_greedily(self) -> None:
        """Keep making the move that gains most per edit. Only promising moves are tried anew."""
        tried = np.flatnonzero(self._gains > -np.inf).tolist()
        moves = [frozenset([edit]) for edit in tried] + self._groups()
        sentences = np.array([self._sentences[min(move)] for move in moves])
        gains = np.zeros(len(moves))
        made: Edits = frozenset()
        fresh = np.arange(len(moves))
        while len(fresh) and len(made) + 1 < self._size_to_beat:
            grown = [made | moves[move] for move in fresh]
            added = np.array([len(each) - len(made) for each in grown])
            gains[fresh] = (self._evaluate(grown) - self.margins[made]) / added
            self._gains[tried] = gains[: len(tried)]
            best = int(gains[fresh].argmax())
            if gains[fresh[best]] == -np.inf:
                return
            made = grown[best]
            taken = {self._places[edit] for edit in made}
            is_open = np.array([self._extends(move - made, taken) for move in moves])
            fresh = self._worth_retrying(
                gains, is_open, sentences == sentences[fresh[best]], len(made)
            )

    def _extends(self, edits: Edits, taken: set[int]) -> bool:
        return bool(edits) and all(self._places[edit] not in taken for edit in edits)

    def _worth_retrying(
        self, gains: np.ndarray, is_open: np.ndarray, is_near: np.ndarray, made: int
    ) -> np.ndarray:
        """The best moves so far, and those near the last move, whose gains it may have changed."""
        steps_to_come = max(self._size_to_beat - made, 1)
        width = int(np.clip(self._left // steps_to_come, _LEAST_WIDTH, _MOST_WIDTH))
        order = np.argsort(-gains, kind="stable")
        order = order[is_open[order]]
        near = order[is_near[order]][: width * 3 // 4]
        return np.union1d(near, order[~is_near[order]][: width // 4])

    def _prune(self) -> None:
        """Undo edits until the flip needs each one that is left."""
        while (answer := self._best) is not None:
            edits = sorted(answer)
            margins = self._evaluate([answer - {edit} for edit in edits], within_budget=False)
            needless = [edits[at] for at in np.argsort(-margins) if margins[at] > LEAST_MARGIN]
            if not needless:
                return
            for edit in needless:
                if self._evaluate([answer - {edit}], within_budget=False)[0] > LEAST_MARGIN:
                    answer -= {edit}

    def _exhaust_next_size(self) -> bool:
        """Evaluate every set of the next size, if that is cheap or settles the question."""
        size, count = self._exhausted_size + 1, len(self._places)
        if math.comb(count, size) > self._left:
            return False
        settling = sum(math.comb(count, each) for each in range(size, self._size_to_beat))
        if math.comb(count, size) > self._left // 4 and settling > self._left:
            return False
        sets = filter(self._is_possible, combinations(range(count), size))
        self._evaluate([frozenset(each) for each in sets])
        self._exhausted_size = size
        return True

    def _explore(self) -> bool:
        """Add and undo single edits around the best sets that are smaller than the answer.

        Returns whether that led to a smaller answer.
        """
        limit = self._size_to_beat
        pool_size = max(_LEAST_POOL, self._left // _ROUNDS)
        pool = np.argsort(-self._gains, kind="stable")[:pool_size].tolist()
        depth = max(self._left // (_ROUNDS * (len(pool) + limit)), 2)
        explored: set[Edits] = set()
        while starts := self._best_of_each_size(explored, limit)[:depth]:
            for start in starts:
                explored.add(start)
                neighbours = [start - {edit} for edit in start]
                if len(start) + 1 < limit:
                    taken = {self._places[edit] for edit in start}
                    neighbours += [start | {e} for e in pool if self._places[e] not in taken]
                self._evaluate(neighbours)
                if self._size_to_beat < limit:
                    return True
        return False

    def _best_of_each_size(self, explored: set[Edits], limit: int) -> list[Edits]:
        """For each size below the limit, from the largest, the best set not yet explored."""
        best: dict[int, Edits] = {}
        for edits, margin in self.margins.items():
            if len(edits) < limit and edits not in explored:
                rival = best.setdefault(len(edits), edits)
                if margin > self.margins[rival]:
                    best[len(edits)] = edits
        return [best[size] for size in sorted(best, reverse=True)]
