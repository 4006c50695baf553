"""Choosing a dataset, and matching its labels to a model's."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import streamlit as st

from ...data import (
    MOVIES,
    SAMPLE,
    Dataset,
    Example,
    match_label,
    read_dataset,
    relabelled,
    store_labels,
    stored_datasets,
    stored_labels,
    stored_source,
)
from ...errors import WordshapError
from ...exports.code import loading_code
from ...models import Model
from . import address, frame, inputs

ANY = "any"
UPLOAD = "your upload"
"""The name of a visitor's own data, which no stored dataset can have."""
_NO_CLASS = "none of them"
_MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Opened:
    """A dataset as a page works with it."""

    name: str
    dataset: Dataset
    """With the labels that its files have."""
    version: object
    """Tells it from earlier data under the same name."""
    keywords: dict[str, Any]
    """What ``load_dataset`` needs to read it."""
    labels: dict[str, str] = field(default_factory=dict)
    """The user's names for its labels."""

    @property
    def key(self) -> object:
        return self.name, self.version, self.labels

    def loading(self, split: str = ANY) -> str:
        """The Python call that loads it."""
        stored = _stored_labels(self.name)  # load_dataset has applied these before it renames
        renaming = {stored.get(old, old): self.labels.get(old, old) for old in stored | self.labels}
        more: dict[str, Any] = {
            "split": None if split == ANY else split,
            "labels": {old: new for old, new in renaming.items() if old != new} or None,
        }
        return loading_code(**self.keywords | more)

    @cached_property
    def by_id(self) -> dict[str, Example]:
        return {each.id: each for each in relabelled(self.dataset.examples, self.labels)}

    @cached_property
    def splits(self) -> list[str]:
        names = {each.split for each in self.dataset.examples if each.split}
        return sorted(names, key=lambda name: (name != "test", name))

    @cached_property
    def labelled(self) -> dict[str, Example]:
        """One example of each label."""
        return {each.label: each for each in self.by_id.values() if each.label}

    def part(self, split: str) -> list[Example]:
        return [each for each in self.by_id.values() if split in (ANY, each.split)]


@st.cache_resource(max_entries=4, show_spinner="Reading the dataset…")
def _stored(name: str, version: int) -> Opened:
    return Opened(name, read_dataset(name, renamed=False), version, {"source": name})


def as_stored(name: str) -> Opened:
    upload: Opened | None = st.session_state.get("upload")
    if upload and upload.name == name:
        return upload
    return _stored(name, 0 if name == SAMPLE else stored_source(name).stat().st_mtime_ns)


def choose(**looks: Any) -> str:
    """A visitor's upload is offered to that visitor alone."""
    names = sorted([*stored_datasets(), SAMPLE], key=lambda name: (name != MOVIES, name == SAMPLE))
    if upload := st.session_state.get("upload"):
        names.append(upload.name)
    inputs.report_missing("dataset", names)
    address.settle("dataset", names[0])
    return inputs.select("Dataset", names, "dataset", **looks)


def choose_split(dataset: Opened, **looks: Any) -> str:
    """A dataset with fewer than two splits gets no control."""
    if len(dataset.splits) < 2:
        return ANY
    return inputs.select("Split", [*dataset.splits, ANY], "split", **looks)


def opened(name: str, model: Model) -> Opened:
    """The dataset with the model's names for its labels, and the control that matches the two."""
    dataset = as_stored(name)
    frame.note(*dataset.dataset.notes)
    classes = model.head.classes
    if not classes:  # a regression's labels are numbers
        return dataset
    stored, labels, to_match = _stored_labels(name), {}, {}
    for label in sorted(dataset.labelled):
        renamed = stored.get(match_label(label, stored) or label)
        is_own_class = match_label(label, classes) is not None
        if not is_own_class:
            to_match[label] = match_label(renamed, classes)
        elif renamed and match_label(renamed, classes):
            labels[label] = renamed
    if to_match:
        labels |= _matched(dataset, model, to_match)
    if not labels:
        return dataset
    known, wanted = st.session_state.get("matched"), replace(dataset, labels=labels)
    if not known or known.key != wanted.key:
        known = st.session_state["matched"] = wanted
    return known


def _stored_labels(name: str) -> dict[str, str]:
    return {} if name == UPLOAD else stored_labels(name)


def _matched(dataset: Opened, model: Model, stored: dict[str, str | None]) -> dict[str, str]:
    """The class that the user gives each of these labels, which at first is the stored one."""
    classes = dict(stored)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("Match labels"):
            for label in list(stored)[:_MOST_LABELS]:
                chosen = inputs.select(
                    frame.literal(label),
                    [_NO_CLASS, *model.head.classes],
                    _match_field(dataset, model.head.classes, label),
                    stored[label],
                    also=partial(_store, dataset, label),
                )
                classes[label] = None if chosen == _NO_CLASS else chosen
            if len(stored) > _MOST_LABELS:
                frame.note(f"These are the first {_MOST_LABELS} of {len(stored):,} labels.")
        if unmatched := [label for label, name in classes.items() if name is None]:
            frame.note(f"{model.name} has no class {frame.listed(unmatched)}.")
    return {label: name for label, name in classes.items() if name is not None}


def _match_field(dataset: Opened, classes: Sequence[str], label: str) -> str:
    """Every upload has the same name, so its matches go by its version."""
    owner = str(dataset.version) if dataset.name == UPLOAD else dataset.name
    return f"matches.{zlib.crc32(ascii((owner, classes, label)).encode()):x}"


def _store(dataset: Opened, label: str, name: str) -> dict[str, None]:
    """Keep a match with the user's own dataset, for the command line too.

    A visitor's matches stay in the address. So do those for ERASER Movies and the sample, whose
    labels the study and the shipped models rely on.
    """
    if not frame.is_local() or dataset.name in (MOVIES, SAMPLE):
        return {}
    labels = stored_labels(dataset.name)
    others = {old: new for old, new in labels.items() if old != match_label(label, labels)}
    try:
        store_labels(dataset.name, others if name == _NO_CLASS else others | {label: name})
    except WordshapError as error:
        st.toast(frame.literal(f"This match holds for this visit only. {error}"))
    return {}
