"""Checks labelled examples and divides them for training."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from ...data import Example, label_key
from ...errors import WordshapError

_HELD_OUT = 0.1
_MOST_CLASSES = 1_000


def split_examples(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """The dataset's own splits. Without a validation split, a tenth of each class is held out."""
    if unlabelled := [example.id for example in examples if example.label is None]:
        raise WordshapError(
            f"Training needs a label for every text, and {len(unlabelled):,} of {len(examples):,}"
            f" have none (the first is {unlabelled[0]}). If the labels' column has an unusual"
            " name, give it."
        )
    splits: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        splits[example.split or "train"].append(example)
    if unknown := set(splits) - {"train", "val", "test"}:
        raise WordshapError(f"The split {min(unknown)!r} is none of train, val and test.")
    labels = class_names(splits["train"])
    if not 2 <= len(labels) <= _MOST_CLASSES:
        raise WordshapError(
            f"Training needs 2 to {_MOST_CLASSES:,} classes, and the training texts have"
            f" {len(labels):,}."
        )
    known = {label_key(label) for label in labels}
    if unseen := [e.label for e in examples if label_key(e.label) not in known]:
        raise WordshapError(f"The class {unseen[0]!r} has no training texts.")
    if "val" not in splits:
        held = set().union(*(_held_out(splits["train"], label) for label in labels))
        if not held:
            raise WordshapError("There are too few texts to hold any out for validation.")
        splits["val"] = [example for example in splits["train"] if example.text in held]
        splits["train"] = [example for example in splits["train"] if example.text not in held]
    return dict(splits)


def class_names(train: Sequence[Example]) -> tuple[str, ...]:
    return tuple(sorted({str(example.label) for example in train}))


def digest(examples: Sequence[Example], salt: str = "") -> str:
    """Changes whenever anything that training reads of the examples does."""
    total = hashlib.sha256(salt.encode())
    for example in examples:
        total.update(repr((example.text, example.label, example.rationale)).encode())
    return total.hexdigest()


def _held_out(train: Sequence[Example], label: str) -> set[str]:
    """Chosen by a hash of the text, so copies stay together and the rows' order does not matter."""
    texts = {example.text for example in train if example.label == label}
    ranked = sorted(texts, key=lambda text: hashlib.sha256(ascii(text).encode()).digest())
    return set(ranked[: min(max(round(len(texts) * _HELD_OUT), 1), len(texts) - 1)])
