"""The shipped models on short sentences: SST-2's development set, and our own by kind."""

import argparse

import numpy as np
import pandas as pd

from ..data import Example, load_dataset
from ..evaluation import predictions, summarize
from ..models import MOVIE_MODELS, Model, load_model
from .samples import TEXTS

_NEGATIONS = {"not", "n't", "no", "never", "nothing", "neither", "nor", "without", "hardly"}
_CONTRASTS = {"but", "although", "though", "yet", "despite", "however"}


def _accuracy(model: Model, examples: list[Example]) -> str:
    """A tie is no prediction, so it counts as wrong."""
    row = summarize(predictions(model, examples)).loc["accuracy"]
    return f"{row['mean']:.3f} ({row['low']:.2f} to {row['high']:.2f})"


def _masks(model: Model, examples: list[Example]) -> list[str]:
    """The generator's mean kept share, and the number of sentences of which it keeps nothing."""
    if model.rationale(examples[0]) is None:
        return ["", ""]
    shares = np.array([np.mean(model.rationale(example) or ()) for example in examples])
    return [f"{shares.mean():.0%}", str(np.sum(shares == 0))]


def _holding(words: set[str], examples: list[Example]) -> list[Example]:
    """SST-2's sentences are in lower case, with a space between any two tokens."""
    return [example for example in examples if words & set(example.text.split())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sst2", help="a table of SST-2's sentences, with labels 0 and 1")
    parser.add_argument("models", nargs="*", default=MOVIE_MODELS)
    parser.add_argument(
        "--validation", action="store_true", help="use the sentences that settings are chosen on"
    )
    arguments = parser.parse_args()
    sst2 = load_dataset(arguments.sst2, labels={0: "negative", 1: "positive"})
    sets = {
        "SST-2": sst2,
        "SST-2 with a negation": _holding(_NEGATIONS, sst2),
        "SST-2 with a contrast": _holding(_CONTRASTS, sst2),
    }
    ours = TEXTS / ("negation_validation.tsv" if arguments.validation else "negation.tsv")
    for kind, example in zip(pd.read_csv(ours, sep="\t")["kind"], load_dataset(ours), strict=True):
        sets.setdefault(kind, []).append(example)
    headings = [f"{name} ({len(examples)})" for name, examples in sets.items()]
    print(f"| Model | {' | '.join(headings)} | SST-2 words kept | Nothing kept |")
    for name in arguments.models:
        model = load_model(name)
        cells = [_accuracy(model, each) for each in sets.values()] + _masks(model, sets["SST-2"])
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
