"""A dataset's example as an Explanation stores it, less the text that the Explanation holds."""

from typing import Any

from ..data import Example
from ..data.example import AnnotatedPart

_FIELDS = ("id", "label", "split", "model_labelled", "presplit", "spans", "sentences", "rationale")


def example_to_dict(example: Example) -> dict[str, Any]:
    annotated = example.annotated_words
    content = {name: getattr(example, name) for name in _FIELDS}
    return content | {"annotated_words": (annotated.start, annotated.stop)}


def example_from_dict(content: dict[str, Any], text: str, pair_start: int | None) -> Example:
    """The inverse of ``example_to_dict``. The content's sequences must be tuples."""
    part = AnnotatedPart(content["id"], slice(*content["annotated_words"]))
    given = {name: content[name] for name in _FIELDS}
    return Example(text, pair_start=pair_start, eraser_parts=(part,), **given)
