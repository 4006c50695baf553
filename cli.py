"""The ``wordshap`` command: argument parsing and printing. Commands import what they need."""

import argparse
import io
import json
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from .errors import WordshapError
from .options import METHODS, REMOVALS, SCALES, UNITS, Options
from .paths import LOOPBACK, studies_dir
from .progress import terminal_progress
from .study.protocol import PRESETS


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordshap", description="See which words drove a text classifier's decision."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(parent: Any, name: str, run: Any, about: str) -> argparse.ArgumentParser:
        subparser = parent.add_parser(name, help=about, description=about)
        subparser.set_defaults(run=run)
        return subparser

    app = command(commands, "app", _app, "open the explorer in a browser")
    app.add_argument("--port", type=int, help="by default the first free one from 8501")
    app.add_argument("--host", default=LOOPBACK[0], help="address to listen on (%(default)s)")

    explain = command(commands, "explain", _explain, "explain one text")
    source = explain.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?")
    source.add_argument("--file", type=Path, help="a text file, or - for standard input")
    source.add_argument("--review", metavar="ID", help="a review's id, such as negR_900.txt")
    explain.add_argument("--data", help="where --review looks (by default, every stored dataset)")
    explain.add_argument("--target", help="the class to explain (by default the predicted one)")
    explain.add_argument("--interactions", action="store_true", help="find interacting words")
    _add_options(explain)

    evaluate = command(commands, "evaluate", _evaluate, "score a model against rationales")
    evaluate.add_argument("--data", required=True, help="a stored dataset, a file or a folder")
    evaluate.add_argument("--split", help="train, val or test (by default test, if there is one)")
    evaluate.add_argument(
        "--out", type=Path, help="also write ERASER's results format (JSON Lines)"
    )
    _add_options(evaluate)

    data = command(commands, "data", None, "get, add or list datasets")
    actions = data.add_subparsers(required=True, metavar="ACTION")
    command(actions, "download", _download, "download ERASER Movies (3.9 MB)")
    add = command(actions, "add", _add, "keep a copy of a dataset")
    add.add_argument("path", help="an ERASER archive or folder, or a table of texts")
    add.add_argument("--name")
    command(actions, "list", _datasets, "list the datasets")

    command(commands, "models", _models, "list the models")

    train = command(commands, "train", _train, "train a model; run it again to resume")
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

    study = command(commands, "study", None, "rerun the thesis's study, or read its findings")
    actions = study.add_subparsers(required=True, metavar="ACTION")
    run = command(actions, "run", _study_run, "run the study; run it again to resume")
    run.add_argument("--preset", choices=PRESETS, required=True)
    run.add_argument("--data", help="a copy of ERASER Movies (by default it is downloaded)")
    run.add_argument("--glove", type=Path, help="glove.6B.zip or its folder (else downloaded)")
    run.add_argument("--out", type=Path, help="a folder (by default stored by the preset's name)")
    run.add_argument("--workers", type=int, help="processes (by default one for each core)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on this Dask cluster")
    return parser


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="movies-bert", help="a name, Hugging Face id or folder")
    choices = {"method": METHODS, "removal": REMOVALS, "scale": SCALES, "unit": UNITS}
    for name, allowed in choices.items():
        parser.add_argument(f"--{name}", choices=allowed, help=f"default: {getattr(Options, name)}")
    parser.add_argument("--budget", type=int, help="most evaluations of the model")
    parser.add_argument("--tolerance", type=float, help="relative error at which auto stops")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="store nothing")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _given(arguments: argparse.Namespace, shape: Any) -> dict[str, Any]:
    """The arguments that were given and are fields of the dataclass ``shape``."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(shape)}
    return {name: value for name, value in values.items() if value is not None}


def _app(arguments: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", arguments.host]
    if arguments.host not in LOOPBACK:
        flags += ["--server.allowedHosts", "*"]
    if arguments.port is not None:
        flags += ["--server.port", str(arguments.port)]
    streamlit(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")


def _explain(arguments: argparse.Namespace) -> None:
    from .charts.terminal import show_explanation
    from .data import find_example, read_text
    from .explainers import explain

    text = arguments.text
    if arguments.file:
        text = read_text(arguments.file)
    elif arguments.review is not None:
        text = find_example(arguments.review, arguments.data)
    options = _given(arguments, Options) | {"cache": arguments.cache}
    with terminal_progress() as progress:
        explanation = explain(text, arguments.model, progress=progress, **options)
    if arguments.json:
        print(json.dumps(explanation.to_dict()))
    else:
        show_explanation(explanation)


def _evaluate(arguments: argparse.Namespace) -> None:
    from .charts.terminal import show_table
    from .data import load_dataset
    from .evaluation import caveats, evaluate, summarize
    from .evaluation.eraser import eraser_results, eraser_scores
    from .models import load_model
    from .storage import replacing

    examples = load_dataset(arguments.data, arguments.split)
    examples = [example for example in examples if example.split == "test"] or examples
    options = _given(arguments, Options) | {"cache": arguments.cache}
    with terminal_progress() as progress:
        model = load_model(arguments.model, progress)
        summary = summarize(evaluate(model, examples, progress, **options))
        if arguments.out:
            results = eraser_results(model, examples, progress, **options)
            with replacing(arguments.out) as draft:
                draft.write_text("".join(f"{json.dumps(line)}\n" for line in results), "utf-8")
            for name, value in eraser_scores(results, examples).items():
                summary.loc[f"eraser_{name}", ["mean", "texts"]] = value, len(results)
    if summary.empty:
        raise WordshapError(
            f"Nothing to score: no text has a rationale or a label among {', '.join(model.labels)}."
        )
    for caveat in caveats(model, examples[0]):
        warnings.warn(caveat, stacklevel=1)
    if arguments.json:
        print(summary.to_json(orient="index"))
    else:
        show_table(["metric", *summary.columns], summary.astype({"texts": int}).itertuples())


def _download(arguments: argparse.Namespace) -> None:
    from .data.download import download_movies

    with terminal_progress() as progress:
        download_movies(progress)
    print("ERASER Movies is stored as: movies")


def _add(arguments: argparse.Namespace) -> None:
    from .data import add_dataset

    name, examples = add_dataset(arguments.path, arguments.name)
    print(f"{len(examples):,} texts are stored as: {name}")


def _datasets(arguments: argparse.Namespace) -> None:
    from .charts.terminal import show_table
    from .data import SAMPLE, describe_dataset, stored_datasets

    names = [SAMPLE, *stored_datasets()]
    show_table(["dataset", "texts"], [(name, describe_dataset(name)) for name in names])


def _models(arguments: argparse.Namespace) -> None:
    from .charts.terminal import show_table
    from .models import model_card, model_names

    rows = []
    for name in model_names():
        card = model_card(name)
        scores = [card and card.scores.get(split, {}).get("accuracy") for split in ("val", "test")]
        rows.append((name, *scores, card.description if card else "Hugging Face classifier"))
    show_table(["model", "validation", "test", "what it is"], rows)


def _train(arguments: argparse.Namespace) -> None:
    from .models.training.plans import Request, train

    with terminal_progress() as progress:
        for what in arguments.kinds:
            for folder, card in train(Request(what, **_given(arguments, Request)), progress):
                print(f"{folder.name}: {card.summary()}\n  saved in {folder}", flush=True)


def _study_run(arguments: argparse.Namespace) -> None:
    from .data import MOVIES, load_dataset
    from .data.download import download_movies
    from .study.pipeline.run import run_study

    folder = arguments.out or studies_dir() / arguments.preset
    with terminal_progress() as progress:
        if arguments.data is None:
            download_movies(progress)
        examples = load_dataset(arguments.data or MOVIES)
        where = (arguments.glove, arguments.workers, arguments.scheduler)
        run_study(PRESETS[arguments.preset], examples, folder, *where, progress)


if __name__ == "__main__":
    sys.exit(main())
