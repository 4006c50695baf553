"""The attribution methods. Each sees a Game, and nothing of the model behind it."""

from pkgutil import resolve_name

import numpy as np

from ...errors import WordshapError
from ...options import METHODS, Options
from ..game import Game
from .estimate import Estimate, Preview


def run_method(game: Game, options: Options, preview: Preview) -> Estimate:
    """Run one of ``METHODS``, or a user's function from a Game to one value for each player."""
    if isinstance(options.method, str):
        method = resolve_name(f"{__name__}.{METHODS[options.method].function}")
        estimate: Estimate = method(game, options, preview)
        return estimate
    answer = options.method(game)
    problem = f"The method {options.method_name} must return one finite number for each of the"
    problem += f" game's {game.size:,} players."
    try:
        values = np.array(answer, dtype=float)
    except (TypeError, ValueError) as error:
        raise WordshapError(problem) from error
    if values.shape != (game.size,) or not np.isfinite(values).all():
        raise WordshapError(problem)
    return Estimate(values)
