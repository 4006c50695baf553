"""``wordshap train``"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..progress import terminal_progress
from ..terminal_text import printable
from .shared import add_command, given


def add_parser(top: Any) -> None:
    train = add_command(top, "train", run, "train a model; run it again to resume")
    train.add_argument(
        "kinds",
        nargs="+",
        metavar="what",
        help="bert or pair, on your own file; or shipped models' names, to rebuild them",
    )
    train.add_argument("--data", help="a labelled table, an ERASER dataset, or a stored name")
    train.add_argument("--name", help="the name in the model list")
    train.add_argument("--base", help="a BERT-like Hugging Face id or folder (BERT-tiny)")
    train.add_argument("--body", help="for a pair: cnn (default), lstm or transformer")
    train.add_argument("--epochs", type=int)
    train.add_argument("--seed", type=int)
    train.add_argument("--text-column", help="if it has none of the usual names")
    train.add_argument("--label-column", help="if it has none of the usual names")
    train.add_argument("--out", type=Path, help="a folder to put the model in, unlisted")
    train.add_argument("--replace", action="store_true", help="replace a model of that name")


def run(arguments: Namespace) -> None:
    from ..models.training.plans import Request, train

    with terminal_progress() as progress:
        for what in arguments.kinds:
            for folder, card in train(Request(what, **given(arguments, Request)), progress):
                print(
                    printable(f"{folder.name}: {card.summary()}\n  saved in {folder}"), flush=True
                )
