"""An explanation in plain sentences, for the page and the terminal alike."""

from ..explainers import Explanation
from . import style

WHISKERS = "A bar's whiskers are its 95% interval: where the exact value should lie."
_ROUGH = 0.3


def reading(e: Explanation) -> str:
    """What a bar means."""
    return f"A {e.unit}'s value is how far it moves the model toward {e.target}, or away from it."


def account(e: Explanation) -> str:
    """How the values lead from the base value to the output."""
    form = ".1%" if e.scale == "probability" else "+.2f"
    base, output = format(e.base_value, form), format(e.output, form)
    start = f"With every {e.unit} removed, the {e.scale} of {e.target} is {base} (the base value)."
    if e.kind is None:
        return f"{start} On the text it is {output}; this method's values need not add up to that."
    return f"{start} Adding each {e.unit}'s value brings it to {output}."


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
    if e.relative_error == 0:
        return f"Exact {values}, from {work}, so there are no error bars."
    advice = " That is rough: refine it, or use larger units." * (e.relative_error > _ROUGH)
    return f"Estimated {values}, about {e.relative_error:.0%} off after {work}.{advice}"


def pairs(e: Explanation) -> str:
    listed = "; ".join(
        f"“{e.words[first]}” with “{e.words[second]}” {style.number(value)}"
        for first, second, value in e.interactions[:3]
    )
    return listed and f"Strongest interactions, beyond what each does alone: {listed}."
