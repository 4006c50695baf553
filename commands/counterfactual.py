"""``wordshap counterfactual``"""

import json
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from ..options import EDITS, Options
from ..progress import terminal_progress
from .shared import add_command, add_model_choice, add_text_flags, chosen_model, chosen_text

if TYPE_CHECKING:
    from ..evaluation import Counterfactual


def add_parser(top: Any) -> None:
    parser = add_command(top, "counterfactual", run, "find the fewest edits that flip a prediction")
    add_text_flags(parser)
    parser.add_argument("--target", help="the class to reach (by default any other)")
    parser.add_argument(
        "--edit",
        choices=EDITS,
        default=EDITS[0],
        help="delete words (the default), or replace them with a language model's suggestions",
    )
    parser.add_argument("--fixed", type=int, choices=(0, 1), help="a pair's part to leave as it is")
    parser.add_argument("--budget", type=int, help="most changed texts to try")
    parser.add_argument("--seed", type=int, default=Options.seed, help="fixes the random draws")
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="store nothing")
    parser.add_argument("--json", action="store_true", help="print JSON, or null if none is found")
    add_model_choice(parser)


def run(arguments: Namespace) -> None:
    from ..charts.terminal import say
    from ..evaluation import counterfactual

    text = chosen_text(arguments)
    choices = {name: vars(arguments)[name] for name in ("edit", "fixed", "budget", "seed", "cache")}
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        found = counterfactual(text, model, arguments.target, progress=progress, **choices)
    if arguments.json:
        print(json.dumps(found.to_dict() if found else None))
    elif found:
        _show(found)
    else:
        say("The search found no change that flips it. Try a larger --budget or another --edit.")


def _show(found: "Counterfactual") -> None:
    from ..charts.terminal import say

    form = ".4g" if found.probabilities is None else ".1%"
    for when, predicted, outputs, document in (
        ("Before", found.predicted_before, found.outputs_before, found.original),
        ("After", found.predicted, found.outputs, found.document),
    ):
        figures = ", ".join(f"{a} {b:{form}}" for a, b in zip(found.labels, outputs, strict=True))
        say(f"{when}: {predicted or 'no prediction'} ({figures})", "bold")
        say(f"{document.text.strip()}\n")
    for line in (found.describe(), *found.notes):
        say(line)
