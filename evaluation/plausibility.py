"""How well word scores agree with a rationale. Tied words share a rank: position never counts."""

import numpy as np

TOP_KS = (1, 5, 10, 20)
THRESHOLDS = (1, 2, 5, 10, 20, 50)
"""In percent of the attribution, as in the thesis."""
READINGS = ("share", "cumulative")
KEPT_SHARE = 0.31
"""Token F1 keeps this share of the words: the density of ERASER Movies' test rationales."""


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """Each word's chance of being among the ``count`` best, when ties are broken at random."""
    count = min(count, len(scores))
    if count == 0:
        return np.zeros(len(scores))
    last = np.partition(scores, -count)[-count]
    above, tied = scores > last, scores == last
    return above + tied * (count - above.sum()) / tied.sum()


def best_first(scores: np.ndarray) -> np.ndarray:
    """The words' places, for where a whole word must be picked. Ties are broken by lot."""
    return np.lexsort((np.random.default_rng(0).random(len(scores)), -scores))


def runs(flags: np.ndarray) -> list[tuple[int, int]]:
    """The ranges of words that are marked."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def precision(selected: np.ndarray, rationale: np.ndarray) -> float:
    return float(selected @ rationale / selected.sum())


def f1(selected: np.ndarray, rationale: np.ndarray) -> float:
    return float(2 * (selected * rationale).sum() / (selected.sum() + rationale.sum()))


def at_random(selected: np.ndarray) -> np.ndarray:
    """The same number of words, chosen by chance."""
    return np.full(len(selected), selected.mean())


def average_precision(scores: np.ndarray, rationale: np.ndarray) -> float:
    """The mean, over rationale words, of the precision among words that score at least as high.

    scikit-learn's gives the same, but is slow to import, and pages need this at once.
    """
    marked = np.sort(scores[rationale])
    hits = len(marked) - np.searchsorted(marked, marked)
    return float(np.mean(hits / (len(scores) - np.searchsorted(np.sort(scores), marked))))


def chance_average_precision(rationale: np.ndarray) -> float:
    """The expectation over random orders, which is a little above the rationale's density."""
    words, marked = len(rationale), rationale.sum()
    others = (marked - 1) / max(words - 1, 1)
    return float(others + (1 - others) * np.mean(1 / np.arange(1, words + 1)))


def above_threshold(scores: np.ndarray, percent: float, reading: str) -> np.ndarray:
    """The thesis's selection, in either reading of its threshold on the positive attribution.

    "share" keeps each word that alone has that share; "cumulative" keeps the best words until
    together they have it.
    """
    positive = np.sort(scores[scores > 0])[::-1]
    needed = positive.sum() * percent / 100
    if reading == "share":
        return top(scores, int(np.sum(positive >= needed)))
    return top(scores, min(int(np.searchsorted(positive.cumsum(), needed)) + 1, len(positive)))


def agreement(
    scores: np.ndarray, rationale: np.ndarray, by_sentence: np.ndarray
) -> dict[str, float]:
    """Every score, each beside its chance level (``<name>_chance``).

    The main ones also stand beside a ranking by position alone, with later words first
    (``<name>_position``), which is a strong baseline on reviews.

    ``by_sentence`` gives each word the sum of its sentence's scores.
    """
    kept = max(round(KEPT_SHARE * len(scores)), 1)
    selections = {"token_f1": top(scores, kept), "sentence_token_f1": top(by_sentence, kept)}
    for reading in READINGS:
        selections |= {f"f1_{reading}_{t}": above_threshold(scores, t, reading) for t in THRESHOLDS}
    results = {"select_everything_f1": f1(np.ones(len(scores)), rationale)}
    for name, ranking in (
        ("average_precision", scores),
        ("sentence_average_precision", by_sentence),
    ):
        results[name] = average_precision(ranking, rationale)
        results[f"{name}_chance"] = chance_average_precision(rationale)
    for name, selected in selections.items():
        results[name] = f1(selected, rationale)
        results[f"{name}_chance"] = f1(at_random(selected), rationale)
    for k in TOP_KS:
        results[f"top_{k}"] = precision(top(scores, k), rationale)
        results[f"top_{k}_chance"] = float(rationale.mean())
    later_first = np.arange(len(scores), dtype=float)
    results["average_precision_position"] = average_precision(later_first, rationale)
    results["token_f1_position"] = f1(top(later_first, kept), rationale)
    for k in TOP_KS:
        results[f"top_{k}_position"] = precision(top(later_first, k), rationale)
    return results
