"""What default settings give: their error, their intervals' coverage, and their time."""

import argparse
import time
from collections.abc import Sequence

import numpy as np

from ..data import MOVIES
from ..explainers import explain
from ..models import DISTILBERT_SST2, SHIPPED
from . import cases as texts
from .cases import Case

_ROUNDING = 1e-6


def _measure(cases: Sequence[Case]) -> str:
    """Mean and worst error, the reference's error, coverage of the estimated words, and time."""
    errors, covered, seconds = [], [], []
    explain("Warm up.", cases[0].model, cache=False)
    for case in cases:
        started = time.perf_counter()
        e = explain(case.document, case.model, scale=case.scale, cache=False)
        seconds.append(time.perf_counter() - started)
        assert e.errors is not None
        errors.append(case.error(e.values))
        inside = np.abs(e.values - case.truth) <= 1.96 * e.errors + _ROUNDING
        covered += inside[(e.errors > 0) | ~inside].tolist()
    reference = np.mean([case.truth_error for case in cases])
    return (
        f"{np.mean(errors):.3f} | {max(errors):.3f} | {reference:.3f} | {np.mean(covered):.1%}"
        f" | {np.mean(seconds):.2f} s"
    )


def _against_pipeline() -> str:
    import shap
    from transformers import pipeline

    theirs = shap.Explainer(pipeline("text-classification", DISTILBERT_SST2, top_k=None))
    runs = (
        lambda text: theirs([text], silent=True),
        lambda text: explain(text, DISTILBERT_SST2, cache=False),
    )
    seconds = []
    for run in runs:
        run("Warm up on this.")
        started = time.perf_counter()
        for sentence in texts.sentences(6):
            run(sentence.text)
        seconds.append((time.perf_counter() - started) / 6)
    return (
        f"DistilBERT, a sentence: shap.Explainer(pipeline) {seconds[0]:.2f} s, wordshap"
        f" {seconds[1]:.2f} s, {seconds[0] / seconds[1]:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--movies", default=MOVIES)
    arguments = parser.parse_args()
    reviews = texts.reviews(arguments.movies, 3)
    print("| Work | Mean error | Worst | Reference's error | Coverage | Time |")
    for model in (*SHIPPED, DISTILBERT_SST2):
        sentences = texts.sentences(12 if model in SHIPPED else 4)
        cases = [Case(model, text, "probability") for text in sentences]
        print(f"| sentences, {model} | {_measure(cases)} |", flush=True)
    for model in SHIPPED:
        cases = [Case(model, review, "log-odds") for review in reviews]
        print(f"| reviews, {model} | {_measure(cases)} |", flush=True)
    print(_against_pipeline())


if __name__ == "__main__":
    main()
