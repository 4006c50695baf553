"""The flags and steps that several commands have in common."""

import argparse
import warnings
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ..errors import WordshapError, first_line
from ..options import METHODS, REMOVALS, SCALES, UNITS, Options
from ..paths import typed_path
from ..progress import Progress

if TYPE_CHECKING:
    from ..data import Choices, Example, Text
    from ..models import Model

Parser = argparse.ArgumentParser
_MODEL_CHOICES = ("revision", "template", "prompt", "multi_label", "scores")


def add_command(parent: Any, name: str, run: Any, about: str) -> Parser:
    parser: Parser = parent.add_parser(name, help=about, description=about)
    parser.set_defaults(run=run)
    return parser


def add_model_flags(parser: Parser) -> None:
    """What ``load_model`` takes besides the model's name."""
    flags = parser.add_argument_group("the model's task")
    flags.add_argument("--revision", help="a branch, tag or commit on the Hugging Face Hub")
    flags.add_argument(
        "--labels",
        dest="model_labels",
        metavar="A,B",
        help="your own labels, for an NLI model (zero-shot) or a language model",
    )
    flags.add_argument("--template", help="the zero-shot hypothesis, with {} for the label")
    flags.add_argument(
        "--prompt",
        type=lambda text: text.replace("\\n", "\n"),
        help="what a language model is asked, with {text} for the text and \\n for a new line",
    )
    flags.add_argument(
        "--multi-label", action="store_true", default=None, help="each label holds or not by itself"
    )
    flags.add_argument(
        "--scores", action="store_true", default=None, help="the outputs are numbers, not logits"
    )


def model_choices(arguments: Namespace) -> dict[str, Any]:
    choices = {name: getattr(arguments, name) for name in _MODEL_CHOICES}
    return choices | {"labels": arguments.model_labels}


def chosen_model(arguments: Namespace, progress: Progress) -> "Model":
    from ..models import load_model

    return load_model(
        arguments.model, progress, device=arguments.device, **model_choices(arguments)
    )


def add_text_flags(parser: Parser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?")
    source.add_argument("--file", type=Path, help="a text file, or - for standard input")
    source.add_argument("--review", metavar="ID", help="a review's id, such as negR_900.txt")
    parser.add_argument("--pair", metavar="TEXT", help="the second text, for a model of pairs")
    parser.add_argument("--data", help="where --review looks (by default, every stored dataset)")
    parser.add_argument("--encoding", help="of a --file that is not Unicode, such as cp1251")


def chosen_text(arguments: Namespace) -> "Text":
    from ..data import find_example, read_text

    text = arguments.text
    if arguments.file:
        text = read_text(arguments.file, arguments.encoding)
    elif arguments.review is not None:
        text = find_example(arguments.review, arguments.data)
    if arguments.pair is not None:
        text = (text, arguments.pair)
    return text


def add_model_choice(parser: Parser) -> None:
    parser.add_argument("--model", default="movies-bert", help="a name, Hugging Face id or folder")
    parser.add_argument("--device", help="cpu, cuda or mps (by default a GPU, if one works)")
    add_model_flags(parser)


def add_explanation_flags(parser: Parser) -> None:
    add_model_choice(parser)
    flags = parser.add_argument_group("the explanation")
    flags.add_argument(
        "--method",
        type=method_flag,
        help=f"{', '.join(METHODS)}, or your own as MODULE:FUNCTION (default: {Options.method})",
    )
    flags.add_argument("--budget", type=int, help="most evaluations of the model")
    add_game_flags(flags)
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="store nothing")
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_game_flags(flags: Any) -> None:
    """The choices that all methods share."""
    flags.add_argument("--removal", choices=REMOVALS, help=f"default: {Options.removal}")
    flags.add_argument("--scale", choices=SCALES, help="default: probability, if the model has one")
    flags.add_argument("--unit", choices=UNITS, help=f"default: {Options.unit}")
    flags.add_argument("--fixed", type=int, choices=(0, 1), help="a pair's part to keep present")
    flags.add_argument("--tolerance", type=float, help="relative error at which auto stops")
    flags.add_argument("--seed", type=int, help="the same seed gives the same result")


def method_flag(text: str) -> str | Callable[..., Any]:
    """One of our methods, or the user's own function from a module on Python's path."""
    if text in METHODS:
        return text
    if ":" not in text:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(METHODS)}, or MODULE:FUNCTION")
    try:
        function: Callable[..., Any] = resolve_name(text)
    except (ImportError, AttributeError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{first_line(error)}. Check PYTHONPATH.") from error
    return function


def add_dataset_flags(parser: Parser) -> None:
    parser.add_argument("--data", required=True, help="a stored dataset, a file or a folder")
    parser.add_argument("--split", help="train, val or test (by default test, if there is one)")
    add_column_flags(parser)


def add_column_flags(parser: Parser) -> None:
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


def given(arguments: Namespace, shape: Any) -> dict[str, Any]:
    """The arguments that were given and are fields of the dataclass ``shape``."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(shape)}
    return {name: value for name, value in values.items() if value is not None}


def explanation_options(arguments: Namespace) -> dict[str, Any]:
    return given(arguments, Options) | {"cache": arguments.cache}


def dataset_choices(arguments: Namespace) -> "Choices":
    from ..data import Choices

    return Choices(**given(arguments, Choices), labels=dict(arguments.rename))


def chosen_examples(arguments: Namespace) -> "list[Example]":
    from ..data import load_dataset

    examples = load_dataset(arguments.data, arguments.split, **vars(dataset_choices(arguments)))
    chosen = [example for example in examples if example.split == "test"] or examples
    if others := len(examples) - len(chosen):
        message = f"This uses the test split, not the {others:,} other texts: see --split."
        warnings.warn(message, stacklevel=1)
    return chosen


def warn_about(model: "Model", examples: "list[Example]") -> None:
    from ..evaluation import caveats, unknown_labels

    notes = caveats(model, examples[0]) if any(each.has_rationale for each in examples) else []
    if unknown := unknown_labels(model, examples):
        notes.append(
            f"{model.name} has no class {', '.join(unknown[:5])}. Match labels to its classes"
            f" ({', '.join(model.head.classes[:5])}) with --rename LABEL=CLASS."
        )
    for note in notes:
        warnings.warn(note, stacklevel=1)


def protect_input(source: str | Path | None, outputs: list[Path]) -> None:
    """Refuse to write over the input, be it a file or one of a dataset's folder."""
    from ..data import source_files

    inputs = source_files(source) if source and outputs else []
    for path in map(typed_path, outputs):
        if path.exists() and any(map(path.samefile, inputs)):
            raise WordshapError(f"{path.name} is the input: give --out another name.")
