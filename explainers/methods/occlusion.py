"""Occlusion: what the output loses when one word alone is removed."""

import numpy as np

from ...errors import WordshapError
from ...options import Options
from ..game import Game
from .estimate import Estimate, Preview

_AT_ONCE = 512


def occlusion(game: Game, options: Options, preview: Preview) -> Estimate:
    # Removing a word changes only its own segment, so only that is evaluated again.
    game.expected = sum(each.size * each.words for each in game.segments) / game.words_read
    if options.budget and options.budget < game.expected:
        raise WordshapError(f"On this text occlusion needs a budget of {game.expected + 1:,.0f}.")
    full = game.ends()[:, 1]
    total = full.sum(axis=0)
    values = []
    for segment, own in zip(game.segments, full, strict=True):
        players = np.arange(segment.size)
        for removed in np.split(players, players[_AT_ONCE::_AT_ONCE]):
            (scores,) = game.play([(segment, removed[:, None] != players)])
            values.append(game.readout(total) - game.readout(total - own + segment.weight * scores))
    return Estimate(np.concatenate(values))
