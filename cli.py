"""The ``wordshap`` command's arguments. It imports no heavy library, so ``--help`` is quick."""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import commands
from .errors import WordshapError
from .options import FORMATS, METHODS, REMOVALS, SCALES, SUBSETS, UNITS, Options
from .paths import LOOPBACK
from .study.protocol import PRESETS

Parser = argparse.ArgumentParser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # some consoles cannot show every character
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"note: {message}", file=sys.stderr)
        try:
            arguments.run(arguments)
        except WordshapError as error:
            print(f"wordshap: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("wordshap: stopped. The same command goes on from here.", file=sys.stderr)
            return 130
    return 0


def _command(parent: Any, name: str, run: Any, about: str) -> Parser:
    parser: Parser = parent.add_parser(name, help=about, description=about)
    parser.set_defaults(run=run)
    return parser


def _parser() -> Parser:
    parser = Parser(
        prog="wordshap", description="See which words drove a text classifier's decision."
    )
    top = parser.add_subparsers(required=True, metavar="COMMAND")

    app = _command(top, "app", commands.app, "open the explorer in a browser")
    app.add_argument("--port", type=int, help="by default the first free one from 8501")
    app.add_argument("--host", default=LOOPBACK[0], help="address to listen on (%(default)s)")

    explain = _command(top, "explain", commands.explain, "explain one text")
    source = explain.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?")
    source.add_argument("--file", type=Path, help="a text file, or - for standard input")
    source.add_argument("--review", metavar="ID", help="a review's id, such as negR_900.txt")
    explain.add_argument("--data", help="where --review looks (by default, every stored dataset)")
    explain.add_argument("--encoding", help="of a --file that is not Unicode, such as cp1251")
    explain.add_argument("--target", help="the class to explain (by default the predicted one)")
    explain.add_argument("--interactions", action="store_true", help="find interacting words")
    _add_options(explain)
    _add_exports(explain)

    survey = _command(top, "survey", commands.survey, "see what a model relies on in a dataset")
    _add_dataset(survey)
    _add_options(survey)
    _add_exports(survey)

    evaluate = _command(top, "evaluate", commands.evaluate, "score a model against rationales")
    _add_dataset(evaluate)
    _add_options(evaluate)
    evaluate.add_argument(
        "--subset", choices=SUBSETS, default="all", help="score only these predictions"
    )
    evaluate.add_argument(
        "--out", type=Path, help="also write ERASER's results format (JSON Lines)"
    )

    _add_data(_command(top, "data", None, "get, add or list datasets"))
    _command(top, "models", commands.models, "list the models")
    _add_train(_command(top, "train", commands.train, "train a model; run it again to resume"))
    _add_study(_command(top, "study", None, "rerun the thesis's study, or read its findings"))
    return parser


def _add_data(data: Parser) -> None:
    actions = data.add_subparsers(required=True, metavar="ACTION")
    _command(actions, "download", commands.data_download, "download ERASER Movies (3.9 MB)")
    add = _command(actions, "add", commands.data_add, "keep a copy of a dataset")
    add.add_argument("path", help="an ERASER archive or folder, or a table of texts")
    add.add_argument("--name")
    _add_columns(add)
    _command(actions, "list", commands.data_list, "list the datasets")


def _add_train(train: Parser) -> None:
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


def _add_study(study: Parser) -> None:
    actions = study.add_subparsers(required=True, metavar="ACTION")
    run = _command(actions, "run", commands.study_run, "run the study; run it again to resume")
    run.add_argument("--preset", choices=PRESETS, required=True)
    run.add_argument("--data", help="a copy of ERASER Movies (by default it is downloaded)")
    run.add_argument("--glove", type=Path, help="glove.6B.zip or its folder (else downloaded)")
    run.add_argument("--out", type=Path, help="a folder (by default stored by the preset's name)")
    run.add_argument("--workers", type=int, help="processes (by default one for each core)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on this Dask cluster")
    report = _command(actions, "report", commands.study_report, "print a study's findings")
    report.add_argument("study", nargs="?", help="a preset that you ran, or a folder (the shipped)")
    report.add_argument("--json", action="store_true", help="print every table as JSON")


def _add_dataset(parser: Parser) -> None:
    parser.add_argument("--data", required=True, help="a stored dataset, a file or a folder")
    parser.add_argument("--split", help="train, val or test (by default test, if there is one)")
    _add_columns(parser)


def _add_columns(parser: Parser) -> None:
    for role in ("text", "label", "rationale"):
        parser.add_argument(f"--{role}-column", help="if it has none of the usual names")
    parser.add_argument("--pair-column", help="each pair's second text; '' for single texts")
    parser.add_argument("--label-file", help="a second file, with a label for each text")
    parser.add_argument("--header-row", type=int, help="its number from 1; 0 if there is none")
    parser.add_argument("--sheet", help="a workbook's sheet, by its name or its number from 1")
    parser.add_argument("--encoding", help="of a file that is not Unicode, such as cp1251")
    parser.add_argument(
        "--rename",
        type=_renaming,
        action="append",
        default=[],
        metavar="LABEL=CLASS",
        help="match one of the dataset's labels to a class of the model; repeatable",
    )


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = map(str.strip, text.rpartition("="))
    if not (old and new):
        raise argparse.ArgumentTypeError("write it as LABEL=CLASS, such as 1=positive")
    return old, new


def _add_exports(parser: Parser) -> None:
    about = f"also write a file: .{', .'.join(FORMATS)}; repeatable"
    parser.add_argument("--out", type=Path, action="append", default=[], help=about)


def _add_options(parser: Parser) -> None:
    parser.add_argument("--model", default="movies-bert", help="a name, Hugging Face id or folder")
    choices: dict[str, Any] = {
        "method": METHODS,
        "removal": REMOVALS,
        "scale": SCALES,
        "unit": UNITS,
    }
    for name, allowed in choices.items():
        parser.add_argument(f"--{name}", choices=allowed, help=f"default: {getattr(Options, name)}")
    parser.add_argument("--budget", type=int, help="most evaluations of the model")
    parser.add_argument("--tolerance", type=float, help="relative error at which auto stops")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="store nothing")
    parser.add_argument("--json", action="store_true", help="print JSON")


if __name__ == "__main__":
    sys.exit(main())
