"""``wordshap explain``"""

import json
from argparse import Namespace
from typing import Any

from ..options import VIEWS
from ..progress import terminal_progress
from .exporting import add_export_flags, export, figure_keywords
from .shared import (
    add_command,
    add_explanation_flags,
    add_text_flags,
    chosen_model,
    chosen_text,
    explanation_options,
    protect_input,
)


def add_parser(top: Any) -> None:
    parser = add_command(top, "explain", run, "explain one text")
    add_text_flags(parser)
    parser.add_argument("--target", help="the class to explain (by default the predicted one)")
    parser.add_argument("--interactions", action="store_true", help="find interacting words")
    parser.add_argument(
        "--compare",
        metavar="MODEL",
        action="append",
        default=[],
        help="also explain with this model, for the same class and on the same scale; repeatable",
    )
    add_explanation_flags(parser)
    add_export_flags(parser, VIEWS)


def run(arguments: Namespace) -> None:
    from ..charts.terminal import show_explanation
    from ..explainers import explain
    from ..models import load_model

    figure = figure_keywords(arguments)
    protect_input(arguments.file or arguments.data, arguments.out)
    text = chosen_text(arguments)
    with terminal_progress() as progress:
        models = [chosen_model(arguments, progress)]
        models += [
            load_model(name, progress, device=arguments.device) for name in arguments.compare
        ]
        options = explanation_options(arguments)
        explanations = [explain(text, models[0], progress=progress, **options)]
        options |= {"target": explanations[0].target, "scale": explanations[0].scale}
        explanations += [explain(text, model, progress=progress, **options) for model in models[1:]]
    export(explanations, arguments.out, figure)
    if arguments.json:
        from ..exports.records import record

        print(json.dumps(record(explanations)))
        return
    for index, explanation in enumerate(explanations):
        if index:
            print()
        show_explanation(explanation)
