"""The other libraries' Shapley estimators, each a function of a black box and a budget."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shap
import shapiq

Box = Callable[[np.ndarray], np.ndarray]
Peer = Callable[[Box, int, int, int], np.ndarray]
"""From a box, its players, a budget and a seed, to Shapley values."""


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


def _shapiq(
    approximator: Any, box: Box, players: int, budget: int, seed: int, **more: Any
) -> np.ndarray:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = approximator(players, random_state=seed, **more).approximate(
            budget, lambda coalitions: box(np.atleast_2d(coalitions))
        )
    return np.array([result[(player,)] for player in range(players)])


PEERS: dict[str, Peer] = {
    "shap Kernel": shap_kernel,
    "shap Permutation": shap_permutation,
    "shapiq KernelSHAP": partial(_shapiq, shapiq.KernelSHAP, pairing_trick=True),
    "shapiq SVARM": partial(_shapiq, shapiq.approximator.SVARM, pairing_trick=True),
    "shapiq kADD-SHAP": partial(_shapiq, shapiq.approximator.kADDSHAP, pairing_trick=True),
    "shapiq Permutation": partial(_shapiq, shapiq.approximator.PermutationSamplingSV),
}
LEADING = ("shap Kernel", "shap Permutation", "shapiq KernelSHAP")
"""Those that also run where a race is slow: on reviews, and with DistilBERT."""
