"""Cuts a text's game into the smallest games that can be played separately."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import Document
from ..models import Encoding, Model
from ..options import Options
from . import cache
from .inputs import InputMaker, ShortenedTexts, SubstitutedSegments
from .players import ALWAYS_PRESENT, Players, choose_players, unit_ranges
from .removal import Removal, Substitution


@dataclass(eq=False)
class SegmentGame:
    """A game that can be played by itself. Its players are a slice of the text's."""

    inputs: InputMaker
    weight: float
    """The text's scores are the sum of its segments' scores, each times its weight."""
    players: slice
    key: bytes
    """Equal for two games that a model cannot tell apart, such as a repeated sentence's."""
    asked: int = 0

    @property
    def size(self) -> int:
        return self.players.stop - self.players.start

    @property
    def words(self) -> int:
        """How many words the model reads for one coalition."""
        return self.inputs.words


def segment_games(
    document: Document, model: Model, encoding: Encoding, removal: Removal, options: Options
) -> tuple[Players, Sequence[SegmentGame]]:
    """One game for each segment, unless words are deleted or the segments share players."""
    rule = cache.key(removal.identity())

    def game(inputs: InputMaker, weight: float, own: slice, layout: np.ndarray) -> SegmentGame:
        return SegmentGame(inputs, weight, own, cache.key(rule, inputs.identity, layout.tobytes()))

    if not isinstance(removal, Substitution):
        # Once words are deleted, the model reads those that were past its input size.
        units = unit_ranges(document, options.unit)
        players = choose_players(document, units, len(document.spans), options.fixed)
        shortened = ShortenedTexts(model, document, players.of_word)
        return players, [game(shortened, 1.0, slice(0, len(players)), players.of_word)]

    segments, weights = encoding.segments, encoding.weights
    ends = [each.places[np.diff(each.places, append=-1) != 1] + 1 for each in segments]
    units = unit_ranges(document, options.unit, np.concatenate(ends).tolist())
    players = choose_players(document, units, encoding.words_read, options.fixed)
    owners = [players.of_word[segment.places] for segment in segments]
    playing = [own[own != ALWAYS_PRESENT] for own in owners]
    if sum(map(len, playing)) > np.count_nonzero(players.of_word != ALWAYS_PRESENT):
        shared = SubstitutedSegments(removal, segments, weights, owners)
        return players, [game(shared, 1.0, slice(0, len(players)), players.of_word)]

    games = []
    for segment, weight, own, numbers in zip(segments, weights, owners, playing, strict=True):
        first, stop = int(numbers[0]), int(numbers[-1]) + 1
        local = np.where(own == ALWAYS_PRESENT, ALWAYS_PRESENT, own - first)
        alone = SubstitutedSegments(removal, [segment], np.ones(1), [local])
        games.append(game(alone, float(weight), slice(first, stop), local))
    return players, games
