"""Fetches a model from the Hugging Face Hub into the Hub's own cache."""

import io
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

from ..errors import WordshapError
from ..progress import Progress, silent

_TEXT_FILES = (".json", ".txt", ".model")
_NEEDED = (
    ("model.safetensors", "pytorch_model.bin"),
    ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "sentencepiece.bpe.model"),
)
_TIMEOUT_SECONDS = 10


def locate(name: str, progress: Progress = silent) -> Path:
    """The folder of a model: ``name`` itself, or its copy from the Hub, fetched if need be."""
    if (folder := Path(name).expanduser()).is_dir():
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
    weights = [file for file in files if file.endswith(".safetensors")] or [
        file for file in files if file.startswith("pytorch_model") and file.endswith(".bin")
    ]
    if not weights or "config.json" not in files:
        raise WordshapError(f"{name} is not a transformers model with PyTorch weights.")

    class Report(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), file=io.StringIO(), mininterval=0.2)

        def display(self, *arguments: Any, **options: Any) -> bool:
            if self.total:
                progress(min(self.n / self.total, 1), f"Downloading {name}")
            return True

    # Weights come last, so an interrupted download never looks complete.
    for file in [file for file in files if file.endswith(_TEXT_FILES)] + weights:
        path = hub.hf_hub_download(name, file, tqdm_class=Report)
    return Path(path).parent
