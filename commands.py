"""What each command calls and prints. Each imports what it needs, and no more."""

import json
import warnings
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import WordshapError
from .options import Options, check_format
from .paths import LOOPBACK, studies_dir, typed_path
from .progress import terminal_progress
from .study.protocol import PRESETS

if TYPE_CHECKING:
    from .data import Choices, Example
    from .models import Model


def _given(arguments: Namespace, shape: Any) -> dict[str, Any]:
    """The arguments that were given and are fields of the dataclass ``shape``."""
    values = {field.name: getattr(arguments, field.name, None) for field in fields(shape)}
    return {name: value for name, value in values.items() if value is not None}


def _options(arguments: Namespace) -> dict[str, Any]:
    return _given(arguments, Options) | {"cache": arguments.cache}


def _choices(arguments: Namespace) -> "Choices":
    from .data import Choices

    return Choices(**_given(arguments, Choices), labels=dict(arguments.rename))


def _examples(arguments: Namespace) -> "list[Example]":
    from .data import load_dataset

    examples = load_dataset(arguments.data, arguments.split, **vars(_choices(arguments)))
    chosen = [example for example in examples if example.split == "test"] or examples
    if others := len(examples) - len(chosen):
        message = f"This uses the test split, not the {others:,} other texts: see --split."
        warnings.warn(message, stacklevel=1)
    return chosen


def _notes(model: "Model", examples: "list[Example]") -> None:
    from .evaluation import caveats, unknown_labels

    notes = caveats(model, examples[0]) if any(each.rationale for each in examples) else []
    if unknown := unknown_labels(model, examples):
        notes.append(
            f"{model.name} has no class {', '.join(unknown[:5])}. Match labels to its classes"
            f" ({', '.join(model.labels[:5])}) with --rename LABEL=CLASS."
        )
    for note in notes:
        warnings.warn(note, stacklevel=1)


def _protect(source: str | Path | None, outputs: list[Path]) -> None:
    """Refuse to write over the input, be it a file or one of a dataset's folder."""
    from .data import source_files

    inputs = source_files(source) if source and outputs else []
    for path in map(typed_path, outputs):
        if path.exists() and any(map(path.samefile, inputs)):
            raise WordshapError(f"{path.name} is the input: give --out another name.")


def _export(result: Any, paths: list[Path]) -> None:
    for path in paths:
        from .exports import save

        save(result, path)


def app(arguments: Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    flags = ["--server.address", arguments.host]
    if arguments.host not in LOOPBACK:
        flags += ["--server.allowedHosts", "*"]
    if arguments.port is not None:
        flags += ["--server.port", str(arguments.port)]
    streamlit(["run", str(Path(__file__).with_name("app.py")), *flags], prog_name="streamlit")


def explain(arguments: Namespace) -> None:
    from .charts.terminal import show_explanation
    from .data import find_example, read_text
    from .explainers import explain

    for path in arguments.out:
        check_format(path)
    _protect(arguments.file or arguments.data, arguments.out)
    text = arguments.text
    if arguments.file:
        text = read_text(arguments.file, arguments.encoding)
    elif arguments.review is not None:
        text = find_example(arguments.review, arguments.data)
    with terminal_progress() as progress:
        explanation = explain(text, arguments.model, progress=progress, **_options(arguments))
    _export(explanation, arguments.out)
    if arguments.json:
        print(json.dumps(explanation.to_dict()))
    else:
        show_explanation(explanation)


def survey(arguments: Namespace) -> None:
    from .charts.terminal_reports import show_survey
    from .evaluation import survey
    from .models import load_model

    for path in arguments.out:
        check_format(path)
    _protect(arguments.data, arguments.out)
    examples = _examples(arguments)
    with terminal_progress() as progress:
        model = load_model(arguments.model, progress)
        _notes(model, examples)
        result = survey(examples, model, progress, **_options(arguments))
    _export(result, arguments.out)
    if arguments.json:
        print(json.dumps(result.to_dict()))
    else:
        show_survey(result)


def evaluate(arguments: Namespace) -> None:
    from .charts.terminal import show_table
    from .evaluation import evaluate, subset, summarize
    from .evaluation.eraser import eraser_results, eraser_scores
    from .models import load_model
    from .storage import write_text

    _protect(arguments.data, [arguments.out] if arguments.out else [])
    examples, options = _examples(arguments), _options(arguments)
    with terminal_progress() as progress:
        model = load_model(arguments.model, progress)
        _notes(model, examples)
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


def data_download(arguments: Namespace) -> None:
    from .data.download import download_movies

    with terminal_progress() as progress:
        download_movies(progress)
    print("ERASER Movies is stored as: movies")


def data_add(arguments: Namespace) -> None:
    from .data import add_dataset

    name, dataset = add_dataset(arguments.path, arguments.name, _choices(arguments))
    for note in dataset.notes:
        warnings.warn(note, stacklevel=1)
    print(f"{len(dataset.examples):,} texts are stored as: {name}")


def data_list(arguments: Namespace) -> None:
    from .charts.terminal import show_table
    from .data import SAMPLE, describe_dataset, stored_datasets, stored_folder

    names = [SAMPLE, *stored_datasets()]
    show_table(["dataset", "texts"], [(name, describe_dataset(name)) for name in names])
    if names[1:]:
        print(f"\nEach that you added is a folder in {stored_folder(SAMPLE).parent}")


def models(arguments: Namespace) -> None:
    from .charts.terminal import show_table
    from .models import model_card, model_names

    rows = []
    for name in model_names():
        card = model_card(name)
        scores = [card and card.scores.get(split, {}).get("accuracy") for split in ("val", "test")]
        rows.append((name, *scores, card.description if card else "Hugging Face classifier"))
    show_table(["model", "validation", "test", "what it is"], rows)


def train(arguments: Namespace) -> None:
    from .models.training.plans import Request, train

    with terminal_progress() as progress:
        for what in arguments.kinds:
            for folder, card in train(Request(what, **_given(arguments, Request)), progress):
                print(f"{folder.name}: {card.summary()}\n  saved in {folder}", flush=True)


def study_run(arguments: Namespace) -> None:
    from .charts.terminal_reports import show_findings
    from .data import MOVIES, load_dataset
    from .data.download import download_movies
    from .study.findings import findings
    from .study.pipeline.run import run_study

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
    from .charts.terminal_reports import show_findings
    from .study.findings import findings
    from .study.folder import open_study

    found = findings(open_study(arguments.study))
    if arguments.json:
        print(json.dumps(found.to_dict()))
    else:
        show_findings(found)
