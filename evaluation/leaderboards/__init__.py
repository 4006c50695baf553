"""Ranks attribution methods on one model and one dataset."""

from .contest import Contest, leaderboard
from .entrants import BASELINES, default_methods
from .measures import MEASURES
from .results import Leaderboard

__all__ = ["BASELINES", "MEASURES", "Contest", "Leaderboard", "default_methods", "leaderboard"]
