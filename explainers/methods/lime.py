"""LIME (Ribeiro et al. 2016) from Captum, with the original's sampling and kernel for text."""

from typing import Any

import numpy as np
import torch
from captum._utils.models.linear_model import SkLearnRidge
from captum.attr import Lime

from ...options import Options
from ..game import Game
from .estimate import Estimate, Preview, whole_text_budget

_KERNEL_WIDTH = 0.25


def lime(game: Game, options: Options, preview: Preview) -> Estimate:
    budget = whole_text_budget(game, options, default=max(2000, 2 * game.size), least=game.size + 1)
    rng = np.random.default_rng(options.seed)

    def sample(text: torch.Tensor, **_: Any) -> torch.Tensor:
        removed = rng.integers(0, game.size + 1)
        return torch.from_numpy(rng.permutation(game.size) >= removed).long()[None]

    def nearness(text: torch.Tensor, sample: torch.Tensor, *_: Any, **__: Any) -> float:
        cosine_distance = 1 - float(sample.mean()) ** 0.5
        return float(np.exp(-((cosine_distance / _KERNEL_WIDTH) ** 2) / 2))

    explainer = Lime(
        lambda rows: torch.from_numpy(game(rows.numpy())).float(),
        interpretable_model=SkLearnRidge(alpha=1.0),
        similarity_func=nearness,
        perturb_func=sample,
    )
    values = explainer.attribute(
        torch.ones(1, game.size), n_samples=budget, perturbations_per_eval=min(budget, 1024)
    )
    return Estimate(values[0].double().numpy())
