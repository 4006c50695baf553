"""Time and peak memory as the text grows tenfold, each size in a process of its own."""

import argparse
import multiprocessing
import resource
import time

from ..data import MOVIES, load_dataset
from ..data.words import word_spans
from ..explainers import explain

_SIZES = {
    "movies-bert": (300, 3_000, 30_000),
    "tweets-bert": (300, 3_000),
    "lstm-intrinsic": (300, 3_000),
}


def _measure(model: str, texts: list[str]) -> tuple[float, float]:
    explain("Warm up. On two sentences.", model, cache=False)
    started = time.perf_counter()
    for text in texts:
        explain(text, model, cache=False)
    seconds = (time.perf_counter() - started) / len(texts)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9  # from KiB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movies", default=MOVIES)
    reviews = load_dataset(parser.parse_args().movies, "test")[::3]
    whole = "\n".join(review.text for review in reviews)
    starts = [start for start, _ in word_spans(whole)]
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
