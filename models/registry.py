"""The list of models. Reading it loads neither torch nor transformers."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from ..errors import WordshapError
from ..paths import models_dir
from ..storage import whole_folders, write_text
from .card import CARD_FILE, Card
from .settings import BODIES, DISTILBERT_SST2
from .task import Task

SHIPPED_DIR = Path(__file__).with_name("shipped")
DEFAULT_MODEL = "movies-bert"
LABELS_ONLY = "movies-bert-labels-only"
"""A control for movies-bert that never saw a human rationale. Only its scores are shipped."""
ARMS = ("intrinsic", "zero_intrinsic")
PAIRS = {body: tuple(f"{body}-{arm}" for arm in ARMS) for body in BODIES}
MOVIE_MODELS = (DEFAULT_MODEL, *(name for pair in PAIRS.values() for name in pair))
SHIPPED = (DEFAULT_MODEL, "tweets-bert", *MOVIE_MODELS[1:])
_LINKED_FILE = "linked.json"
_LINKED_VERSION = 2


@dataclass(frozen=True)
class Link:
    """A Hub id or a folder that the user added to the list, with the choices that go with it."""

    source: str
    task: Task = field(default_factory=Task)
    revision: str | None = None

    @property
    def is_folder(self) -> bool:
        return Path(self.source).is_absolute()


def model_folders() -> dict[str, Path]:
    """The shipped models, then those that the user trained."""
    folders = whole_folders(models_dir())
    own = {name: folder for name, folder in folders.items() if (folder / CARD_FILE).exists()}
    shipped = {name: SHIPPED_DIR / name for name in SHIPPED}
    return shipped | {name: folder for name, folder in own.items() if name not in shipped}


def model_names(downloadable: bool = True) -> list[str]:
    """All that the app offers: those, the linked ones, and if ``downloadable`` DistilBERT SST-2."""
    suggested = [DISTILBERT_SST2] if downloadable else []
    return list(dict.fromkeys([*model_folders(), *suggested, *linked_models()]))


def linked_models() -> dict[str, Link]:
    """The linked models by name. A folder's name is its last part, so that no path is shown."""
    path = models_dir() / _LINKED_FILE
    if not path.exists():
        return {}
    try:
        content = json.loads(path.read_bytes())
        if content["version"] == 1:  # a list of ids and folders
            links: dict[str, Link] = {}
            for link in map(Link, content["models"]):
                links[_free_name(link, links)] = link
            return links
        if content["version"] != _LINKED_VERSION:
            raise WordshapError("The list of linked models needs a newer wordshap.")
        return {name: _stored_link(**stored) for name, stored in content["models"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise WordshapError(
            f"The list of linked models is damaged: mend or delete {_LINKED_FILE} in the folder"
            " that `wordshap models` names."
        ) from error


def add_link(link: Link) -> str:
    """List a model, unless it is listed already, and return its name."""
    links = linked_models()
    for name, known in links.items():
        if known == link:
            return name
    name = _free_name(link, links)
    _write_links(links | {name: link})
    return name


def unlink_model(name: str) -> None:
    """Take a linked model off the list. Its files stay where they are."""
    links = linked_models()
    if links.pop(name, None) is None:
        raise WordshapError(f"{name} is not a linked model.")
    _write_links(links)


def _stored_link(source: str, task: dict[str, Any], revision: str | None) -> Link:
    if task["labels"] is not None:
        task["labels"] = tuple(task["labels"])
    return Link(source, Task(**task), revision)


def _write_links(links: dict[str, Link]) -> None:
    models = {name: asdict(link) for name, link in links.items()}
    content = json.dumps({"version": _LINKED_VERSION, "models": models}, indent=2)
    write_text(models_dir() / _LINKED_FILE, content + "\n")


def _free_name(link: Link, links: dict[str, Link]) -> str:
    """A Hub id by itself names only that model as it is, whatever else is listed."""
    stem = Path(link.source).name if link.is_folder else link.source
    if link.task.labels:
        stem += f" ({', '.join(link.task.labels)})"
    elif link != Link(link.source):
        stem += f" ({link.revision or 'custom'})"
    taken = {*model_folders(), *links}
    numbered = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in numbered if name not in taken)


def model_card(name: str) -> Card | None:
    """The card of a listed model, if it has a readable one."""
    with suppress(KeyError, WordshapError):
        return Card.load(model_folders()[name])
    return None


def twin_of(name: str) -> str | None:
    stem, _, arm = name.rpartition("-")
    twin = f"{stem}-{ARMS[arm == ARMS[0]]}"
    return twin if arm in ARMS and twin in model_folders() else None
