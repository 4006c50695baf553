"""Bayesian search: what the next trial should try."""

from collections.abc import Sequence
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from ...models.settings import KEPT_RANGE
from ..folder import Trial
from ..protocol import Search

_SIZES = ("input_size", "batch_size", "hidden_size", "heads", "layers")


def informants(number: int, search: Search) -> int:
    """How many of the first trials inform trial ``number``; the rest may still be running.

    This is fixed beforehand, so that neither the workers nor a restart change the search.
    """
    return max(number + 1 - max(search.trials // 25, 4), 0)


def propose(search: Search, history: Sequence[Trial], seed: int) -> dict[str, Any]:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    space = _space(search)
    at_random = min(max(search.trials // 8, 10), search.trials // 2)
    sampler = optuna.samplers.TPESampler(n_startup_trials=at_random, seed=seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for trial in history:
        places = {name: getattr(search, name).index(trial.parameters[name]) for name in _SIZES}
        outside = max(KEPT_RANGE[0] - trial.kept_share, trial.kept_share - KEPT_RANGE[1], 0.01)
        study.add_trial(
            optuna.trial.create_trial(
                params=trial.parameters | places,
                distributions=space,
                value=trial.accuracy,
                constraints={"kept": {"eligible": 0, "excluded": outside}.get(trial.outcome, 1)},
            )
        )
    chosen = study.ask(space).params
    return chosen | {name: getattr(search, name)[chosen[name]] for name in _SIZES}


def _space(search: Search) -> dict[str, BaseDistribution]:
    """A size is searched by its place in its list, so that a good one speaks for its neighbours."""
    embeddings = [f"trainable-{size}" for size in search.trainable]
    embeddings += [f"glove-{size}" for size in search.glove]
    return {
        "embedding": CategoricalDistribution(embeddings),
        **{name: IntDistribution(0, len(getattr(search, name)) - 1) for name in _SIZES},
        **{
            name: FloatDistribution(low, high, log=name != "dropout")
            for name in ("learning_rate", "selection", "continuity", "dropout")
            for low, high in [getattr(search, name)]
        },
    }
