"""The shipped leaderboards: ``wordshap.leaderboard`` on ERASER Movies' whole test reviews."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ..data import Example
from ..evaluation import Leaderboard, leaderboard
from ..models import DEFAULT_MODEL, MOVIE_MODELS
from ..progress import Progress, silent

FOLDER = Path(__file__).with_name("leaderboard")
ENTRANTS = ("auto", "auto-by-phrase", "partition", "lime", "occlusion", "integrated-gradients")
EQUAL_BUDGET = 100
"""Evaluations: about what auto spends on a review by default."""
CHECKS = 3


def build(
    model: str, reviews: Sequence[Example], count: int, progress: Progress = silent
) -> Leaderboard:
    """Bring the model's file up to ``count`` reviews. Delete the file to start anew."""
    is_default = model == DEFAULT_MODEL
    return leaderboard(
        reviews,
        model,
        ENTRANTS,
        limit=count,
        equal_budget=EQUAL_BUDGET if is_default else False,
        checks=CHECKS if is_default else 0,
        checkpoint=FOLDER / f"{model}.json",
        cache=False,
        progress=progress,
    )


def ranked_models() -> list[str]:
    return [model for model in MOVIE_MODELS if (FOLDER / f"{model}.json").exists()]


@cache
def shipped(model: str) -> Leaderboard:
    return Leaderboard.load(FOLDER / f"{model}.json")
