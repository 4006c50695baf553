"""The smallest change to a text that flips a model's prediction."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...data import Document, Example, Text, as_document
from ...errors import WordshapError
from ...explainers import Explanation, explain
from ...models import DEFAULT_MODEL, Model, load_model
from ...options import EDITS, Options
from ...progress import Progress, silent
from .edits import as_typed, candidate_edits, edited
from .goal import Goal
from .result import Counterfactual
from .search import LEAST_MARGIN, Edits, Search
from .trials import Trials

# Without a budget, a search takes about this much work, within these numbers of evaluations.
_MULTIPLICATIONS, _LEAST_BUDGET, _MOST_BUDGET = 6e11, 200, 2_000
_GUIDE_SHARE, _MOST_GUIDE_BUDGET = 0.125, 256


def counterfactual(
    text: Text,
    model: Any = DEFAULT_MODEL,
    target: str | None = None,
    *,
    edit: str = "delete",
    fixed: int | None = None,
    budget: int | None = None,
    seed: int = Options.seed,
    cache: bool = True,
    progress: Progress = silent,
) -> Counterfactual | None:
    """Find the fewest words to delete or replace so that the model predicts another class.

    The search is guided by Shapley values and interactions. Its answer is confirmed by ``predict``,
    and undoing any one edit loses the flip, as in Martens and Provost (2014).

    Args:
        text: A string, a tuple of two strings for a pair, or an Example from a dataset.
        model: A loaded model, or anything that ``load_model`` takes.
        target: The class to reach, in any letter case. By default any other class will do.
        edit: "delete", or "replace" to use a masked language model's suggestions (English only).
        fixed: The part of a pair to leave as it is: 0 or 1. By default that is an ERASER query.
        budget: The most changed texts to try. By default 200 to 2,000, by the model's size. The
            check that no edit is needless is always finished, even if that takes more.
        seed: Fixes the random draws of the explanation that guides the search.
        cache: Whether that explanation uses the cache on disk.
        progress: Called with the share done and a description, as the work goes on.

    Returns:
        The smallest change that was found, or None if none was found within the budget.
    """
    if edit not in EDITS:
        raise WordshapError(f"Unknown edit {edit!r}: choose from {', '.join(EDITS)}.")
    Options(budget=budget, seed=seed, fixed=fixed)  # it checks them
    document, model = as_document(text), load_model(model, progress)
    if fixed is None and isinstance(document, Example) and document.annotated_words.start:
        fixed = 0
    (before,) = model.predict_scores([document])
    goal = Goal(model, before, target)
    budget = budget or default_budget(model, document)
    guide = explain(
        document,
        model,
        target=model.labels[goal.label],
        scale="log-odds" if model.head.has_probabilities else None,
        budget=int(np.clip(budget * _GUIDE_SHARE, 2, _MOST_GUIDE_BUDGET)),
        seed=seed,
        interactions=True,
        fixed=fixed,
        cache=cache,
        progress=lambda share, doing: progress(share * _GUIDE_SHARE, doing),
    )
    candidates = candidate_edits(document, guide, goal, edit, budget)
    if not candidates:
        return None
    trials = Trials(model, document, candidates, goal, budget, guide.evaluations, progress)
    sentence_starts = [first for first, _ in document.sentences]
    places = [each.place for each in candidates]
    search = Search(
        trials.margins,
        places,
        np.searchsorted(sentence_starts, places, side="right").tolist(),
        _interacting(guide, places) if edit == "delete" else [],
        budget - guide.evaluations,
    )
    if (found := search.run()) is None:
        return None
    edits = tuple(sorted(candidates[number] for number in found))
    changed = edited(document, edits)
    (after,) = model.predict_scores([changed])
    if goal.margin(after) <= LEAST_MARGIN / 2:
        raise WordshapError(
            f"{model.name} gave two different answers for one text, so no flip can be confirmed."
        )
    notes = model.notes(document)
    if changed.presplit and goal.margin(model.predict_scores([as_typed(changed)])[0]) <= 0:
        notes.append(
            "The flip holds with the dataset's own words and sentences. As a plain string the"
            " changed text is split in another way, and does not flip."
        )
    return Counterfactual(
        edits=edits,
        original=document,
        document=changed,
        predicted_before=model.head.predicted(before),
        predicted=model.head.predicted(after),
        labels=model.labels,
        outputs_before=model.head.outputs(before),
        outputs=model.head.outputs(after),
        probabilities=model.head.outputs(after) if model.head.has_probabilities else None,
        smallest=len(edits) == 1 or (edit == "delete" and search.is_settled),
        evaluations=guide.evaluations + len(search.margins),
        model=model.name,
        notes=tuple(notes),
    )


def default_budget(model: Model, document: Document) -> int:
    affordable = _MULTIPLICATIONS / (max(model.cost, 1) * len(document.spans))
    return int(np.clip(affordable, _LEAST_BUDGET, _MOST_BUDGET))


def _interacting(guide: Explanation, places: Sequence[int]) -> list[Edits]:
    return [
        frozenset([places.index(first), places.index(second)])
        for first, second, _ in guide.interactions
    ]
