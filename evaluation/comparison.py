"""Two explanations of one text, side by side."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..data import Document, Example, match_label
from ..errors import WordshapError
from ..explainers import Explanation, explain
from ..models import Model
from ..progress import Progress, silent, tracked


def known_label(model: Model, label: str | None) -> str | None:
    """The label as a target for this model; None, its own prediction, if it lacks that class."""
    return match_label(label, model.labels)


def side_by_side(
    document: Document, models: Sequence[Model], run: Callable[[int, str | None], Explanation]
) -> list[Explanation]:
    """Explain one class with every model: an example's true label, else the first's prediction.

    ``run`` explains with the model at an index, for a target.
    """
    label = document.label if isinstance(document, Example) else None
    first = run(0, known_label(models[0], label))
    for model in models[1:]:
        if not known_label(model, first.target):
            raise WordshapError(
                f"{model.name} has no class {first.target}, so its values cannot be compared with"
                f" those of {models[0].name}."
            )
    return [first, *(run(index, first.target) for index in range(1, len(models)))]


def kendall_tau(first: Explanation, second: Explanation) -> float:
    """Tau-b over the words that both models read; NaN if either ranks them all alike."""
    from scipy.stats import kendalltau

    count = min(first.words_read, second.words_read)
    a, b = first.values[:count], second.values[:count]
    return float(kendalltau(a, b).statistic) if np.ptp(a) and np.ptp(b) else float("nan")


def kendall_matrix(rankings: Sequence[np.ndarray]) -> np.ndarray:
    """``kendall_tau`` between every two rankings of one text, which may stop at different words.

    Tau-b is the cosine between two rankings' signs on all pairs of words.
    """
    lengths = np.array([len(ranking) for ranking in rankings])
    later, earlier = np.tril_indices(lengths.max(), -1)  # pairs among the first words come first
    signs = np.zeros((len(rankings), len(later)), dtype=np.float32)
    for row, ranking in zip(signs, rankings, strict=True):
        pairs = len(ranking) * (len(ranking) - 1) // 2
        ranks = np.unique(ranking, return_inverse=True)[1].astype(np.float32)
        row[:pairs] = np.sign(ranks[later[:pairs]] - ranks[earlier[:pairs]])
    untied = np.empty((len(rankings), len(rankings)))
    for length in np.unique(lengths):
        counts = np.count_nonzero(signs[:, : length * (length - 1) // 2], axis=1)
        untied[:, lengths == length] = counts[:, None]
    with np.errstate(invalid="ignore"):
        return (signs @ signs.T) / np.sqrt(untied * untied.T)


def counterpart_percentiles(taus: np.ndarray, counterparts: Sequence[int]) -> np.ndarray:
    """For each model, where its tau with its counterpart lies among its taus with all others."""
    from scipy.stats import percentileofscore

    return np.array(
        [
            percentileofscore(np.delete(row, [own, other]), row[other], "mean", "omit")
            for own, (row, other) in enumerate(zip(taus, counterparts, strict=True))
        ]
    )


def pair_agreement(
    models: Sequence[Model],
    examples: Sequence[Example],
    progress: Progress = silent,
    **options: Any,
) -> list[float]:
    """Kendall's tau between two models' explanations of each example."""

    def tau(example: Example) -> float:
        def run(index: int, target: str | None) -> Explanation:
            return explain(example, models[index], target=target, **options)

        return kendall_tau(*side_by_side(example, models, run))

    return [tau(example) for example in tracked(examples, progress, "Comparing")]
