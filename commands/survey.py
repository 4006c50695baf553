"""``wordshap survey``"""

import json
from argparse import Namespace
from typing import Any

from ..options import SURVEY_VIEWS
from ..progress import terminal_progress
from .exporting import add_export_flags, export, figure_keywords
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
    parser = add_command(top, "survey", run, "see what a model relies on in a dataset")
    add_dataset_flags(parser)
    add_explanation_flags(parser)
    add_export_flags(parser, SURVEY_VIEWS)


def run(arguments: Namespace) -> None:
    from ..charts.terminal_reports import show_survey
    from ..evaluation import survey

    figure = figure_keywords(arguments)
    for source in (arguments.data, arguments.label_file):
        protect_input(source, arguments.out)
    examples = chosen_examples(arguments)
    with terminal_progress() as progress:
        model = chosen_model(arguments, progress)
        warn_about(model, examples)
        result = survey(examples, model, progress, **explanation_options(arguments))
    export(result, arguments.out, figure)
    if arguments.json:
        print(json.dumps(result.to_dict()))
    else:
        show_survey(result)
