"""Runs the other libraries' Shapley estimators, in an environment of their own.

It imports nothing of wordshap. ``peers.py`` starts it, sends it jobs, and answers its coalitions.
"""

# The project's own environment lacks these libraries, so their types cannot be checked.
# mypy: ignore-errors

import os
import pickle
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shap
from shapiq import approximator as shapiq

Box = Callable[[np.ndarray], np.ndarray]


class CommonDraws:
    """Stands in for a sampler's random generator, and gives each size one stream of coalitions.

    A peer's coalitions keep their distribution. But peers and budgets now draw mostly the same
    ones, so each is evaluated once, and no peer is luckier than another.
    """

    def __init__(self, seed: int) -> None:
        self._seed, self._rng = seed, np.random.default_rng(seed)
        self._drawn: Counter[int] = Counter()

    def coalition(self, players: int, size: int) -> np.ndarray:
        smaller = min(size, players - size)
        self._drawn[smaller] += 1
        rng = np.random.default_rng([self._seed, smaller, self._drawn[smaller]])
        present = rng.permutation(players) < smaller
        return present if size == smaller else ~present

    def choice(self, among: Any, size: int, **more: Any) -> np.ndarray:
        if "p" in more:
            return self._rng.choice(among, size, **more)
        return np.flatnonzero(self.coalition(among, int(size)))


class LeverageSHAP(shapiq.LeverageSHAP):
    """It has a sampler of its own, which gets the common draws here."""

    def _build_rows(self, n: int, counts: dict[int, int], *_: Any, **__: Any) -> Any:
        draws, rows = CommonDraws(self._random_state), []
        for size, count in counts.items():
            pairs: dict[bytes, np.ndarray] = {}
            while len(pairs) < count:
                present = draws.coalition(n, size)
                pairs[(present == present[0]).tobytes()] = present
            rows += [side for present in pairs.values() for side in (present, ~present)]
        table = np.reshape(rows, (-1, n)).astype(bool)
        return table, table.sum(axis=1)


def shap_kernel(box: Box, players: int, budget: int, seed: int) -> np.ndarray:
    np.random.seed(seed)
    explainer = shap.KernelExplainer(box, np.zeros((1, players)))
    return explainer.shap_values(np.ones(players), nsamples=budget, l1_reg=False, silent=True)


def shap_permutation(box: Box, players: int, budget: int, seed: int) -> np.ndarray:
    masker = shap.maskers.Independent(np.zeros((1, players)))
    explainer = shap.PermutationExplainer(box, masker, seed=seed)
    walk = 2 * players + 1
    result = explainer(
        np.ones((1, players)), max_evals=max(budget, walk), batch_size=walk, silent=True
    )
    return result.values[0]


def from_shapiq(
    approximator: Any, box: Box, players: int, budget: int, seed: int, **settings: Any
) -> np.ndarray:
    made = approximator(n=players, random_state=seed, **settings)
    made._sampler._rng = CommonDraws(seed)
    result = made.approximate(budget, box)
    return np.array([result[(player,)] for player in range(players)])


PEERS: dict[str, Callable[[Box, int, int, int], np.ndarray]] = {
    "shap Kernel": shap_kernel,
    "shap Permutation": shap_permutation,
    "LeverageSHAP": partial(from_shapiq, LeverageSHAP),
    "OddSHAP": partial(from_shapiq, shapiq.OddSHAP),
    "RegressionMSR": partial(from_shapiq, shapiq.RegressionMSR, index="SV"),
    "ProxySPEX": partial(from_shapiq, shapiq.ProxySPEX, index="SV", max_order=1, hpo=False),
    "ShaplEIG": partial(from_shapiq, shapiq.ShaplEIG, warmstart=True, show_progress=False),
}


def main() -> None:
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get into the replies

    def send(*message: Any) -> None:
        pickle.dump(message, replies)
        replies.flush()

    while job := pickle.load(sys.stdin.buffer):
        name, players, budget, seed, patience = job
        started = time.process_time()

        def box(coalitions: np.ndarray, deadline: float = started + patience) -> np.ndarray:
            if time.process_time() > deadline:
                raise TimeoutError
            send("evaluate", np.atleast_2d(coalitions) > 0)
            return np.asarray(pickle.load(sys.stdin.buffer))

        try:
            values = PEERS[name](box, players, budget, seed)
            send("done", (values, time.process_time() - started))
        except TimeoutError:
            send("too slow", None)


if __name__ == "__main__":
    main()
