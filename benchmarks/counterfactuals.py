"""Measures ``counterfactual`` against exhaustive search on sentences, and greedy search on reviews.

python -m wordshap.benchmarks.counterfactuals sentences --data sst2_dev.tsv [--model M]
python -m wordshap.benchmarks.counterfactuals reviews --data movies.tar.gz --split test
"""

import argparse
import time
from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from ..data import Document, load_dataset
from ..evaluation import counterfactual, mean_interval
from ..explainers import Game, explain
from ..models import DEFAULT_MODEL, Model, load_model
from ..options import Options

_MOST_WORDS = 14
_BATCH = 256


class Deletions:
    """The lead of the predicted class once words are deleted. It shares no code with the search."""

    def __init__(self, model: Model, document: Document) -> None:
        self.game = Game(document, model, Options(removal="delete"))
        self.words = self.game.size
        self.label = int(model.predict([document]).argmax())

    def leads(self, deletions: Iterable[Iterable[int]]) -> np.ndarray:
        present = np.array([~np.isin(range(self.words), list(each)) for each in deletions])
        scores = self.game.scores(present)
        return scores[:, self.label] - np.delete(scores, self.label, axis=1).max(axis=1)

    def exhaustive(self) -> float:
        """The true minimum, or NaN if no deletion that leaves a word flips the prediction."""
        for size in range(1, self.words):
            if (self.leads(combinations(range(self.words), size)) < 0).any():
                return size
        return np.nan

    def in_order(self, order: np.ndarray) -> float:
        """Delete the words in this order until the prediction flips."""
        for start in range(1, self.words, _BATCH):
            sizes = np.arange(start, min(start + _BATCH, self.words))
            if (flipped := self.leads(order[:size] for size in sizes) < 0).any():
                return int(sizes[flipped.argmax()])
        return np.nan

    def stepwise(self, most: int) -> float:
        """At each step, try every word and delete the one that lowers the lead most."""
        deleted: list[int] = []
        while len(deleted) < min(most, self.words - 1):
            others = [word for word in range(self.words) if word not in deleted]
            leads = self.leads([*deleted, word] for word in others)
            deleted.append(others[leads.argmin()])
            if leads.min() < 0:
                return len(deleted)
        return np.nan


def _ours(model: Model, document: Document) -> dict[str, float]:
    start = time.process_time()
    found = counterfactual(document, model, cache=False)
    return {
        "words": len(document.spans),
        "ours": len(found.edits) if found else np.nan,
        "evaluations": found.evaluations if found else np.nan,
        "seconds": time.process_time() - start,
    }


def sentences(model: Model, texts: list[Document]) -> None:
    rows = [_ours(model, text) | {"minimum": Deletions(model, text).exhaustive()} for text in texts]
    table = pd.DataFrame(rows)
    possible = table.dropna(subset="minimum")
    print(table.mean().round(2).to_string())
    print(f"{len(possible)} of {len(table)} sentences can be flipped.")
    print(f"The true minimum was found for {(possible['ours'] == possible['minimum']).sum()}.")


def reviews(model: Model, texts: list[Document], most_steps: int) -> None:
    rows = []
    for text in texts:
        row, deletions = _ours(model, text), Deletions(model, text)
        row["by value"] = deletions.in_order(np.argsort(-explain(text, model).values))
        if row["by value"] <= most_steps:
            row["stepwise"] = deletions.stepwise(2 * most_steps)
        print(row, flush=True)
        rows.append(row)
    table = pd.DataFrame(rows).reindex(columns=[*rows[0].keys() - {"stepwise"}, "stepwise"])
    print(table.mean().round(2).to_string())
    for greedy in ("by value", "stepwise"):
        both = table[["ours", greedy]].dropna()
        saved = both[greedy] - both["ours"]
        mean, low, high = mean_interval(saved)
        print(
            f"Greedy {greedy}, on {len(both)} reviews: {both[greedy].mean():.1f} words against"
            f" {both['ours'].mean():.1f}, so {mean:.1f} more ({low:.1f} to {high:.1f}). It needs"
            f" more on {(saved > 0).sum()} reviews and fewer on {(saved < 0).sum()}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("sentences", "reviews"))
    parser.add_argument("--data", required=True)
    parser.add_argument("--split")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--count", type=int, default=100, help="of the texts, drawn at random")
    parser.add_argument(
        "--most-steps",
        type=int,
        default=20,
        help="stepwise greedy is slow, so it runs only where this many words by value flip",
    )
    arguments = parser.parse_args()
    model, examples = load_model(arguments.model), load_dataset(arguments.data, arguments.split)
    texts: list[Document] = [
        examples[at] for at in np.random.default_rng(0).permutation(len(examples))
    ]
    if arguments.what == "sentences":
        texts = [text for text in texts if 1 < len(text.spans) <= _MOST_WORDS]
    texts = [
        text
        for text in texts[: arguments.count]
        if model.head.predicted(model.predict_scores(text)[0]) is not None
    ]
    if arguments.what == "sentences":
        sentences(model, texts)
    else:
        reviews(model, texts, arguments.most_steps)


if __name__ == "__main__":
    main()
