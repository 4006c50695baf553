"""What an estimator returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ...errors import WordshapError
from ...options import MAX_BUDGET, Options
from ..game import Game

# These methods hold a matrix of whole-text coalitions, or take time by the square of the length.
MAX_PLAYERS = 3_000
MAX_CELLS = 30_000_000


class Interaction(NamedTuple):
    """What two words do together, beyond what each does alone."""

    first: int
    second: int
    value: float


@dataclass(frozen=True)
class Estimate:
    values: np.ndarray
    errors: np.ndarray | None = None
    kind: Literal["shapley", "owen"] | None = None
    interactions: tuple[Interaction, ...] = ()
    exact: bool = False
    """Whether every coalition that the values depend on was evaluated."""
    total_errors: np.ndarray | None = None
    """With ``errors``: for each of the game's segments, the standard error of its values' sum."""
    bonds: np.ndarray | None = None
    """For each player, how strongly the players just before it interact with those from it on."""
    coarse: "Coarse | None" = None


class Coarse(NamedTuple):
    """The game whose players are the sentences, and its values."""

    game: Game
    estimate: Estimate


Preview = Callable[[Callable[[], Estimate]], None]
"""Offered a way to compute the estimate so far, which it may use or pass over."""


def whole_text_budget(game: Game, options: Options, default: int, least: int) -> int:
    """The evaluations for a method that plays the whole text at once, within its limits."""
    if game.size > MAX_PLAYERS:
        raise WordshapError(
            f"The method {options.method} takes up to {MAX_PLAYERS:,} {options.unit}s, and this"
            f" text has {game.size:,}. Use the method auto, or larger units."
        )
    budget, most = options.budget or default, min(MAX_CELLS // game.size, MAX_BUDGET)
    if not least <= budget <= most:
        raise WordshapError(
            f"On this text the method {options.method} needs a budget from {least:,} to {most:,}."
        )
    game.expected = budget
    return budget
