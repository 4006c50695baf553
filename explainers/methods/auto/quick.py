"""The method for surveys: rough Shapley values, whose errors average out over many texts."""

import math
from dataclasses import replace

import numpy as np

from ....errors import WordshapError
from ....options import Options
from ...game import Game
from ..estimate import Estimate, Preview
from .adaptive_run import uses_gradients
from .estimator import auto
from .limits import default_evaluations
from .owen import Contexts
from .run import segment_seed

_GRADIENT_BUDGET = 40


def quick(game: Game, options: Options, preview: Preview) -> Estimate:
    """Add each segment's players in a random order, and again in reverse. This is unbiased.

    Such a walk through a long text is dear, so ``auto`` stands in where it costs less.
    """
    cost = 2 * sum(segment.size * segment.words for segment in game.segments) / game.words_read
    if options.budget is None:
        longest = max(game.segments, key=lambda segment: segment.size)
        if game.is_costly and uses_gradients(game, longest):
            return auto(game, replace(options, budget=_GRADIENT_BUDGET), preview)
        if cost > default_evaluations(game, longest, options.tolerance):
            return auto(game, options, preview)
    walks = int((options.budget or cost) // cost)
    if not walks:
        raise WordshapError(f"On this text the method quick needs a budget of {math.ceil(cost):,}.")
    game.expected = walks * cost
    contexts = Contexts(game.ends(), game.readout, options.seed)
    generators = [np.random.default_rng(segment_seed(options, each)) for each in game.segments]
    values = sum(_walk(game, contexts, generators) for _ in range(walks)) / walks
    return Estimate(np.asarray(values), kind=contexts.kind(game.size))


def _walk(game: Game, contexts: Contexts, generators: list[np.random.Generator]) -> np.ndarray:
    """Each player's mean contribution on the way there and back."""
    segments = game.segments
    places = [rng.permutation(each.size) for rng, each in zip(generators, segments, strict=True)]
    played = game.play(list(zip(segments, map(_steps, places), strict=True)))
    values = []
    for index, (segment, scores) in enumerate(zip(segments, played, strict=True)):
        worth = contexts.worth(index, segment.weight * scores).mean(axis=-1)
        # Players join until all are present, and then they leave in the same order.
        gains, losses = np.split(np.diff(worth, append=worth[0]), 2)
        values.append((gains - losses)[places[index]] / 2)
    return np.concatenate(values)


def _steps(places: np.ndarray) -> np.ndarray:
    """The coalitions on the way from no player to all but one, and then their complements."""
    forward = places < np.arange(len(places))[:, None]
    return np.vstack([forward, ~forward])
