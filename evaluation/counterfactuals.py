"""What if some words were gone, or the text were another?"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from ..data import Document, as_document
from ..errors import WordshapError
from ..explainers import Explanation
from ..explainers.game import Game
from ..explainers.removal import removal_rule
from ..models import DEFAULT_MODEL, as_model
from ..options import Options
from .plausibility import best_first


def what_if(
    text: str | Document,
    model: Any = DEFAULT_MODEL,
    *,
    remove: Iterable[int],
    removal: str = Options.removal,
    seed: int = Options.seed,
) -> np.ndarray:
    """Each label's probability without the words at these places, removed as ``explain`` does."""
    document, model, options = (
        as_document(text),
        as_model(model),
        Options(removal=removal, seed=seed),
    )
    present = np.ones(len(document.spans), dtype=bool)
    try:
        present[list(remove)] = False
    except IndexError as error:
        raise WordshapError(
            f"Give the words to remove by place, 0 to {len(present) - 1}."
        ) from error
    game = Game(document, model, removal_rule(options.removal, model, None, options.seed))
    return model.probabilities(game(present[None, : game.size])[0])


def top_words(scores: np.ndarray, count: int) -> set[int]:
    """The places of the words that speak most for the class."""
    return {int(place) for place in best_first(scores)[:count] if scores[place] > 0}


def unit_of_words(explanation: Explanation, document: Document) -> np.ndarray:
    """For each word, the place of the word, clause or sentence that holds it."""
    starts = [start for start, _ in explanation.spans]
    return np.searchsorted(starts, [start for start, _ in document.spans], side="right") - 1


def aligned(before: Sequence[str], after: Sequence[str]) -> list[tuple[int, int]]:
    """Each word's place in the two versions, in reading order; -1 where one lacks it."""
    places: list[tuple[int, int]] = []
    for change, a, a_stop, b, b_stop in SequenceMatcher(None, before, after).get_opcodes():
        old, new = range(a, a_stop), range(b, b_stop)
        if change == "equal":
            places += zip(old, new, strict=True)
        else:
            places += [(i, -1) for i in old] + [(-1, j) for j in new]
    return places
