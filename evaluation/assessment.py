"""``evaluate``: a model's predictions, and how plausible and faithful its explanations are."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data import Example, as_examples
from ..errors import WordshapError
from ..explainers import Explanation
from ..explainers.assembly import DELETED_NOTE
from ..models import Model, load_model
from ..progress import Progress, silent, tracked
from .faithfulness import Erasure, erase
from .findings import counted_notes
from .scoring import predictions, ranking, rationale_scores, scored_explanation, scored_words

_NO_PREDICTION = "The model makes no prediction, so faithfulness is not scored."
OnErasure = Callable[[Example, Explanation, Erasure], None]


def evaluate(
    model: Any,
    examples: Any,
    progress: Progress = silent,
    *,
    faithfulness: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Score a model's predictions, and how faithful and plausible its explanations are.

    Args:
        model: A loaded model, or anything that ``load_model`` takes.
        examples: A dataset's Examples, or anything that ``load_dataset`` takes.
        progress: Called with the share done and a description, as the work goes on.
        faithfulness: Whether to measure comprehensiveness and sufficiency (DeYoung et al. 2020).
            Without it, only the texts that have a rationale are explained.
        **options: ``explain``'s keywords, except the target, which is the model's prediction.

    Returns:
        One row per example, with its explanation's ``relative_error`` and ``notes``. The table's
        ``attrs["notes"]`` lists each kind of note once, with the number of texts that have it.
    """
    examples, model = as_examples(examples, skip_empty=True), load_model(model, progress)
    return assess(model, examples, progress, faithfulness, options)


def assess(
    model: Model,
    examples: Sequence[Example],
    progress: Progress,
    faithfulness: bool,
    options: dict[str, Any],
    on_erasure: OnErasure | None = None,
) -> pd.DataFrame:
    """``evaluate``'s table. ``on_erasure`` is given what lies behind each text's faithfulness."""
    if options.get("target") is not None:
        raise WordshapError("These scores always explain the predicted class: give no target.")
    rows, notes_by_id = [], []
    for number, example in enumerate(tracked(examples, progress, "Explaining")):
        row: dict[str, Any] = {}
        notes: list[str] = []
        if faithfulness or example.has_rationale:
            e = scored_explanation(example, model, **options)
            notes += [note for note in e.notes if note != DELETED_NOTE]
            if faithfulness:
                erasure, by_lot = _erasures(model, example, e, number)
                row |= erasure.measures()
                row |= {f"{name}_chance": fall for name, fall in by_lot.measures().items()}
                if erasure.answer is None:
                    notes.append(_NO_PREDICTION)
                if on_erasure:
                    on_erasure(example, e, erasure)
            if example.has_rationale:
                row |= rationale_scores(e, example, model.rationale(example))
            row |= {"relative_error": e.relative_error, "notes": " ".join(notes) or None}
        rows.append(row)
        notes_by_id.append((example.id, notes))
    table = predictions(model, examples, progress).join(pd.DataFrame(rows))
    table.attrs["notes"] = counted_notes(notes_by_id)
    return table


def _erasures(model: Model, example: Example, e: Explanation, seed: int) -> list[Erasure]:
    """For the explanation's ranking of the words, and for a random one."""
    words = scored_words(e, example)
    scores = ranking(e, example)[words]
    by_lot = np.random.default_rng(seed).random(len(scores))
    return [erase(model, example, each, words, e.fixed, e.target) for each in (scores, by_lot)]
