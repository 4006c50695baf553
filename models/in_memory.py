"""Builds a model from a pipeline or a network that the user holds, and changes neither."""

import copy
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import WordshapError
from .backends.devices import choose_device
from .huggingface import check_architecture, huggingface_model
from .model import Model
from .task import Task

_HEADLESS = ("ForMaskedLM", "ForPreTraining")


def from_pipeline(pipeline: Any, task: Task, device: str | None) -> Model:
    """What the pipeline was made with holds here too, unless the task says otherwise."""
    tokenizer = pipeline.tokenizer
    before, after = pipeline._preprocess_params, pipeline._postprocess_params
    if isinstance(pipeline, transformers.ZeroShotClassificationPipeline):
        if not (labels := task.labels or before.get("candidate_labels")):
            raise WordshapError(
                "A zero-shot pipeline needs labels: pass load_model(pipeline, labels=[...])."
            )
        task = replace(
            task,
            labels=tuple(labels),
            template=task.template or before.get("hypothesis_template"),
            multi_label=after.get("multi_label") if task.multi_label is None else task.multi_label,
        )
    elif isinstance(pipeline, transformers.TextClassificationPipeline):
        function = getattr(after.get("function_to_apply"), "value", None)
        if function and task.scores is None and task.multi_label is None:
            independent = {"sigmoid": True, "softmax": False}.get(function)
            task = replace(task, scores=function == "none", multi_label=independent)
        if before.get("truncation") not in (None, False, "do_not_truncate"):
            most = before.get("max_length") or tokenizer.model_max_length
            task = replace(task, truncate_at=most)
    return from_network(pipeline.model, tokenizer, task, device)


def from_network(network: Any, tokenizer: Any, task: Task, device: str | None) -> Model:
    if hasattr(network, "get_base_model") and not network.active_peft_config.is_prompt_learning:
        network = network.get_base_model()  # PEFT has put the adapter's layers inside it
    architecture = type(network).__name__
    if not isinstance(network, transformers.PreTrainedModel):
        raise WordshapError(
            f"{architecture} is not a transformers network. Wrap it and its tokenizer in a function"
            " from texts to probabilities."
        )
    name = Path(network.name_or_path or "").name or architecture
    check_architecture(name, architecture, task)
    if tokenizer is None:
        raise WordshapError("Give the network's tokenizer too: load_model(network, tokenizer=...).")
    if (network.base_model is network and task.prompt is None) or architecture.endswith(_HEADLESS):
        raise WordshapError(
            f"{name} has no classification head ({architecture}). Load it with"
            " AutoModelForSequenceClassification, or wrap it in a function from texts to scores."
        )
    return huggingface_model(name, _own_copy(network, device), tokenizer, task)


def _own_copy(network: Any, device: str | None) -> Any:
    """New modules around the same weights. The weights are copied only if they must move."""
    if device is not None and torch.empty(0, device=choose_device(device)).device != network.device:
        return copy.deepcopy(network).to(device)
    shared = {id(tensor): tensor for tensor in chain(network.parameters(), network.buffers())}
    return copy.deepcopy(network, shared)
