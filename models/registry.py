"""Finds models by name. Listing them loads neither torch nor transformers."""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from ..errors import WordshapError
from ..paths import models_dir, typed_path
from ..progress import Progress, silent
from ..storage import whole_folders, write_text
from .card import CARD_FILE, Card
from .function import FunctionClassifier
from .model import Model
from .settings import BODIES, DISTILBERT_SST2, EVIDENCE

SHIPPED_DIR = Path(__file__).with_name("shipped")
DEFAULT_MODEL = "movies-bert"
LABELS_ONLY = "movies-bert-labels-only"
"""A control for movies-bert that never saw a human rationale. Only its scores are shipped."""
ARMS = ("intrinsic", "zero_intrinsic")
PAIRS = {body: tuple(f"{body}-{arm}" for arm in ARMS) for body in BODIES}
MOVIE_MODELS = (DEFAULT_MODEL, *(name for pair in PAIRS.values() for name in pair))
SHIPPED = (DEFAULT_MODEL, "tweets-bert", *MOVIE_MODELS[1:])
_LINKED_FILE = "linked.json"
_loading = Lock()  # transformers changes process-wide state while it loads


def model_folders() -> dict[str, Path]:
    """The shipped models, then those that the user trained."""
    folders = whole_folders(models_dir())
    own = {name: folder for name, folder in folders.items() if (folder / CARD_FILE).exists()}
    shipped = {name: SHIPPED_DIR / name for name in SHIPPED}
    return shipped | {name: folder for name, folder in own.items() if name not in shipped}


def model_names(downloadable: bool = True) -> list[str]:
    """All that the app offers: those, DistilBERT SST-2, and linked ids and folders."""
    return list(dict.fromkeys([*model_folders(), *[DISTILBERT_SST2] * downloadable, *_linked()]))


def link_model(name: str, progress: Progress = silent) -> str:
    """Check that a Hugging Face id or a folder loads, and list it from now on."""
    folder = typed_path(name.strip())
    name = str(folder.resolve()) if name.strip() and folder.is_dir() else name.strip()
    load_model(name, progress)
    if name not in model_names(downloadable=False):
        content = json.dumps({"version": 1, "models": [*_linked(), name]})
        write_text(models_dir() / _LINKED_FILE, content)
    return name


def _linked() -> list[str]:
    path = models_dir() / _LINKED_FILE
    try:
        return list(json.loads(path.read_bytes())["models"]) if path.exists() else []
    except (ValueError, KeyError, TypeError) as error:
        raise WordshapError(
            f"The list of linked models is damaged: mend or delete {path}."
        ) from error


def model_card(name: str) -> Card | None:
    """The card of a listed model, if it has a readable one."""
    with suppress(KeyError, WordshapError):
        return Card.load(model_folders()[name])
    return None


def twin_of(name: str) -> str | None:
    stem, _, arm = name.rpartition("-")
    twin = f"{stem}-{ARMS[arm == ARMS[0]]}"
    return twin if arm in ARMS and twin in model_folders() else None


def load_model(name: str | Path = DEFAULT_MODEL, progress: Progress = silent) -> Model:
    """Load a listed model, a folder, or a Hugging Face id (downloaded on first use)."""
    name = str(name).strip()
    if not name:
        raise WordshapError("Please name a model.")
    folder = model_folders().get(name)
    if folder is None:
        from .hub import locate

        folder = locate(name, progress)
    # A model that was retrained in place has another stamp, and is loaded afresh.
    stamp = tuple(sorted((p.name, p.stat().st_mtime_ns) for p in folder.iterdir() if p.is_file()))
    with _loading:
        return _load(name, folder.resolve(), stamp)


@lru_cache(maxsize=12)
def _load(name: str, folder: Path, stamp: object) -> Model:
    if not (folder / CARD_FILE).exists():
        from .huggingface import load_huggingface

        model = load_huggingface(name, folder)
        if EVIDENCE in model.labels:
            raise WordshapError(f"The model {name} is damaged: its {CARD_FILE} is missing.")
        return model
    card = Card.load(folder)
    if card.kind == "bert":
        from .bert import load_bert

        return load_bert(name, folder, card)
    from .rationale import load_rationale

    return load_rationale(name, folder, card)


def as_model(model: Any, progress: Progress = silent) -> Model:
    if isinstance(model, Model):
        return model
    return (
        load_model(model, progress) if isinstance(model, str | Path) else FunctionClassifier(model)
    )
