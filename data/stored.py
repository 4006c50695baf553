"""Where a stored dataset lies, and the choices that are kept with it.

A stored dataset is the user's own files, unchanged, in ``datasets/<layout version>/<name>/``.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from ..errors import WordshapError
from ..paths import datasets_dir
from ..storage import write_text
from .choices import Choices

SAMPLE, MOVIES = "sample", "movies"
LABEL_FOLDER = ".labels"
"""Holds the copy of a second file with the labels."""
REPAIR = "Delete its folder (`wordshap data list` says where), and add or download it again."
CHOICES_VERSION = 2
"""Version 1 had only three columns and the labels, and goes with older rules for the header."""
_LAYOUT = "v1"
_CHOICES_FILE = ".choices.json"
_NOT_DATA = (_CHOICES_FILE, LABEL_FOLDER, ".DS_Store", "Thumbs.db", "desktop.ini")


def stored_datasets() -> list[str]:
    return sorted(path.name for path in (datasets_dir() / _LAYOUT).glob("[!.]*") if path.is_dir())


def stored_folder(name: str) -> Path:
    # The bundled sample's folder holds only choices. Its dot keeps it off the list.
    return datasets_dir() / _LAYOUT / (f".{name}" if name == SAMPLE else name)


def stored_source(name: str) -> Path:
    """The copy of the file or folder that was added."""
    try:
        (path,) = (
            path
            for path in stored_folder(name).iterdir()
            if path.name not in _NOT_DATA and not path.name.startswith(".draft-")
        )
    except (OSError, ValueError) as error:
        raise _damaged(name) from error
    return path


def stored_choices(name: str) -> tuple[Choices, int]:
    """The choices, and the version of their file. Version 0.2 wrote none if there were none."""
    path = stored_folder(name) / _CHOICES_FILE
    if not path.exists():
        return Choices(), 1
    try:
        content = json.loads(path.read_bytes())
        if (version := content.pop("version")) > CHOICES_VERSION:
            raise WordshapError(f"The dataset {name} needs a newer wordshap.")
        choices = Choices(**content)
        return replace(choices, labels=dict(choices.labels)), version
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(name) from error


def write_choices(folder: Path, choices: Choices, version: int = CHOICES_VERSION) -> None:
    made = {key: value for key, value in asdict(choices).items() if value is not None}
    write_text(folder / _CHOICES_FILE, json.dumps({"version": version, **made}))


def stored_labels(name: str) -> dict[str, str]:
    """The new names for a stored dataset's labels, by the labels that its files have."""
    choices, _ = stored_choices(name)
    return choices.labels


def store_labels(name: str, labels: Mapping[str, str]) -> None:
    """Replace those names. The dataset's files keep their own labels, so nothing is lost."""
    if name != SAMPLE and name not in stored_datasets():
        raise WordshapError(f"There is no stored dataset called {name!r}.")
    renaming = {str(old): str(new) for old, new in labels.items()}
    choices, version = stored_choices(name)
    write_choices(stored_folder(name), replace(choices, labels=renaming), version)


def _damaged(name: str) -> WordshapError:
    return WordshapError(f"The stored dataset {name} is damaged. {REPAIR}")
