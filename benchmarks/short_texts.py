"""The shipped models on short sentences: SST-2's development set, and our own by kind."""

import argparse
from dataclasses import replace

import pandas as pd

from ..data import Example, load_dataset
from ..evaluation import predictions, summarize
from ..models import MOVIE_MODELS, load_model
from .samples import TEXTS


def _accuracy(model: str, examples: list[Example]) -> str:
    row = summarize(predictions(load_model(model), examples)).loc["accuracy"]
    return f"{row['mean']:.3f} ({row['low']:.2f} to {row['high']:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sst2", help="SST-2's development set, a table with labels 0 and 1")
    parser.add_argument("models", nargs="*", default=MOVIE_MODELS)
    arguments = parser.parse_args()
    names = {"0": "negative", "1": "positive"}
    sets = {"SST-2": [replace(e, label=names[str(e.label)]) for e in load_dataset(arguments.sst2)]}
    kinds = pd.read_csv(TEXTS / "negation.tsv", sep="\t")["kind"]
    for kind, example in zip(kinds, load_dataset(TEXTS / "negation.tsv"), strict=True):
        sets.setdefault(kind, []).append(example)
    print(f"| Model | {' | '.join(sets)} |")
    for model in arguments.models:
        print(f"| {model} | {' | '.join(_accuracy(model, each) for each in sets.values())} |")


if __name__ == "__main__":
    main()
