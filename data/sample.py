"""The bundled reviews, written for this project. Labels and rationales are model-labelled."""

import tomllib
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from .document import Example, as_document


@cache
def read_sample() -> tuple[Example, ...]:
    content = tomllib.loads(Path(__file__).with_name("sample.toml").read_text(encoding="utf-8"))
    return tuple(_example(**review) for review in content["review"])


def _example(id: str, label: str, text: str) -> Example:
    parts = text.strip().replace("}}", "{{").split("{{")  # every second part is marked
    document = as_document("".join(parts))
    marks = list(pairwise(accumulate(map(len, parts), initial=0)))[1::2]
    return Example(
        document.text,
        document.spans,
        document.sentences,
        id=id,
        label=label,
        rationale=document.covered_by(marks),
        split="sample",
        model_labelled=True,
    )
