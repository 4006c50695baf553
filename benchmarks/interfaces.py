"""Each feature through the API and the command line, on small and large inputs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median
from typing import Any

from ..data import MOVIES, load_dataset
from ..evaluation import what_if
from ..explainers import explain
from ..exports import render
from ..models import load_model
from .samples import sentences

_COMMAND = [sys.executable, "-m", "wordshap.cli"]
_LIBRARIES = (
    "import numpy, regex, rich.console, scipy.special, torch;"
    "from transformers import AutoTokenizer, BertForSequenceClassification"
)


def texts_by_size() -> dict[str, list[str]]:
    """The longer ones are ERASER's test reviews nearest to each length."""
    reviews = load_dataset(MOVIES, "test")

    def nearest(words: int) -> list[str]:
        return [each.text for each in sorted(reviews, key=lambda r: abs(len(r.spans) - words))[:3]]

    sizes = {f"about {words:,} words": nearest(words) for words in (500, 1_800)}
    return {"a sentence": [sentence.text for sentence in sentences(5)], **sizes}


def seconds(run: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The median over the inputs."""
    times = []
    for each in inputs:
        started = time.perf_counter()
        run(each)
        times.append(time.perf_counter() - started)
    return median(times)


def row(*cells: object) -> None:
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def _run(command: Sequence[object]) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def _one_text(sizes: dict[str, list[str]]) -> None:
    row("Seconds", "API", "cached", "what if", "SVG", "PNG", "HTML", "command, cold")
    for size, texts in sizes.items():
        cells = [seconds(explain, texts) for _ in ("fresh", "cached")]
        cells.append(seconds(partial(what_if, remove=[0]), texts))
        results = [explain(text) for text in texts]
        cells += [seconds(partial(render, format=f), results) for f in ("svg", "png", "html")]
        cold = [[*_COMMAND, "explain", text, "--no-cache"] for text in texts[:1]]
        row(size, *cells, seconds(_run, cold))
    commands = {
        "importing the libraries that explain needs": [sys.executable, "-c", _LIBRARIES],
        "explain, a sentence": [*_COMMAND, "explain", "Not bad at all.", "--no-cache"],
        "--help": [*_COMMAND, "--help"],
        "study report": [*_COMMAND, "study", "report"],
    }
    row("Command", "Seconds")
    rounds = [[seconds(_run, [command]) for command in commands.values()] for _ in range(2)]
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        row(name, median(times))


def _large_models() -> None:
    """Pairs, zero-shot labels and prompts, each with the flags that say the same."""
    text, nli = sentences(3)[0].text, "cross-encoder/nli-MiniLM2-L6-H768"
    prompt, labels = "Review: {text}\nDid they like it? Answer:", ["yes", "no"]
    jobs: dict[str, tuple[Any, str, dict[str, Any], list[str]]] = {
        "a pair": ((text, "The film is good."), nli, {}, ["--pair", "The film is good."]),
        "zero-shot": (text, nli, {"labels": ["film", "sport"]}, ["--labels", "film,sport"]),
        "a prompt": (
            text,
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            {"labels": labels, "prompt": prompt},
            ["--labels", ",".join(labels), "--prompt", prompt],
        ),
    }
    row("Work", "Evaluations", "Claimed error", "API", "Command, cold")
    for name, (given, source, settings, flags) in jobs.items():
        model = load_model(source, **settings)
        model.predict([given])
        started = time.perf_counter()
        e = explain(given, model, cache=False)
        elapsed = time.perf_counter() - started
        command = [*_COMMAND, "explain", text, "--model", source, *flags, "--no-cache"]
        row(name, e.evaluations, e.relative_error, elapsed, seconds(_run, [command]))


def main() -> None:
    sizes = texts_by_size()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WORDSHAP_HOME"] = folder
        render(explain("Warm up. Load the model and the fonts."), "html")
        _one_text(sizes)
        _large_models()


if __name__ == "__main__":
    main()
