"""``wordshap explain``"""

import json
from argparse import Namespace
from typing import Any

from ..options import check_format
from ..progress import terminal_progress
from .shared import (
    add_command,
    add_explanation_flags,
    add_export_flag,
    add_text_flags,
    chosen_model,
    chosen_text,
    explanation_options,
    export,
    protect_input,
)


def add_parser(top: Any) -> None:
    parser = add_command(top, "explain", run, "explain one text")
    add_text_flags(parser)
    parser.add_argument("--target", help="the class to explain (by default the predicted one)")
    parser.add_argument("--interactions", action="store_true", help="find interacting words")
    add_explanation_flags(parser)
    add_export_flag(parser)


def run(arguments: Namespace) -> None:
    from ..charts.terminal import show_explanation
    from ..explainers import explain

    for path in arguments.out:
        check_format(path)
    protect_input(arguments.file or arguments.data, arguments.out)
    text = chosen_text(arguments)
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        explanation = explain(text, model, progress=progress, **explanation_options(arguments))
    export(explanation, arguments.out)
    if arguments.json:
        print(json.dumps(explanation.to_dict()))
    else:
        show_explanation(explanation)
