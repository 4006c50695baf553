"""``wordshap leaderboard``"""

import argparse
import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import WordshapError
from ..options import DEFAULT_CHECKS, METHODS, Options, method_and_unit
from ..progress import terminal_progress
from .shared import (
    add_command,
    add_dataset_flags,
    add_game_flags,
    add_model_choice,
    chosen_examples,
    chosen_model,
    given,
    method_flag,
    protect_input,
)

if TYPE_CHECKING:
    from ..evaluation import Leaderboard

_HEADINGS = {
    "comprehensiveness_aopc": "compr. ↑",
    "sufficiency_aopc": "suff. ↓",
    "average_precision": "AP ↑",
    "stability": "stable ↑",
    "randomized_similarity": "rand. ↓",
    "evaluations": "evals",
    "seconds": "seconds",
}
_KEY = (
    "compr. and suff. are the AOPC of comprehensiveness and sufficiency, and AP is the average"
    " precision against the rationales. stable and rand. are the rank correlations with another"
    " seed and with random weights. * marks the leader and the methods that tie with it."
)


def add_parser(top: Any) -> None:
    parser = add_command(top, "leaderboard", run, "find out which method to trust on a model")
    add_dataset_flags(parser)
    parser.add_argument(
        "--method",
        dest="methods",
        metavar="METHOD",
        type=_methods,
        action="extend",
        help=f"{', '.join(METHODS)}, one with a unit such as auto-by-phrase, or your own as"
        " MODULE:FUNCTION; repeatable, or with commas between",
    )
    parser.add_argument(
        "--attributions",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="values computed elsewhere (JSON Lines), entered under the file's name; repeatable",
    )
    parser.add_argument("--limit", type=int, help="score only this many texts, drawn at random")
    parser.add_argument(
        "--equal-budget",
        type=int,
        help="evaluations for each method in the comparison at equal cost; 0 leaves it out",
    )
    parser.add_argument(
        "--checks",
        type=int,
        default=DEFAULT_CHECKS,
        help="on how many texts to test stability and random weights (default: %(default)s)",
    )
    parser.add_argument("--checkpoint", type=Path, help="a JSON file to write to and resume from")
    parser.add_argument("--out", type=Path, help="also write the standings as a .csv file")
    add_model_choice(parser)
    add_game_flags(parser.add_argument_group("the explanations"))
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="store nothing")
    parser.add_argument("--json", action="store_true", help="print JSON")


def _methods(text: str) -> list[Any]:
    methods = []
    for name in map(str.strip, text.split(",")):
        try:
            if ":" not in name:
                method_and_unit(name)
        except WordshapError as error:
            raise argparse.ArgumentTypeError(str(error)) from error
        methods.append(method_flag(name) if ":" in name else name)
    return methods


def run(arguments: Namespace) -> None:
    from ..evaluation import leaderboard
    from ..exports.tables import csv_bytes
    from ..storage import write_text

    if arguments.out and arguments.out.suffix.lower() != ".csv":
        raise WordshapError(f"{arguments.out.name} must end in .csv. --checkpoint writes JSON.")
    protect_input(arguments.data, [arguments.out] if arguments.out else [])
    attributions = {path.stem: path for path in arguments.attributions}
    if len(attributions) < len(arguments.attributions):
        raise WordshapError("Two files of attributions have the same name: rename one.")
    examples = chosen_examples(arguments)
    with terminal_progress() as progress:
        board = leaderboard(
            examples,
            chosen_model(arguments, progress),
            arguments.methods,
            attributions=attributions,
            limit=arguments.limit,
            equal_budget=True if arguments.equal_budget is None else arguments.equal_budget,
            checks=arguments.checks,
            checkpoint=arguments.checkpoint,
            cache=arguments.cache,
            progress=progress,
            **given(arguments, Options),
        )
    if arguments.out:
        write_text(arguments.out, csv_bytes(board.to_frame()).decode())
    if arguments.json:
        standings = json.loads(board.to_frame().to_json(orient="records"))
        summary = {"verdict": board.verdict(), "notes": board.notes, "standings": standings}
        print(json.dumps(summary | board.to_dict()))
    else:
        _show(board)


def _show(board: "Leaderboard") -> None:
    from ..charts.terminal import say, show_table

    say(f"{board.model}, on {len(board.texts):,} texts", "bold")
    for sentence in board.verdict():
        say(sentence)
    for cost in board.costs:
        standings = board.standings(cost)
        standings = standings[standings["measure"].isin(list(_HEADINGS))]
        if standings.empty:
            continue
        cells = standings.assign(cell=[_cell(row, board) for row in standings.itertuples()])
        table = cells.pivot(index="method", columns="measure", values="cell")
        table = table.loc[standings["method"].unique(), standings["measure"].unique()].fillna("")
        say("\nAt each method's default" if cost == "default" else "\nAt equal cost", "bold")
        show_table(["method", *(_HEADINGS[name] for name in table)], table.itertuples())
    say(f"\n{_KEY} --json and --out give every measure, with paired intervals.", "dim")
    for note in board.notes:
        say(note)


def _cell(row: Any, board: "Leaderboard") -> str:
    if row.measure == "evaluations":
        return f"{row.mean:,.0f}"
    is_ranked = row.measure in list(_HEADINGS)[:3] and row.method in board.methods
    return f"{row.mean:.3f}*" if is_ranked and row.outcome != "behind" else f"{row.mean:.3f}"
