"""``wordshap explain``"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..options import check_format
from ..progress import terminal_progress
from .shared import (
    add_command,
    add_explanation_flags,
    add_export_flag,
    chosen_model,
    explanation_options,
    export,
    protect_input,
)


def add_parser(top: Any) -> None:
    parser = add_command(top, "explain", run, "explain one text")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?")
    source.add_argument("--file", type=Path, help="a text file, or - for standard input")
    source.add_argument("--review", metavar="ID", help="a review's id, such as negR_900.txt")
    parser.add_argument("--pair", metavar="TEXT", help="the second text, for a model of pairs")
    parser.add_argument("--data", help="where --review looks (by default, every stored dataset)")
    parser.add_argument("--encoding", help="of a --file that is not Unicode, such as cp1251")
    parser.add_argument("--target", help="the class to explain (by default the predicted one)")
    parser.add_argument("--interactions", action="store_true", help="find interacting words")
    add_explanation_flags(parser)
    add_export_flag(parser)


def run(arguments: Namespace) -> None:
    from ..charts.terminal import show_explanation
    from ..data import find_example, read_text
    from ..explainers import explain

    for path in arguments.out:
        check_format(path)
    protect_input(arguments.file or arguments.data, arguments.out)
    text = arguments.text
    if arguments.file:
        text = read_text(arguments.file, arguments.encoding)
    elif arguments.review is not None:
        text = find_example(arguments.review, arguments.data)
    if arguments.pair is not None:
        text = (text, arguments.pair)
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        explanation = explain(text, model, progress=progress, **explanation_options(arguments))
    export(explanation, arguments.out)
    if arguments.json:
        print(json.dumps(explanation.to_dict()))
    else:
        show_explanation(explanation)
