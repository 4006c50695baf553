"""Loads a transformers model and its tokenizer from a folder, running none of the folder's code."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import WordshapError
from .hub import weight_files


def load_pretrained(
    name: str, folder: Path, auto_class: str = "AutoModelForSequenceClassification", **config: Any
) -> tuple[Any, Any, bool]:
    """The network, its tokenizer, and whether the folder lacked any of the network's weights."""
    weight_files(name, (file.name for file in folder.iterdir()))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
    try:
        _check_named_weights(folder)
        network, report = getattr(transformers, auto_class).from_pretrained(
            folder,
            dtype=torch.float32,
            use_safetensors=True,
            output_loading_info=True,
            **safely,
            **config,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    except Exception as error:  # transformers, tokenizers and safetensors share no error class
        cause = str(error).strip().partition("\n")[0]
        raise WordshapError(f"The model {name} could not be loaded: {cause}") from error
    if not tokenizer.is_fast:
        raise WordshapError(f"The tokenizer of {name} cannot say which word a token comes from.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise WordshapError(f"The model {name} has no tokenizer files.")
    return network, tokenizer, bool(report["missing_keys"])


def _check_named_weights(folder: Path) -> None:
    """transformers unpickles a file that a config or an index names, even if told not to."""
    named = [json.loads((folder / "config.json").read_bytes()).get("transformers_weights")]
    for index in folder.glob("*.safetensors.index.json"):
        named += json.loads(index.read_bytes())["weight_map"].values()
    for file in filter(None, named):
        if not file.endswith(".safetensors"):
            raise ValueError(f"it names {file} for its weights, which is not a safetensors file.")
