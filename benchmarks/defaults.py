"""What default settings give: their error, their intervals' coverage, and their time.

Times are processor time on one thread.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from ..data import MOVIES
from ..explainers import explain
from ..models import DISTILBERT_SST2, SHIPPED
from . import samples
from .cases import Case

_SENTENCE_PAIRS = 256
_MOST_REFERENCE_WORDS = 200  # beyond this, a reference for a large network is too dear


def _groups(source: str) -> Iterator[tuple[str, list[Case]]]:
    large = DISTILBERT_SST2
    yield "DistilBERT, 13 words", [Case(large, each, 2_048) for each in samples.short_sentences()]
    yield "DistilBERT, 19 to 39 words", [Case(large, t, 8_192) for t in samples.long_sentences()]
    for text in [*samples.passages(source), *samples.reviews(source, 1)]:
        pairs = 2_048 if len(text.spans) <= _MOST_REFERENCE_WORDS else 0
        yield f"DistilBERT, {len(text.spans)} words of a review", [Case(large, text, pairs)]
    for model in SHIPPED:
        yield f"{model}, sentences", [Case(model, each, 2_048) for each in samples.sentences(6)]
    for model in SHIPPED:
        yield f"{model}, a review", [Case(model, samples.reviews(source, 2)[0], 1_024)]


def _measure(case: Case, seed: int) -> list[float]:
    """A figure that does not apply is NaN."""
    pictures: list[float] = []
    started = time.process_time()
    e = explain(
        case.document,
        case.model,
        seed=seed,
        cache=False,
        on_estimate=lambda _: pictures.append(time.process_time() - started),
    )
    seconds, by_sentence = time.process_time() - started, np.nan
    assert e.errors is not None and e.relative_error is not None
    if e.coarse:
        sentences = replace(case, unit="sentence", reference_pairs=_SENTENCE_PAIRS)
        by_sentence = sentences.error(e.coarse.values)
    first_picture = pictures[0] / seconds if pictures else np.nan
    error = reference = coverage = np.nan
    if case.reference_pairs:
        error, reference = case.error(e.values), case.truth_error
        coverage = case.coverage(e.values, e.errors)
    errors = [error, e.relative_error, reference, by_sentence]
    return [*errors, coverage, e.evaluations, seconds, first_picture]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="measure the rows with this in their name")
    parser.add_argument("--movies", default=MOVIES)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print(
        "| Work | Error | Claimed | Reference | Sentence error | Coverage | Evaluations | Seconds"
        " | First picture |"
    )
    forms = [".3f"] * 4 + [".0%", ",.0f", ".2f", ".0%"]
    for name, cases in _groups(arguments.movies):
        if arguments.only in name:
            explain("Warm up.", cases[0].model, cache=False)
            rows = [_measure(case, seed) for case in cases for seed in range(arguments.seeds)]
            means = np.ma.masked_invalid(rows).mean(axis=0).tolist()
            cells = ["" if x is None else format(x, f) for x, f in zip(means, forms, strict=True)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
