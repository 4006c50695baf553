"""``wordshap train``"""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..progress import terminal_progress
from ..terminal_text import printable
from .shared import add_column_flags, add_command, dataset_choices, given


def add_parser(top: Any) -> None:
    train = add_command(top, "train", run, "train a model; run it again to resume")
    train.add_argument(
        "what",
        nargs="+",
        help="bert or pair, on your own file; or shipped models' names, to rebuild them",
    )
    train.add_argument("--data", help="a labelled table, an ERASER dataset, or a stored name")
    train.add_argument("--name", help="the name in the model list")
    train.add_argument("--base", help="the Hugging Face id or folder to start from (BERT-tiny)")
    train.add_argument("--body", help="for a pair: cnn (default), lstm or transformer")
    train.add_argument("--epochs", type=int)
    train.add_argument("--seed", type=int)
    add_column_flags(train)
    train.add_argument(
        "--ignore-rationales", action="store_true", help="for bert: learn from the labels alone"
    )
    train.add_argument(
        "--extra-data",
        action="append",
        metavar="DATA",
        help="for a pair or recipe: more labelled texts of the same classes; repeatable",
    )
    train.add_argument(
        "--held-out",
        action="append",
        metavar="DATA",
        help="for a pair or recipe: test texts that extra data must not overlap; repeatable",
    )
    train.add_argument("--out", type=Path, help="a folder to put the model in, unlisted")
    train.add_argument("--replace", action="store_true", help="replace a model of that name")


def run(arguments: Namespace) -> None:
    from ..models.training.plans import Request, train

    request = Request(**given(arguments, Request), choices=dataset_choices(arguments))
    with terminal_progress() as progress:
        for folder, card in train(request, progress):
            lines = [
                f"{folder.name}: {card.summary()}",
                *card.against_baselines(),
                f"saved in {folder}",
            ]
            print(printable("\n  ".join(lines)), flush=True)
