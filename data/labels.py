"""The one rule by which a label in a dataset, a link or a call is matched to a model's class."""

from collections.abc import Iterable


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
