"""Loads a network and its tokenizer with transformers, running none of the model's own code."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, NamedTuple

import torch
import transformers
from transformers.utils import find_adapter_config_file, is_peft_available

from ..errors import WordshapError, first_line
from ..progress import Progress, silent
from .hub import Location, locate, with_download_progress
from .registry import model_folders

CLASSIFIER = "AutoModelForSequenceClassification"
_loading = RLock()  # transformers changes process-wide state while it loads


class Pretrained(NamedTuple):
    network: Any
    tokenizer: Any
    missing: set[str]
    """The network's weights that the files lack, which were therefore drawn at random."""
    unused: set[str]
    """Weights in the files that the network has no place for."""


def load_pretrained(
    name: str,
    auto_class: str = CLASSIFIER,
    location: Location | None = None,
    progress: Progress = silent,
    **config: Any,
) -> Pretrained:
    """``name`` is a listed model, a folder or a Hub id. ``config`` overrides the model's own."""
    where = location or locate(model_folders().get(name, name))

    def load(tqdm_class: type) -> Pretrained:
        with _quiet_and_plain(name):
            if has_adapter(where):
                return _with_adapter(name, auto_class, where)
            network, report = getattr(transformers, auto_class).from_pretrained(
                where.source,
                dtype=torch.float32,
                weights_only=True,
                trust_remote_code=False,
                output_loading_info=True,
                tqdm_class=tqdm_class,
                **where.keywords(),
                **config,
            )
            tokenizer = _tokenizer(name, where)
            return Pretrained(
                network, tokenizer, set(report["missing_keys"]), set(report["unexpected_keys"])
            )

    return with_download_progress(load, name, progress)


def load_config(name: str, location: Location) -> Any:
    """The model's configuration, or for an adapter without one, its base model's."""
    with _quiet_and_plain(name):
        location = _adapter_base(name, location)
        config = transformers.AutoConfig.from_pretrained(
            location.source, trust_remote_code=False, **location.keywords()
        )
    if any(auto.startswith("AutoModel") for auto in getattr(config, "auto_map", None) or ()):
        raise WordshapError(
            f"{name} needs custom code of its own, which wordshap never runs. If you trust it, load"
            " it with transformers, and pass the network and its tokenizer to load_model."
        )
    return config


def has_adapter(location: Location) -> bool:
    return find_adapter_config_file(location.source, **location.keywords()) is not None


def _tokenizer(name: str, location: Location) -> Any:
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        location.source, trust_remote_code=False, **location.keywords()
    )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise WordshapError(f"The model {name} has no tokenizer files.")
    return tokenizer


def _has_file(location: Location, file: str) -> bool:
    found = transformers.utils.cached_file(
        location.source, file, _raise_exceptions_for_missing_entries=False, **location.keywords()
    )
    return found is not None


def _adapter_base(name: str, location: Location) -> Location:
    """Where the network's own configuration is: here, unless this is an adapter alone."""
    if not has_adapter(location):
        return location
    if not is_peft_available():
        raise WordshapError(f"{name} has a PEFT adapter, which needs `pip install peft`.")
    if _has_file(location, transformers.utils.CONFIG_NAME):
        return location
    import peft

    adapter = peft.PeftConfig.from_pretrained(location.source, **location.keywords())
    return locate(str(adapter.base_model_name_or_path), adapter.revision, location.may_download)


def _with_adapter(name: str, auto_class: str, location: Location) -> Pretrained:
    """The base network with the adapter's weights, as PEFT loads them."""
    import peft

    keywords = location.keywords()
    config = load_config(name, location)
    weights = peft.load_peft_weights(location.source, "cpu", **keywords)
    saved = {key.removeprefix("base_model.model."): value for key, value in weights.items()}
    for last_layer in ("classifier.weight", "classifier.out_proj.weight", "score.weight"):
        if last_layer in saved and len(saved[last_layer]) != config.num_labels:
            config.num_labels = len(saved[last_layer])  # an adapter does not record this
    network, report = getattr(transformers, auto_class).from_pretrained(
        location.source,
        config=config,
        dtype=torch.float32,
        weights_only=True,
        trust_remote_code=False,
        output_loading_info=True,
        **keywords,
    )
    has_tokenizer = _has_file(location, "tokenizer_config.json")
    tokenizer = _tokenizer(name, location if has_tokenizer else _adapter_base(name, location))
    return Pretrained(network, tokenizer, set(report["missing_keys"]) - saved.keys(), set())


@contextmanager
def _quiet_and_plain(name: str) -> Iterator[None]:
    """Silences transformers for the length of the block, and turns its errors into one line."""
    log = transformers.logging
    with _loading:
        verbosity = log.get_verbosity()
        hook = log.set_tqdm_hook(lambda _, arguments, options: log.EmptyTqdm(*arguments))
        log.set_verbosity(logging.ERROR)
        try:
            yield
        except WordshapError:
            raise
        except Exception as error:  # transformers, tokenizers and safetensors share no error class
            raise WordshapError(f"The model {name} could not be loaded: {_cause(error)}") from error
        finally:
            log.set_verbosity(verbosity)
            log.set_tqdm_hook(hook)


def _cause(error: Exception) -> str:
    if type(error).__name__ == "UnpicklingError":  # PyTorch's own message advises unsafe loading
        return "its weights file holds more than tensors, and such a pickle is never opened."
    if any(type(cause).__module__.startswith("http") for cause in _causes(error)):
        return "its download broke off. Check the connection, and try again."
    return first_line(error)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """transformers reports a failed download as a missing file, raised from the real error."""
    while error is not None:
        yield error
        error = error.__cause__
