"""Occlusion: what the output loses when one word alone is removed."""

import numpy as np

from ...errors import WordshapError
from ...options import Options
from ..game import Game
from ..readout import Readout
from .estimate import Estimate, Preview

_AT_ONCE = 512


def occlusion(game: Game, readout: Readout, options: Options, preview: Preview) -> Estimate:
    # Removing a word changes only its own segment, so only that is evaluated again.
    game.expected = (
        sum(p.size * len(p.segment.words) for p in game.segments) / game.reading.words_read
    )
    if options.budget and options.budget < game.expected:
        raise WordshapError(f"On this text occlusion needs a budget of {game.expected + 1:,.0f}.")
    full = game.ends()[:, 1]
    total = full.sum(axis=0)
    values = []
    for part, own in zip(game.segments, full, strict=True):
        players = np.arange(part.size)
        for removed in np.split(players, players[_AT_ONCE::_AT_ONCE]):
            (scores,) = game.play([(part, removed[:, None] != players)])
            values.append(readout(total) - readout(total - own + part.weight * scores))
    return Estimate(np.concatenate(values))
