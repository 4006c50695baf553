"""``wordshap evaluate``"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..errors import WordshapError
from ..options import SUBSETS
from ..progress import terminal_progress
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


def add_parser(top: Any) -> None:
    parser = add_command(top, "evaluate", run, "score a model against rationales")
    add_dataset_flags(parser)
    add_explanation_flags(parser)
    parser.add_argument(
        "--subset", choices=SUBSETS, default="all", help="score only these predictions"
    )
    parser.add_argument("--out", type=Path, help="also write ERASER's results format (JSON Lines)")


def run(arguments: Namespace) -> None:
    from ..charts.terminal import show_table
    from ..evaluation import evaluate, subset, summarize
    from ..evaluation.eraser import eraser_results, eraser_scores
    from ..storage import write_text

    for source in (arguments.data, arguments.label_file):
        protect_input(source, [arguments.out] if arguments.out else [])
    examples, options = chosen_examples(arguments), explanation_options(arguments)
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        warn_about(model, examples)
        scores = subset(evaluate(model, examples, progress, **options), arguments.subset)
        if scores.empty:
            raise WordshapError(f"No text is in the subset {arguments.subset}.")
        summary, examples = summarize(scores), [examples[row] for row in scores.index]
        if arguments.out:
            results = eraser_results(model, examples, progress, **options)
            write_text(arguments.out, "".join(f"{json.dumps(line)}\n" for line in results))
            for name, value in eraser_scores(results, examples).items():
                summary.loc[f"eraser_{name}", ["mean", "texts"]] = value, len(results)
    if summary.empty:
        raise WordshapError(
            f"Nothing to score: no text has a rationale or a label among {', '.join(model.labels)}."
        )
    if arguments.json:
        print(summary.to_json(orient="index"))
    else:
        show_table(["metric", *summary.columns], summary.astype({"texts": int}).itertuples())
