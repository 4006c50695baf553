"""Choosing a dataset, and matching its labels to a model's."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import streamlit as st

from ..data import MOVIES, SAMPLE, Dataset, Example, read_dataset, relabelled, stored_datasets
from ..data.datasets import stored_folder
from ..evaluation import unknown_labels
from ..exports.code import loading_code
from ..models import Model
from . import frame, links

ANY = "any"
_NO_CLASS = "none of them"
_MOST_LABELS = 100


@dataclass(frozen=True, eq=False)
class Opened:
    """A dataset as a page works with it."""

    name: str
    dataset: Dataset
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
        more: dict[str, Any] = {
            "split": None if split == ANY else split,
            "labels": self.labels or None,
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
    return Opened(name, read_dataset(name), version, {"source": name})


def as_stored(name: str) -> Opened:
    upload: Opened | None = st.session_state.get("upload")
    if upload and upload.name == name:
        return upload
    return _stored(name, 0 if name == SAMPLE else stored_folder(name).stat().st_mtime_ns)


def choose(**looks: Any) -> str:
    """A visitor's upload is offered to that visitor alone."""
    names = sorted([*stored_datasets(), SAMPLE], key=lambda name: (name != MOVIES, name == SAMPLE))
    if upload := st.session_state.get("upload"):
        names.append(upload.name)
    if added := st.session_state.pop("added dataset", None):
        st.session_state["dataset"] = added
    return str(links.linked_select("Dataset", names, "dataset", **looks))


def opened(name: str, model: Model) -> Opened:
    """The dataset, with a control for any labels that are not the model's."""
    stored = as_stored(name)
    frame.note(*stored.dataset.notes)
    if not (unknown := unknown_labels(model, stored.labelled.values())):
        return stored
    row = st.container(horizontal=True, vertical_alignment="center")
    with row.popover("Match labels"):
        chosen = {
            label: links.bound(
                st.selectbox,
                frame.literal(label),
                [_NO_CLASS, *model.labels],
                key=f"match-{zlib.crc32(ascii((name, model.labels, label)).encode()):x}",
            )
            for label in unknown[:_MOST_LABELS]
        }
    labels = {old: new for old, new in chosen.items() if new != _NO_CLASS}
    if left := [label for label in unknown if label not in labels]:
        with row:
            frame.note(f"{model.name} has no class {', '.join(left[:5])}{', …' * (len(left) > 5)}.")
    if not labels:
        return stored
    known = st.session_state.get("matched")
    wanted = replace(stored, labels=labels)
    if not known or known.key != wanted.key:
        known = st.session_state["matched"] = wanted
    return known
