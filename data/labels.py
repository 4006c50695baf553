"""The one rule by which a label in a dataset, a link or a call is matched to a model's class."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .example import Example


def label_key(label: object) -> str:
    """Equal for two spellings of one label, such as ``NEGATIVE`` and ``negative``."""
    return str(label).casefold()


def match_label(label: object, classes: Iterable[str]) -> str | None:
    """The class that ``label`` names, as ``classes`` spell it, or None if it names none."""
    if label is None:
        return None
    matches = [name for name in classes if label_key(name) == label_key(label)]
    if str(label) in matches:  # a model may have two classes that differ only in letter case
        return str(label)
    return matches[0] if matches else None


def relabelled(examples: Sequence[Example], labels: Mapping[Any, str]) -> list[Example]:
    """The examples with new names for those of their labels that ``labels`` has."""
    if not labels:
        return list(examples)
    names = {label_key(old): str(new) for old, new in labels.items()}
    return [
        example.changed(label=names[key])
        if (key := label_key(example.label or "")) in names
        else example
        for example in examples
    ]
