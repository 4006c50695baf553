"""The one way from whatever a user has to a Model."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from ..errors import WordshapError
from ..openmp import shorten_spinning
from ..paths import typed_path
from ..progress import Progress, silent
from .card import CARD_FILE, Card
from .function import FunctionClassifier, Labels, label_names
from .hub import Location, locate
from .model import Model
from .registry import DEFAULT_MODEL, Link, add_link, linked_models, model_folders
from .task import Task

_MOST_LOADED = 12
_loaded: OrderedDict[Hashable, Model] = OrderedDict()
_loading = Lock()


def load_model(
    name: Any = DEFAULT_MODEL,
    progress: Progress = silent,
    *,
    tokenizer: Any = None,
    revision: str | None = None,
    device: str | None = None,
    labels: Labels | None = None,
    template: str | None = None,
    prompt: str | None = None,
    multi_label: bool | None = None,
    scores: bool | None = None,
    download: bool = True,
) -> Model:
    """Load a model, or wrap one that is in memory. Objects that you pass are not changed.

    Args:
        name: A name from ``wordshap models``, a folder or a Hugging Face id; a transformers
            pipeline or network; or a function or estimator, as ``FunctionClassifier`` takes.
        progress: Called with the share done and a description while the model downloads.
        tokenizer: The tokenizer of a network that is in memory.
        revision: A branch, tag or commit on the Hugging Face Hub. By default it is the newest.
        device: Where PyTorch runs it, such as "cpu", "cuda" or "mps". By default that is a GPU if
            one works, and for a network in memory, the device that it is on.
        labels: Your own labels. An NLI model then classifies zero-shot (Yin et al. 2019), and a
            language model chooses among them. For a function they name its columns.
        template: The zero-shot hypothesis, with ``{}`` for the label. By default it is
            "This example is {}."
        prompt: What a language model is asked, with ``{text}`` for the text and, for a pair,
            ``{text_pair}`` for the second one.
        multi_label: Whether each label holds or not by itself. By default the model says so.
        scores: Whether to read the outputs as raw scores, with no softmax or sigmoid. By default
            that is so for regression heads and margins.
        download: Whether the Hugging Face Hub may be asked. If not, only what is on this computer
            loads.
    """
    if isinstance(labels, str):
        labels = [label.strip() for label in labels.split(",") if label.strip()]
    names = None if labels is None else label_names(labels)
    task = Task(names, template, prompt, multi_label, scores)
    if isinstance(name, str | Path):
        if tokenizer is not None:
            raise WordshapError("A tokenizer goes with a network in memory, not with a name.")
        return _by_name(str(name).strip(), task, revision, device, download, progress)
    if revision is not None:
        raise WordshapError("Only a model on the Hugging Face Hub has revisions.")
    if isinstance(name, Model):
        if task != Task() or device is not None:
            raise WordshapError(f"{name.name} is loaded already: give its name with these choices.")
        return name
    if _is_a(name, "transformers.pipelines.base", "Pipeline"):
        from .in_memory import from_pipeline

        return from_pipeline(name, task, device)
    is_network = _is_a(name, "transformers.modeling_utils", "PreTrainedModel")
    if is_network or _is_a(name, "peft", "PeftModel") or tokenizer is not None:
        from .in_memory import from_network

        return from_network(name, tokenizer, task, device)
    if template is not None or prompt is not None:
        raise WordshapError("A template or a prompt needs a transformers model, not a function.")
    return FunctionClassifier(name, names, multi_label=bool(multi_label), scores=bool(scores))


def link_model(source: str, progress: Progress = silent, **choices: Any) -> str:
    """Check that a Hub id or a folder loads, list it from now on, and return its listed name.

    ``choices`` are ``load_model``'s revision, labels, template, prompt, multi_label and scores.
    """
    source = source.strip()
    model = load_model(source, progress, **choices)
    if source in model_folders() or source in linked_models():
        if all(value is None for value in choices.values()):
            return source
        source = linked_models()[source].source if source in linked_models() else source
    revision = choices.pop("revision", None)
    if choices.get("labels") is not None:
        choices["labels"] = model.labels
    if folder := locate(source, revision, download=False).folder:
        source = str(folder)
    return add_link(Link(source, Task(**choices), revision))


def _is_a(value: object, module: str, class_name: str) -> bool:
    """A library that was never imported has made no object, and is slow to import."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], class_name, ()))


def _by_name(
    name: str,
    task: Task,
    revision: str | None,
    device: str | None,
    download: bool,
    progress: Progress,
) -> Model:
    if not name:
        raise WordshapError("Please name a model.")
    source: str | Path = name
    if name in (folders := model_folders()):
        source = folders[name]
    elif link := linked_models().get(name):
        source, revision = link.source, revision or link.revision
        given = {key: value for key, value in vars(task).items() if value is not None}
        task = replace(link.task, **given)
        if link.is_folder and not typed_path(source).is_dir():
            raise WordshapError(f"The folder of the model {name} has moved or was deleted.")
    location = locate(source, revision, download)
    key = (name, location.source, location.version, task, device)
    try:
        return _remembered(key, lambda: _load(name, location, task, device, progress))
    except WordshapError as error:
        if source == name:
            raise
        # A listed model is known by its name. Its path is not for a server's visitors to see.
        raise WordshapError(str(error).replace(location.source, name)) from error


def _remembered(key: Hashable, load: Callable[[], Model]) -> Model:
    """The models that were used last stay in memory."""
    if (model := _loaded.get(key)) is None:
        with _loading:  # two visitors who ask at once get one copy
            model = _loaded[key] = _loaded.get(key) or load()
            if len(_loaded) > _MOST_LOADED:
                _loaded.popitem(last=False)
    with suppress(KeyError):  # another thread may just have dropped it
        _loaded.move_to_end(key)
    return model


def _load(
    name: str, location: Location, task: Task, device: str | None, progress: Progress
) -> Model:
    shorten_spinning()
    from .backends.devices import choose_device

    chosen = choose_device(device)
    if not (location.folder and (location.folder / CARD_FILE).exists()):
        from .huggingface import load_huggingface

        return load_huggingface(name, location, task, chosen, progress)
    if task != Task():
        raise WordshapError(
            f"{name} has classes of its own. Labels, templates and prompts are for NLI models and"
            " language models."
        )
    card = Card.load(location.folder)
    if card.kind == "bert":
        from .bert import load_bert

        return load_bert(name, location, card, chosen)
    from .rationale import load_rationale

    return load_rationale(name, location.folder, card, chosen)
