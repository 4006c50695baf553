"""The table of reviews that a user searches, filters and sorts."""

from collections.abc import Sequence

import pandas as pd

from ..data import Example
from ..errors import WordshapError
from ..evaluation import evaluate, pair_agreement, predictions
from ..models import Model, load_model, twin_of
from ..progress import Progress
from .shipped import scores_for

ORDERS = {
    "id": ("id", True),
    "most agreement": ("lead", False),
    "least agreement": ("lead", True),
    "twins disagree most": ("twin_tau", True),
    "least confident": ("confidence", True),
}
"""Each order's column, and whether it ascends. ``lead`` is average precision less its chance."""
# Predictions are made unasked if they take a few seconds on a CPU.
_QUICK_TOKENS, _QUICK_MULTIPLICATIONS, _CHARACTERS_PER_TOKEN = 500_000, 3e11, 4
_AGREEMENT = ["average_precision", "average_precision_chance"]


def review_table(model: Model, examples: Sequence[Example], progress: Progress) -> pd.DataFrame:
    """Shipped scores where there are some, else predictions if they are quick, else only labels."""
    if (shipped := scores_for(model.name, examples)) is not None:
        return _with_lead(shipped)
    tokens = sum(len(example.text) for example in examples) / _CHARACTERS_PER_TOKEN
    if tokens <= _QUICK_TOKENS and tokens * model.cost <= _QUICK_MULTIPLICATIONS:
        return predictions(model, examples, progress)
    ids, labels = zip(*((example.id, example.label) for example in examples), strict=True)
    return pd.DataFrame({"id": ids, "label": labels, "confidence": float("nan")})


def _with_lead(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(lead=table["average_precision"] - table["average_precision_chance"])


def matching(examples: Sequence[Example], search: str) -> list[Example]:
    """The examples whose id or text holds every word of the search, in any letter case."""
    terms = search.casefold().split()
    if not terms:
        return list(examples)
    texts = (f"{example.id} {example.text}".casefold() for example in examples)
    pairs = zip(examples, texts, strict=True)
    return [example for example, text in pairs if all(term in text for term in terms)]


def filtered(
    table: pd.DataFrame,
    label: str | None,
    right: bool | None,
    confidence: tuple[float, float],
) -> pd.DataFrame:
    """A filter on what the table does not know, such as a regression's confidence, keeps all."""
    keep = table["confidence"].between(*confidence) | table["confidence"].isna()
    if label is not None:
        keep &= table["label"] == label
    if right is not None and "predicted" in table:
        keep &= table["correct"].eq(right).fillna(False)
    return table[keep]


def with_column(
    table: pd.DataFrame,
    column: str,
    model: Model,
    examples: dict[str, Example],
    progress: Progress,
) -> pd.DataFrame:
    """The table with a score that takes an explanation of each of its reviews."""
    chosen = [examples[id] for id in table["id"]]
    if column != "twin_tau":
        scores = evaluate(model, chosen, progress, faithfulness=False).reindex(columns=_AGREEMENT)
        return _with_lead(table.assign(**{name: scores[name].to_numpy() for name in _AGREEMENT}))
    if (twin := twin_of(model.name)) is None:
        raise WordshapError(
            f"{model.name} has no twin: choose an intrinsic or zero_intrinsic model."
        )
    pair = [model, load_model(twin)]
    return table.assign(twin_tau=pair_agreement(pair, chosen, progress))
