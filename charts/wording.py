"""An explanation in plain sentences, for the page and the terminal alike."""

import numpy as np

from ..explainers import Explanation
from . import style

WHISKERS = "A bar's whiskers are its 95% interval: where the exact value should lie."
AGREEMENT_SCORES = {
    "average_precision": "Average precision",
    "token_f1": "Token F1",
    "top_5": "Top-5 precision",
    "top_20": "Top-20 precision",
    "mask_f1": "Generator F1",
}
_MOST_LISTED_LABELS = 10
_REMOVED = {"mask": "masked", "delete": "deleted", "replace": "replaced", "infill": "replaced"}


def verdict(e: Explanation) -> str:
    """The prediction in a few words, for a title."""
    best = int(e.outputs.argmax())
    if not e.classes:
        return f"Predicted {e.target}: {e.outputs[e.labels.index(e.target)]:.4g}"
    if e.probabilities is None:
        figure = f"score {e.outputs[best]:+.3g}"
    else:
        holds = e.predicted is None or e.predicted in e.labels
        figure = f"{100 * (e.outputs[best] if holds else 1 - e.outputs[best]):.2f} %"
    if e.predicted is not None:
        return f"Predicted class: {e.predicted} ({figure})"
    if e.outputs[best] < (0 if e.probabilities is None else 0.5) and not _is_tie(e):
        return f"No label holds (the nearest is {e.labels[best]}, {figure})"
    return "No prediction: even odds"


def _is_tie(e: Explanation) -> bool:
    """Whether rival classes are level, as against independent labels of which none holds."""
    return e.probabilities is not None and bool(np.isclose(e.probabilities.sum(), 1))


def outputs(e: Explanation) -> str:
    """The model's probability or score for each label, or for the likeliest of many."""
    shown = np.sort(np.argsort(-e.outputs, kind="stable")[:_MOST_LISTED_LABELS])
    form = ".4g" if e.probabilities is None else ".1%"
    listed = ", ".join(f"{e.labels[index]} {e.outputs[index]:{form}}" for index in shown)
    left_out = len(e.labels) - len(shown)
    return f"{listed} and {left_out:,} more" if left_out else listed


def reading(e: Explanation) -> str:
    """What a bar means."""
    if not e.classes:
        return f"A {e.unit}'s value is how far it raises or lowers the predicted {e.target}."
    return f"A {e.unit}'s value is how far it moves the model toward {e.target}, or away from it."


def account(e: Explanation) -> str:
    """How the values lead from the base value to the output."""
    form = {"probability": ".1%", "log-odds": "+.2f", "score": "+.3g"}[e.scale]
    base, output = format(e.base_value, form), format(e.output, form)
    removed = f"every {e.unit}"
    if e.fixed is not None:
        removed += f" of the {'second' if e.fixed == 0 else 'first'} text"
    number = "score" if e.target == e.scale else f"{e.scale} of {e.target}"
    start = f"With {removed} {_REMOVED[e.removal]}, the {number} is {base} (the base value)."
    if e.kind is None:
        return f"{start} On the text it is {output}; this method's values need not add up to that."
    return f"{start} Adding each {e.unit}'s value brings it to {output}."


def absent(e: Explanation) -> str:
    """The removal rule in a few words."""
    return f"Absent words were {_REMOVED[e.removal]}."


def trust(e: Explanation) -> str:
    """Which values these are, and how far they may be off."""
    values = {"shapley": "Shapley values", "owen": "Owen values", None: "values"}[e.kind]
    if e.kind == "owen" and e.method == "auto":
        values += " (Shapley values within each sentence or window)"
    work = f"{e.evaluations:,} evaluations"
    if e.relative_error is None:
        return f"Method {e.method}: {values} from {work}, without error estimates."
    if not e.values.any():
        return f"Removing {e.unit}s never changed the output in {work}."
    if e.exact:
        return f"Exact {values}, from {work}, so there are no error bars."
    if e.relative_error < 0.005:
        return f"Estimated {values}, less than 1% off after {work}."
    return f"Estimated {values}, about {e.relative_error:.0%} off after {work}."


def pairs(e: Explanation) -> str:
    listed = "; ".join(
        f"“{e.words[first]}” with “{e.words[second]}” {style.number(value)}"
        for first, second, value in e.interactions[:3]
    )
    return listed and f"Strongest interactions, beyond what each does alone: {listed}."
