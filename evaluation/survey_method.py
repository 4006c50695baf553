"""How much a survey spends on each of its texts."""

from collections.abc import Sequence
from dataclasses import replace

from ..data import Example
from ..options import Options

QUICK_NOTE = (
    "The method is quick: the words' figures and margins hold, but one text's own values are rough."
    " Set a budget to spend more on each text."
)
_LEAST_TEXTS_FOR_QUICK = 200


def survey_options(options: Options, examples: Sequence[Example]) -> Options:
    """The options with "quick" in place of "auto", if the errors will average out.

    They do not where each text's own values are compared with its rationale.
    """
    is_plain = options.method == "auto" and options.tolerance == Options.tolerance
    if not is_plain or options.budget or options.interactions:
        return options
    if len(examples) < _LEAST_TEXTS_FOR_QUICK or any(each.has_rationale for each in examples):
        return options
    return replace(options, method="quick")
