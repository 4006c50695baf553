"""Computes what the package ships in this folder: ``python -m wordshap.study.build WHAT``.

For ``scores``, train the control first: ``wordshap train movies-bert-labels-only``.
"""

import argparse
import json
from collections.abc import Sequence
from typing import Any

from ..data import MOVIES, Example, load_dataset
from ..evaluation import evaluate, summarize
from ..evaluation.comparison import kendall_tau
from ..evaluation.scoring import scored_explanation
from ..models import MOVIE_MODELS, Model, load_model, twin_of
from ..models.training.splits import split_examples
from ..progress import Progress, terminal_progress, tracked
from ..storage import replacing, write_text
from . import leaderboard
from .baselines import RATIONALES_FILE, describe_rationales
from .findings import SHIPPED_FINDINGS, analyse
from .folder import open_study
from .shipped import FOLDER, SCORED_MODELS, fingerprint

# The models' answers would fill the cache, and push out the explanations that twin_tau needs.
_CHOICES: dict[str, Any] = {"faithfulness": False, "keep_evaluations": False}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("scores", "leaderboard", "findings", "baselines"))
    parser.add_argument("models", nargs="*")
    parser.add_argument("--movies", default=MOVIES)
    parser.add_argument("--tweets", default="tweets")
    parser.add_argument("--reviews", type=int, default=199, help="of the leaderboard's sample")
    arguments = parser.parse_args()
    with terminal_progress() as progress:
        if arguments.what == "findings":
            write_text(SHIPPED_FINDINGS, json.dumps(analyse(open_study()).records()) + "\n")
        elif arguments.what == "baselines":
            table = describe_rationales(load_dataset(arguments.movies, "test"))
            write_text(RATIONALES_FILE, table.to_csv(index=False, float_format="%.4f"))
        elif arguments.what == "leaderboard":
            for name in arguments.models or MOVIE_MODELS:
                reviews = load_dataset(arguments.movies, "test")
                leaderboard.build(name, reviews, arguments.reviews, progress)
        else:
            for name in arguments.models or [*SCORED_MODELS, "tweets-bert"]:
                _score(name, arguments.movies, arguments.tweets, progress)


def twin_tau(pair: Sequence[Model], review: Example) -> float:
    """Kendall's tau toward one class, from the explanations that ``evaluate`` has cached.

    With two classes, the values toward one are the negatives of those toward the other.
    """
    first, second = (scored_explanation(review, model) for model in pair)
    tau = kendall_tau(first, second)
    return tau if first.target == second.target else -tau


def _score(name: str, movies: str, tweets: str, progress: Progress) -> None:
    if name == "tweets-bert":
        # The test tweets have no selected spans, and a neutral tweet's span is all of it.
        held_out = split_examples(load_dataset(tweets))["val"]
        polar = [tweet for tweet in held_out if tweet.label != "neutral"]
        table = summarize(evaluate(name, polar, progress, **_CHOICES)).reset_index(names="metric")
    else:
        reviews = load_dataset(movies, "test")
        table = evaluate(name, reviews, progress, **_CHOICES).drop(columns="notes")
        table["fingerprint"] = [fingerprint(review) for review in reviews]
        if twin := twin_of(name):
            pair = [load_model(name), load_model(twin)]
            table["twin_tau"] = [twin_tau(pair, each) for each in tracked(reviews, progress, twin)]
    with replacing(FOLDER / f"{name}.csv") as draft:
        table.to_csv(draft, index=False, float_format="%.4f")
    # Beside the scores goes the card of the model that they came from.
    card = load_model(name).card
    assert card
    write_text(FOLDER / f"{name}.json", card.to_json())


if __name__ == "__main__":
    main()
