"""The study's three kinds of job. Each is a function of its arguments, so it can run anywhere."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load, save

from ...evaluation import rationale_scores
from ...evaluation.comparison import kendall_matrix
from ...explainers import Explanation, explain
from ...models import ARMS
from ..folder import Trial
from ..protocol import EVALUATIONS
from .corpus import Corpus, TestReview
from .network import Design, StudyNetwork, Trained, train
from .reader import Reader
from .tables import converged_shapley

_SECOND_SEED = 1_000_000
_LEFT_OUT = ("sentence_", "select_", "token_")


def run_trial(
    number: int, parameters: dict[str, Any], design: Design, corpus: Corpus, hopeless: float
) -> tuple[Trial, bytes]:
    start = _begin()
    model = train(design, corpus, hopeless)
    results = (model.accuracy, model.kept_share, model.outcome, _since(start))
    weights = {name: value.cpu().clone() for name, value in model.network.state_dict().items()}
    return Trial(design.settings.body, number, parameters, *results), save(weights)


def run_pair(
    trial: Trial,
    design: Design,
    weights: bytes | None,
    corpus: Corpus,
    reviews: Sequence[TestReview],
    second_seed: bool,
) -> pd.DataFrame:
    """Train the twin, and compute all that needs the weights. CNNs may get a second seed too."""
    start = _begin()
    if weights is None:
        intrinsic = train(design, corpus)
    else:
        intrinsic = Trained(StudyNetwork(design, corpus), trial.accuracy, trial.kept_share, "")
        intrinsic.network.load_state_dict(load(weights))
    models = {(ARMS[0], 0): intrinsic, (ARMS[1], 0): train(design.twin(), corpus)}
    if second_seed and trial.body == "cnn":
        again = design.reseeded(design.settings.seed + _SECOND_SEED)
        models |= {(ARMS[0], 1): train(again, corpus), (ARMS[1], 1): train(again.twin(), corpus)}
    rows = []
    for review in reviews:
        found = [
            {
                "arm": arm,
                "seed": seed,
                "validation_accuracy": model.accuracy,
                "validation_kept_share": model.kept_share,
                **row,
            }
            for (arm, seed), model in models.items()
            for row in _explained(
                Reader(model.network, design, corpus.labels, review.ids),
                review,
                extras=review.sampled and not seed,
            )
        ]
        rows += _compared(found)
    return pd.DataFrame(rows).assign(seconds=_since(start))


def _explained(reader: Reader, review: TestReview, extras: bool) -> Iterator[dict[str, Any]]:
    example = review.example

    def partition() -> Explanation:
        return explain(example, reader, method="partition", budget=EVALUATIONS)

    def row(variant: str, explanation: Explanation) -> dict[str, Any]:
        scores = rationale_scores(explanation, example, reader.kept.tolist())
        correct = explanation.predicted == example.label
        return {
            "variant": variant,
            "id": example.id,
            "correct": correct,
            "confidence": explanation.outputs.max(),
            "kept_share": reader.kept.mean(),
            **{name: score for name, score in scores.items() if not name.startswith(_LEFT_OUT)},
            # Toward the true label, as whatever sets two models side by side must be.
            "values": explanation.values[: len(reader.ids)]
            * (1 if explanation.target == example.label else -1),
        }

    first = partition()
    yield row("partition", first) | reader.drift()
    if not extras:
        return
    reader.frozen = True
    yield row("frozen", partition())
    if reader.tables:
        rng = np.random.default_rng(0)
        values, error = converged_shapley(reader.tables, len(reader.ids), reader.factor, rng)
        values = np.pad(values, (0, len(first.values) - len(values)))
        toward = 1 if first.target == reader.labels[1] else -1
        yield row("converged", replace(first, values=toward * values)) | {"error": error}


def _compared(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Add each model's tau with its twin and with the other seed's, and shrink the values."""
    taus = kendall_matrix([row["values"] for row in rows])
    relations = {(False, True): "tau_twin", (True, False): "tau_same_arm"}
    relations[False, False] = "tau_other_arm"
    for row, with_others in zip(rows, taus, strict=True):
        for other, tau in zip(rows, with_others, strict=True):
            if other is not row and other["variant"] == row["variant"]:
                row[relations[other["arm"] == row["arm"], other["seed"] == row["seed"]]] = tau
        values = row.pop("values")
        largest = np.abs(values).max()
        if row["variant"] == "partition" and not row["seed"]:
            row |= {"largest": largest, "values": (values / (largest or 1)).astype("<f2").tobytes()}
    return rows


def run_taus(values: Sequence[Sequence[bytes]]) -> list[list[float]]:
    """Mean tau between every two models, from their stored values: models x reviews."""
    taus = [
        kendall_matrix([np.frombuffer(stored, "<f2") for stored in review])
        for review in zip(*values, strict=True)
    ]
    return np.ma.masked_invalid(taus).mean(axis=0).filled(np.nan).round(4).tolist()


def _begin() -> float:
    torch.set_flush_denormal(True)  # an LSTM's fading gradients are slow to compute with otherwise
    return time.monotonic()


def _since(start: float) -> float:
    return round(time.monotonic() - start, 1)
