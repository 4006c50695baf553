"""Where things live: the user's folders (all under ``WORDSHAP_HOME`` if set), and this machine."""

import os
import re
from pathlib import Path

import platformdirs

from .errors import WordshapError

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def typed_path(text: str | Path) -> Path:
    """Expands ``~``. pathlib's own method raises on an unknown user, as in ``~Downloads``."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def _home() -> Path | None:
    home = os.environ.get("WORDSHAP_HOME")
    return typed_path(home) if home else None


def datasets_dir() -> Path:
    return (_home() or platformdirs.user_data_path("wordshap")) / "datasets"


def models_dir() -> Path:
    return (_home() or platformdirs.user_data_path("wordshap")) / "models"


def studies_dir() -> Path:
    return (_home() or platformdirs.user_data_path("wordshap")) / "studies"


def cache_dir() -> Path:
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path("wordshap")


def check_name(name: str) -> str:
    """Return ``name`` if it can name a stored model or dataset on every platform."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise WordshapError(
            f"{name!r} cannot be a name: use up to 80 letters, digits, '.', '-' and '_'."
        )
    return name
