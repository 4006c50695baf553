"""The explanation that the app opens on. It is stored, so the first chart needs no model.

``python -m wordshap.pages.widgets.opening`` writes it anew, and a test checks that it is current.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ...data import Document
from ...explainers import Explanation, explain
from ...models import DEFAULT_MODEL
from ...options import Options
from ...storage import write_text

EXAMPLE = "The plot is thin and the jokes fall flat, but the cast is simply wonderful."
_OPTIONS: dict[str, Any] = {"interactions": True}
_FILE = Path(__file__).with_name("opening.json")


def is_asked_for(document: Document, model_name: str, options: Mapping[str, Any]) -> bool:
    is_same_text = document.text == EXAMPLE and not document.presplit
    return (
        is_same_text and model_name == DEFAULT_MODEL and Options(**options) == Options(**_OPTIONS)
    )


@cache
def stored() -> Explanation:
    return Explanation.from_dict(json.loads(_FILE.read_bytes()))


def computed() -> Explanation:
    return explain(EXAMPLE, DEFAULT_MODEL, cache=False, **_OPTIONS)


if __name__ == "__main__":
    write_text(_FILE, json.dumps(computed().to_dict()) + "\n")
