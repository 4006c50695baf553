"""Computes the shipped scores: ``python -m wordshap.study.build [MODEL ...]``.

Train the control first: ``wordshap train movies-bert-labels-only``.
"""

import argparse

import pandas as pd

from ..data import MOVIES, load_dataset
from ..evaluation import evaluate, pair_agreement, summarize
from ..models import load_model, twin_of
from ..models.training.splits import split_examples
from ..progress import terminal_progress
from ..storage import replacing
from .shipped import FOLDER, SCORED_MODELS, fingerprint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[*SCORED_MODELS, "tweets-bert"])
    parser.add_argument("--movies", default=MOVIES)
    parser.add_argument("--tweets", default="tweets")
    arguments = parser.parse_args()
    for name in arguments.models:
        with terminal_progress() as progress:
            if name == "tweets-bert":
                # The test tweets have no selected spans, and a neutral tweet's span is all of it.
                held_out = split_examples(load_dataset(arguments.tweets))["val"]
                tweets = [tweet for tweet in held_out if tweet.label != "neutral"]
                table = summarize(evaluate(name, tweets, progress)).reset_index(names="metric")
            else:
                reviews = load_dataset(arguments.movies, "test")
                table = evaluate(name, reviews, progress)
                table["fingerprint"] = [fingerprint(review) for review in reviews]
                if twin := twin_of(name):
                    pair = [load_model(name), load_model(twin)]
                    table["twin_tau"] = pair_agreement(pair, reviews, progress)
        _save(name, table)


def _save(name: str, table: pd.DataFrame) -> None:
    """Beside the scores goes the card of the model that they came from."""
    card = load_model(name).card
    assert card
    with replacing(FOLDER / f"{name}.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.4f")
    with replacing(FOLDER / f"{name}.json") as draft:
        draft.write_text(card.to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
