"""The bundled reviews, written for this project. Labels and rationales are model-labelled."""

import tomllib
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from .example import Example


@cache
def read_sample() -> tuple[Example, ...]:
    content = tomllib.loads(Path(__file__).with_name("sample.toml").read_text(encoding="utf-8"))
    return tuple(_example(**review) for review in content["review"])


def _example(id: str, label: str, text: str) -> Example:
    parts = text.strip().replace("}}", "{{").split("{{")  # every second part is marked
    marks = tuple(pairwise(accumulate(map(len, parts), initial=0)))[1::2]
    return Example(
        "".join(parts), id=id, label=label, marks=marks, split="sample", model_labelled=True
    )
