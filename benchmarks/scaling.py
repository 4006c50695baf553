"""Time and peak memory as the text grows tenfold, each size in a process of its own."""

import argparse
import multiprocessing
import resource
import time
import zlib
from functools import cache
from itertools import product

import numpy as np
from scipy.special import expit

from ..data import MOVIES, load_dataset
from ..data.words import word_spans
from ..explainers import explain

_SIZES = {
    "movies-bert": (300, 3_000, 30_000),
    "lstm-intrinsic": (300, 3_000),
}


def _measure(model: str, texts: list[str]) -> tuple[float, float]:
    import torch

    torch.set_num_threads(1)
    explain("Warm up. On two sentences.", model, cache=False)
    started = time.process_time()
    for text in texts:
        explain(text, model, cache=False)
    seconds = (time.process_time() - started) / len(texts)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # from KiB


def _cheap_function(whole: str, starts: list[int]) -> None:
    """The time that is ours, outside a function that adds up a weight for every tenth word."""
    inside = [0.0]

    def predict(texts: list[str]) -> np.ndarray:
        started = time.process_time()
        logits = [sum(map(_weight, text.split())) for text in texts]
        inside[0] += time.process_time() - started
        return np.asarray(expit(logits))

    print("| Budget | Words | Evaluations | Claimed error | Our own time |")
    for budget, size in product((None, 1_000), (300, 3_000)):
        inside[0], started = 0.0, time.process_time()
        e = explain(whole[: starts[size]], predict, budget=budget, scale="log-odds")
        own = time.process_time() - started - inside[0]
        print(f"| {budget} | {size:,} | {e.evaluations:,} | {e.relative_error:.2f} | {own:.2f} s |")


@cache
def _weight(word: str) -> float:
    code = zlib.crc32(word.encode())
    return (code % 201 - 100) / 1_000 if code % 10 == 0 else 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movies", default=MOVIES)
    reviews = load_dataset(parser.parse_args().movies, "test")[::3]
    whole = "\n".join(review.text for review in reviews)
    starts = [start for start, _ in word_spans(whole)]
    _cheap_function(whole, starts)
    print("| Model | Words | Time | Times the size before | Peak memory |")
    for model, sizes in _SIZES.items():
        before = None
        for size in sizes:
            # Several short texts are averaged, so that their content is less of a factor.
            firsts = range(0, min(10 * size, max(sizes), 9_000), size)
            texts = [whole[starts[first] : starts[first + size]] for first in firsts]
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                seconds, gigabytes = pool.apply(_measure, (model, texts))
            ratio = f"{seconds / before:.1f}" if before else ""
            print(
                f"| {model} | {size:,} | {seconds:.2f} s | {ratio} | {gigabytes:.2f} GB |",
                flush=True,
            )
            before = seconds


if __name__ == "__main__":
    main()
