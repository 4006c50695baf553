"""Bayesian search: what the next trial should try."""

from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution

from ...models.training.rationale_course import KEPT_RANGE
from ..folder import Trial
from ..protocol import Search


def informants(number: int, search: Search) -> int:
    """How many of the first trials inform trial ``number``; the rest may still be running.

    This is fixed beforehand, so that neither the workers nor a restart change the search.
    """
    return max(number + 1 - max(search.trials // 25, 4), 0)


def propose(search: Search, history: Sequence[Trial], seed: int) -> dict[str, Any]:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space = _space(search)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    for trial in history:
        outside = max(KEPT_RANGE[0] - trial.kept_share, trial.kept_share - KEPT_RANGE[1], 0.01)
        study.add_trial(
            optuna.trial.create_trial(
                params=trial.parameters,
                distributions=space,
                value=trial.accuracy,
                constraints={"kept": {"eligible": 0, "excluded": outside}.get(trial.outcome, 1)},
            )
        )
    return study.ask(space).params


def _space(search: Search) -> dict[str, BaseDistribution]:
    embeddings = [f"trainable-{size}" for size in search.trainable]
    embeddings += [f"glove-{size}" for size in search.glove]
    lists = ("input_size", "batch_size", "hidden_size", "heads", "layers")
    ranges = {"learning_rate": True, "selection": True, "continuity": True, "dropout": False}
    return {
        "embedding": CategoricalDistribution(embeddings),
        **{name: CategoricalDistribution(getattr(search, name)) for name in lists},
        **{
            name: FloatDistribution(*getattr(search, name), log=log) for name, log in ranges.items()
        },
    }
