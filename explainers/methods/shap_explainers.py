"""shap's Partition, Kernel and Permutation explainers, playing our game."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

import numpy as np
import shap
from numpy.random import mtrand

from ...options import Options
from ..game import Game
from .estimate import Estimate, Preview, whole_text_budget

_global_random = Lock()


def partition(game: Game, options: Options, preview: Preview) -> Estimate:
    budget = whole_text_budget(game, options, default=500, least=4)
    if game.size == 1:
        return Estimate(np.diff(game(np.array([[False], [True]]))), kind="owen")
    masker = _Masker(game.size, _clustering(game.words))
    with _seeded(game, options.seed) as worth:
        explainer = shap.PartitionExplainer(worth, masker)
        # Slicing rows from its sparse copy of this table takes half of shap's time.
        explainer._mask_matrix = shap.utils.make_masks(masker.clustering).toarray()
        # shap evaluates in twos, and would pass an odd budget by one.
        result = explainer(np.ones((1, game.size)), max_evals=budget // 2 * 2, silent=True)
    return Estimate(result.values[0], kind="owen")


def kernel(game: Game, options: Options, preview: Preview) -> Estimate:
    # Below two evaluations a word, its paired samples leave the regression undetermined.
    least = min(2 * game.size + 2, 2**game.size)
    budget = whole_text_budget(game, options, default=2 * game.size + 2048, least=least)
    with _seeded(game, options.seed) as worth, warnings.catch_warnings():
        # shap then falls back on least squares, which is what we want.
        warnings.filterwarnings("ignore", "Linear regression equation is singular")
        nothing = np.zeros((1, game.size))
        explainer = shap.KernelExplainer(worth, nothing)
        # By default it would keep ten words and zero the rest.
        values = explainer.shap_values(nothing + 1, nsamples=budget - 2, l1_reg=False, silent=True)
    return Estimate(values[0], kind="shapley")


def permutation(game: Game, options: Options, preview: Preview) -> Estimate:
    walk = 2 * game.size + 1  # one order of the words, forwards and backwards
    budget = whole_text_budget(game, options, default=max(2048, walk), least=walk)
    with _seeded(game, options.seed) as worth:
        explainer = shap.PermutationExplainer(worth, _Masker(game.size), seed=options.seed)
        result = explainer(np.ones((1, game.size)), max_evals=budget, batch_size=walk, silent=True)
    return Estimate(result.values[0], kind="shapley")


class _Masker(shap.maskers.Masker):
    """Hands shap's mask to the game as it is. shap's Text masker would tokenise it again."""

    immutable_outputs = True

    def __init__(self, players: int, clustering: np.ndarray | None = None) -> None:
        self.shape, self.clustering = (1, players), clustering

    def __call__(self, mask: np.ndarray, row: np.ndarray) -> tuple[np.ndarray]:
        return (mask[None].copy(),)


@lru_cache(maxsize=1024)  # the study meets each review again at each input size
def _clustering(units: tuple[str, ...]) -> np.ndarray:
    """shap's own tree of a text, over our units."""
    text = " ".join(re.sub(r"\s", "_", unit) for unit in units)
    return np.asarray(shap.maskers.Text(" ").clustering(text))


@contextmanager
def _seeded(game: Game, seed: int) -> Iterator[Callable[[np.ndarray], np.ndarray]]:
    """shap draws from NumPy's global generator, so one run at a time swaps its own in.

    The function for shap to call hands it back while the model works, so others need not wait.
    """
    held: list[np.random.BitGenerator] = [np.random.MT19937()]
    np.random.RandomState(held[0]).seed(seed)

    def swap() -> None:
        current = mtrand.get_bit_generator()
        mtrand.set_bit_generator(held.pop())
        held.append(current)

    def worth(coalitions: np.ndarray) -> np.ndarray:
        swap()
        _global_random.release()
        try:
            return game(coalitions)
        finally:
            _global_random.acquire()
            swap()

    with _global_random:
        swap()
        try:
            yield worth
        finally:
            swap()
