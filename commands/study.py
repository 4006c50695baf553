"""``wordshap study``"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..paths import studies_dir
from ..progress import terminal_progress
from ..study.protocol import PRESETS
from .shared import (
    add_command,
)


def add_parser(top: Any) -> None:
    study = add_command(top, "study", None, "rerun the thesis's study, or read its findings")
    actions = study.add_subparsers(required=True, metavar="ACTION")
    run = add_command(actions, "run", study_run, "run the study; run it again to resume")
    run.add_argument("--preset", choices=PRESETS, required=True)
    run.add_argument("--data", help="a copy of ERASER Movies (by default it is downloaded)")
    run.add_argument("--glove", type=Path, help="glove.6B.zip or its folder (else downloaded)")
    run.add_argument("--out", type=Path, help="a folder (by default stored by the preset's name)")
    run.add_argument("--workers", type=int, help="processes (by default one for each core)")
    run.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on this Dask cluster")
    report = add_command(actions, "report", study_report, "print a study's findings")
    report.add_argument("study", nargs="?", help="a preset that you ran, or a folder (the shipped)")
    report.add_argument("--json", action="store_true", help="print every table as JSON")


def study_run(arguments: Namespace) -> None:
    from ..charts.terminal_reports import show_findings
    from ..data import MOVIES, load_dataset
    from ..data.download import download_movies
    from ..study.findings import findings
    from ..study.pipeline.run import run_study

    folder = arguments.out or studies_dir() / arguments.preset
    with terminal_progress() as progress:
        if arguments.data is None:
            download_movies(progress)
        examples = load_dataset(arguments.data or MOVIES)
        where = (arguments.glove, arguments.workers, arguments.scheduler)
        study = run_study(PRESETS[arguments.preset], examples, folder, *where, progress)
    show_findings(findings(study))
    print(f"\nThe study is in {folder}")


def study_report(arguments: Namespace) -> None:
    from ..charts.terminal_reports import show_findings
    from ..study.findings import findings
    from ..study.folder import open_study

    found = findings(open_study(arguments.study))
    if arguments.json:
        print(json.dumps(found.to_dict()))
    else:
        show_findings(found)
