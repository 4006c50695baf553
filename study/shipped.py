"""The shipped models' scores on ERASER Movies' test split, keyed by review id."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from ..data import Example
from ..evaluation import subset, summarize
from ..models import DEFAULT_MODEL, LABELS_ONLY, MOVIE_MODELS, Card, model_card

FOLDER = Path(__file__).with_name("scores")
SCORED_MODELS = (DEFAULT_MODEL, LABELS_ONLY, *MOVIE_MODELS[1:])


def fingerprint(example: Example) -> int:
    """Tells a review from another dataset's text with the same id."""
    return zlib.crc32(ascii((example.words, example.label, example.rationale)).encode())


@cache
def model_scores(model: str) -> pd.DataFrame:
    """``evaluate``'s table, with each review's fingerprint and, for a twin, Kendall's tau."""
    return pd.read_csv(FOLDER / f"{model}.csv", dtype={"correct": "boolean"})


@cache
def model_summary(model: str, which: str = "all") -> pd.DataFrame:
    return summarize(subset(model_scores(model), which))


@cache
def scored_card(model: str) -> Card:
    """The card of the model that the scores came from."""
    return Card.load(FOLDER, f"{model}.json")


def overview() -> pd.DataFrame:
    """One row per model: what its card and its scores say."""
    rows = {}
    for model in SCORED_MODELS:
        card, means = scored_card(model), model_summary(model)["mean"]
        rows[model] = {
            "learned from rationales": card.learned_from_rationales,
            "validation accuracy": card.scores["val"]["accuracy"],
            "test accuracy": means["accuracy"],
            "kept share": card.scores["test"].get("kept_share"),
            "average precision": means["average_precision"],
            "token F1": means["token_f1"],
            "average precision, by sentence": means["sentence_average_precision"],
            "token F1, by sentence": means["sentence_token_f1"],
            "tau with twin": means.get("twin_tau"),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def tweet_summary() -> pd.DataFrame:
    return pd.read_csv(FOLDER / "tweets-bert.csv", index_col="metric")


def scores_for(model: str, examples: Sequence[Example]) -> pd.DataFrame | None:
    """The shipped rows for these examples, in their order, if every one has a row."""
    if model not in MOVIE_MODELS or any(example.split != "test" for example in examples):
        return None
    if scored_card(model) != model_card(model):  # it was trained again after it was scored
        return None
    table = model_scores(model).set_index("id").reindex([example.id for example in examples])
    same = table["fingerprint"].tolist() == [fingerprint(example) for example in examples]
    return table.reset_index() if same else None
