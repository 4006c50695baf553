"""Integrated gradients (Sundararajan et al. 2017), from the masked text to the real one."""

import numpy as np

from ...options import Options
from ..game import Game
from .estimate import Estimate, Preview

_STEPS, _MOST_STEPS = 50, 1000


def integrated_gradients(game: Game, options: Options, preview: Preview) -> Estimate:
    """The integral is taken by Gauss-Legendre quadrature, which is Captum's default too."""
    steps = game.expected = min(options.budget or _STEPS, _MOST_STEPS)
    nodes, weights = np.polynomial.legendre.leggauss(int(steps))
    path = np.repeat((nodes[:, None] + 1) / 2, game.size, axis=1)
    return Estimate(weights / 2 @ game.gradients(path))
