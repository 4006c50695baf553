"""Fetches a model from the Hugging Face Hub into the Hub's own cache."""

import io
from collections.abc import Iterable
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

from ..errors import WordshapError
from ..paths import typed_path
from ..progress import Progress, silent
from .registry import model_folders

_TEXT_FILES = (".json", ".txt", ".model")
_NEEDED = (
    ("model.safetensors",),
    ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "sentencepiece.bpe.model"),
)
_TIMEOUT_SECONDS = 10


def locate(name: str, progress: Progress = silent) -> Path:
    """The folder of a model: a listed one, ``name`` itself, or its copy from the Hub."""
    if (folder := model_folders().get(name) or typed_path(name)).is_dir():
        return folder
    try:
        return _downloaded(name) or _download(name, progress)
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise WordshapError(
            f"No model is called {name!r}: it is not in `wordshap models`, not a folder, and not"
            " a public id on the Hugging Face Hub."
        ) from error
    except errors.HfHubHTTPError as error:
        raise WordshapError(
            f"The Hugging Face Hub refused {name!r} (status {error.response.status_code}):"
            " check the id, and that the model is public."
        ) from error
    except WordshapError:
        raise
    except Exception as error:  # the Hub client passes on its HTTP library's errors
        raise WordshapError(
            f"{name} could not be downloaded from the Hugging Face Hub: {error}. Check the"
            " connection, or name a local folder."
        ) from error


def weight_files(name: str, files: Iterable[str]) -> list[str]:
    """Only safetensors files count: a pickle can hold code."""
    if weights := [file for file in files if file.endswith(".safetensors")]:
        return weights
    raise WordshapError(
        f"{name} has no weights in a .safetensors file, and a pickled pytorch_model.bin is never"
        " opened. If you trust it, load the model and its tokenizer with transformers, call"
        " save_pretrained(folder) on both, and name that folder."
    )


def _downloaded(name: str) -> Path | None:
    """A complete earlier download, which needs no connection."""
    config = hub.try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    complete = all(any((folder / file).exists() for file in files) for files in _NEEDED)
    return folder if complete else None


def _download(name: str, progress: Progress) -> Path:
    info = hub.model_info(name, timeout=_TIMEOUT_SECONDS)
    files = [file.rfilename for file in info.siblings or [] if "/" not in file.rfilename]
    if "config.json" not in files:
        raise WordshapError(f"{name} is not a transformers model.")
    weights = weight_files(name, files)

    # Weights come last, so an interrupted download never looks complete.
    for file in [file for file in files if file.endswith(_TEXT_FILES)] + weights:
        path = _fetch(name, file, progress)
    return path.parent


def _fetch(name: str, file: str, progress: Progress) -> Path:
    """The client counts bytes on threads of its own, so the caller's thread watches and reports."""
    bars: list[tqdm] = []
    outcome: Future[str] = Future()

    class Counter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO())
            bars.append(self)

    def download() -> None:
        try:
            outcome.set_result(hub.hf_hub_download(name, file, tqdm_class=Counter))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=download, daemon=True).start()
    while wait([outcome], timeout=0.2).not_done:
        share = max((bar.n / bar.total for bar in bars if bar.total), default=0)
        progress(min(share, 1), f"Downloading {name}: {file}")
    return Path(outcome.result())
