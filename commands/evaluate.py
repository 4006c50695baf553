"""``wordshap evaluate``"""

import json
import warnings
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import WordshapError
from ..options import SUBSETS
from ..progress import Progress, terminal_progress
from .shared import (
    add_command,
    add_dataset_flags,
    add_explanation_flags,
    chosen_examples,
    chosen_model,
    explanation_options,
    protect_input,
    warn_about,
)

if TYPE_CHECKING:
    import pandas as pd

    from ..data import Example
    from ..models import Model

_MAIN_SCORES = {
    "accuracy": "the share of predictions that are right",
    "comprehensiveness_aopc": "the fall when top words are deleted; more is better",
    "sufficiency_aopc": "the fall when only top words are kept; less is better",
    "average_precision": "how well the ranking finds the rationale",
    "token_f1": "how well the top words match the rationale",
}


def add_parser(top: Any) -> None:
    parser = add_command(top, "evaluate", run, "score a model and its explanations")
    add_dataset_flags(parser)
    add_explanation_flags(parser)
    parser.add_argument(
        "--subset", choices=SUBSETS, default="all", help="score only these predictions"
    )
    parser.add_argument("--all-scores", action="store_true", help="print every score")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--out", type=Path, help="also write ERASER's results format (JSON Lines)")
    extent.add_argument(
        "--no-faithfulness",
        dest="faithfulness",
        action="store_false",
        help="explain only the texts that have a rationale",
    )


def run(arguments: Namespace) -> None:
    from ..evaluation import predictions, subset, summarize
    from ..evaluation.assessment import assess

    protect_input(arguments.data, [arguments.out] if arguments.out else [])
    examples = chosen_examples(arguments)
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        warn_about(model, examples)
        rows = list(range(len(examples)))
        if arguments.subset != "all":
            rows = subset(predictions(model, examples, progress), arguments.subset).index.tolist()
        if not rows:
            raise WordshapError(f"No text is in the subset {arguments.subset}.")
        if arguments.out:
            scores, official = _write_results(model, examples, rows, arguments, progress)
        else:
            chosen, options = [examples[row] for row in rows], explanation_options(arguments)
            scores, official = assess(model, chosen, progress, arguments.faithfulness, options), {}
    summary = summarize(scores)
    for name, value in official.items():
        summary.loc[f"eraser_{name}", ["mean", "texts"]] = value, len(rows)
    if summary.empty:
        raise WordshapError(
            f"Nothing to score: no text has a rationale or a label among {', '.join(model.labels)}."
        )
    summary = summary.astype({"texts": int})
    if arguments.json:
        print(json.dumps(json.loads(summary.to_json(orient="index")) | _caveats(scores, summary)))
    else:
        _show(summary, scores.attrs["notes"], arguments.all_scores)


def _write_results(
    model: "Model",
    examples: "list[Example]",
    rows: list[int],
    arguments: Namespace,
    progress: Progress,
) -> "tuple[pd.DataFrame, dict[str, float]]":
    """Write a line for every example, as ERASER's scorer demands, and score those in ``rows``."""
    from ..evaluation.assessment import assess
    from ..evaluation.eraser import EraserResults, eraser_scores
    from ..storage import write_text

    results, options = EraserResults(model, examples), explanation_options(arguments)
    others = sorted(set(range(len(examples))) - set(rows))
    chosen = [examples[row] for row in rows]
    scores = assess(model, chosen, progress, True, options, results.add)
    official = eraser_scores(results.lines, chosen)
    if others:
        assess(model, [examples[row] for row in others], progress, True, options, results.add)
        scores.attrs["notes"].append(
            f"The file holds all {len(examples):,} texts, as ERASER's scorer needs. These scores"
            f" are of the {len(rows):,} in the subset."
        )
    lines = dict(zip(rows + others, results.lines, strict=True))
    write_text(arguments.out, "".join(f"{json.dumps(lines[row])}\n" for row in sorted(lines)))
    for note in results.notes():
        warnings.warn(note, stacklevel=1)
    return scores, official


def _caveats(scores: "pd.DataFrame", summary: "pd.DataFrame") -> dict[str, Any]:
    """The notes in the shape of a score, whose mean is the share of the texts that have one."""
    if not scores.attrs["notes"]:
        return {}
    share = {"mean": float(scores["notes"].notna().mean()), "texts": len(scores)}
    return {"caveats": dict.fromkeys(summary.columns) | share | {"notes": scores.attrs["notes"]}}


def _show(summary: "pd.DataFrame", notes: list[str], all_scores: bool) -> None:
    from ..charts.terminal import say, show_table

    main = summary.loc[[name for name in _MAIN_SCORES if name in summary.index]]
    main = main.dropna(axis="columns", how="all")
    show_table(["metric", *main.columns], main.itertuples())
    say("")
    for name in main.index:
        say(f"{name}: {_MAIN_SCORES[name]}.", "dim")
    others = summary.drop(main.index)
    shown = others if all_scores else others[others.index.str.startswith("eraser_")]
    if len(shown):
        say("")
        shown = shown.dropna(axis="columns", how="all")
        show_table(["metric", *shown.columns], shown.itertuples())
    if hidden := len(others) - len(shown):
        say(f"--all-scores or --json gives {hidden} more.", "dim")
    for note in notes:
        say(note)
