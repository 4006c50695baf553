"""What if some words were gone, or the text were another?"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from numbers import Integral
from typing import Any

import numpy as np

from ..data import Document, Text, as_document
from ..errors import WordshapError
from ..explainers import Explanation
from ..explainers.game import Game
from ..models import DEFAULT_MODEL, load_model
from ..options import Options
from .plausibility import best_first


def what_if(
    text: Text,
    model: Any = DEFAULT_MODEL,
    *,
    remove: Iterable[int],
    removal: str = Options.removal,
    unit: str = Options.unit,
    seed: int = Options.seed,
    background: Iterable[str] | None = Options.background,
) -> np.ndarray:
    """The model's answer for each label once some words are removed, as ``explain`` removes them.

    With ``removal="delete"`` this is what ``predict`` gives for the text that is left.

    Args:
        text: A string, a tuple of two strings for a pair, or an Example from a dataset.
        model: A loaded model, or anything that ``load_model`` takes.
        remove: Places in the ``words`` of an Explanation with the same unit, counted from 0.
        removal: "mask", "delete", "replace" or "infill".
        unit: What the places count: "word", "clause" or "sentence".
        seed: Fixes the words that "replace" draws.
        background: The texts that "replace" draws words from. By default the bundled reviews.
    """
    texts: Any = background  # Options makes a tuple of them
    options = Options(removal=removal, unit=unit, seed=seed, background=texts)
    if unit == "phrase":
        raise WordshapError("Give a phrase's words by place: see the explanation's inner_ranges.")
    model = load_model(model)
    game = Game(as_document(text), model, options)
    present = np.ones(len(game.players.units), dtype=bool)
    places = list(remove)
    if not all(
        isinstance(at, Integral) and -len(present) <= int(at) < len(present) for at in places
    ):
        raise WordshapError(f"Give the {unit}s to remove by place, 0 to {len(present) - 1}.")
    present[places] = False
    return np.asarray(model.head.outputs(game.scores(present[game.players.playing])[0]))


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
