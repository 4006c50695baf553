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
    "most agreement": ("average_precision", False),
    "least agreement": ("average_precision", True),
    "twins disagree most": ("twin_tau", True),
    "least confident": ("confidence", True),
}


def review_table(model: Model, examples: Sequence[Example], progress: Progress) -> pd.DataFrame:
    """Shipped scores where there are some; otherwise predictions alone."""
    shipped = scores_for(model.name, examples)
    return predictions(model, examples, progress) if shipped is None else shipped


def filtered(
    table: pd.DataFrame,
    examples: dict[str, Example],
    search: str,
    label: str | None,
    right: bool | None,
    confidence: tuple[float, float],
) -> pd.DataFrame:
    keep = table["confidence"].between(*confidence)
    if label is not None:
        keep &= table["label"] == label
    if right is not None:
        keep &= table["correct"].eq(right).fillna(False)
    if terms := search.casefold().split():
        texts = (f"{id} {examples[id].text}".casefold() for id in table["id"])
        keep &= pd.Series([all(term in text for term in terms) for text in texts], table.index)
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
        scores = evaluate(model, chosen, progress).reindex(columns=[column])
        return table.assign(**{column: scores[column].to_numpy()})
    if (twin := twin_of(model.name)) is None:
        raise WordshapError(
            f"{model.name} has no twin: choose an intrinsic or zero_intrinsic model."
        )
    pair = [model, load_model(twin)]
    return table.assign(twin_tau=pair_agreement(pair, chosen, progress))
