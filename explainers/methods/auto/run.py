"""What the ways of estimating share: they work in rounds, and add up their segments' values."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ....options import Options
from ...game import Game
from ...segment_games import SegmentGame
from ..estimate import Estimate, Interaction
from .owen import Contexts

_INTERACTIONS, _MOST_INTERACTING = 5, 128
_BOND_REACH = 3  # words that stand further apart are not one phrase for interacting


class SegmentValues(NamedTuple):
    values: np.ndarray
    """Players x groups: one column for each independent group of contexts."""
    variances: np.ndarray
    """From sampling the segment's own coalitions."""
    is_exact: bool
    interactions: np.ndarray | None = None


class Run(ABC):
    """One estimation of one game."""

    def __init__(self, game: Game, options: Options) -> None:
        self.game, self.options = game, options
        self.ends = game.ends()
        self.contexts = Contexts(self.ends, game.readout, options.seed)

    @abstractmethod
    def rounds(self) -> Iterator[None]:
        """Evaluate, and pause after each round that is not the last."""

    @abstractmethod
    def _segment_values(self, with_interactions: list[bool]) -> Iterable[SegmentValues]: ...

    def estimate(self, is_final: bool = True) -> Estimate:
        """The values so far. Interactions take time, so only the final estimate has them."""
        game, segments = self.game, self.game.segments
        interactions = is_final and (self.options.interactions or self.options.unit == "phrase")
        wanted = [interactions and 2 <= each.size <= _MOST_INTERACTING for each in segments]
        found = list(self._segment_values(wanted))
        groups = np.concatenate([each.values for each in found])
        variances = np.concatenate([each.variances for each in found])
        totals = np.array([each.values.sum(axis=0) for each in found])
        pairs = [
            pair
            for segment, each in zip(segments, found, strict=True)
            if self.options.interactions and each.interactions is not None
            for pair in _strongest(each.interactions, segment.players.start)
        ]
        return Estimate(
            values=groups.mean(axis=1),
            errors=np.sqrt(variances + _variance_of_mean(groups)),
            kind=self.contexts.kind(game.size),
            interactions=tuple(sorted(pairs, key=lambda pair: -abs(pair.value))[:_INTERACTIONS]),
            exact=all(each.is_exact for each in found) and groups.shape[1] == 1,
            total_errors=np.sqrt(_variance_of_mean(totals)),
            bonds=np.concatenate([_bonds(each) for each in found]),
        )


def segment_seed(options: Options, segment: SegmentGame) -> list[int]:
    """It does not depend on where in the text the segment stands."""
    return [options.seed, zlib.crc32(segment.inputs.identity)]


def _variance_of_mean(groups: np.ndarray) -> np.ndarray:
    count = groups.shape[1]
    return groups.var(axis=1, ddof=1) / count if count > 1 else np.zeros(len(groups))


def _bonds(found: SegmentValues) -> np.ndarray:
    """For each player, the summed size of the interactions that a cut before it would part."""
    if found.interactions is None:
        return np.zeros(len(found.values))
    near = np.tril(np.triu(np.abs(found.interactions), 1), _BOND_REACH)
    return np.append(0, np.cumsum(near.sum(axis=1) - near.sum(axis=0))[:-1])


def _strongest(pairs: np.ndarray, offset: int) -> list[Interaction]:
    first, second = np.triu_indices(len(pairs), 1)
    order = np.argsort(-np.abs(pairs[first, second]), kind="stable")[:_INTERACTIONS]
    return [
        Interaction(offset + int(i), offset + int(j), float(pairs[i, j]))
        for i, j in zip(first[order], second[order], strict=True)
        if pairs[i, j]
    ]
