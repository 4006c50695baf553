"""All the data of one training command, read once for all of its models."""

import hashlib
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ...data import Example, label_key, load_dataset
from .extra_data import HeldOut, SpelledText, load_extra_texts, spelled_sentences
from .scores import baseline_scores
from .splits import class_names, digest


class TrainingData:
    def __init__(
        self,
        splits: Mapping[str, Sequence[Example]],
        name: str = "",
        extra_data: Sequence[str] = (),
        held_out: Sequence[str] = (),
    ) -> None:
        """
        Args:
            splits: What ``split_examples`` gave.
            name: The name of their file or dataset, for the card.
            extra_data: Further labelled datasets to learn from.
            held_out: Further datasets that the models will be measured on. No extra text or
                made-up phrase may overlap them, nor the validation and test splits.
        """
        self.splits, self.name = splits, name
        self.train, self.validation = splits["train"], splits["val"]
        self.labels = class_names(self.train)
        self._held_out_sources = held_out
        self._extra = [(Path(source).name, self._load_extra(source)) for source in extra_data]
        self.extra_texts = [text for _, texts in self._extra for text in texts]
        self.extra_phrases = [text for text in self.extra_texts if len(text.sentences) == 1]
        self.extra_passages = [text for text in self.extra_texts if len(text.sentences) > 1]

    @cached_property
    def held_out(self) -> HeldOut:
        others = [example for source in self._held_out_sources for example in load_dataset(source)]
        return HeldOut([*self.validation, *self.splits.get("test", ()), *others])

    @cached_property
    def spelled_texts(self) -> list[SpelledText]:
        """The training split and then the extra texts."""
        indices = {label_key(label): index for index, label in enumerate(self.labels)}
        own = [
            SpelledText(spelled_sentences(example), indices[label_key(str(example.label))])
            for example in self.train
        ]
        return own + self.extra_texts

    @cached_property
    def baselines(self) -> dict[str, dict[str, float]]:
        return baseline_scores(self.splits)

    @cached_property
    def description(self) -> str:
        """For the card. It changes whenever anything that training reads does."""
        sizes = ", ".join(f"{len(own):,} {split}" for split, own in self.splits.items())
        parts = [f"{self.name}: {sizes} (digest {digest([*self.train, *self.validation])[:12]})"]
        for name, texts in self._extra:
            total = hashlib.sha256(repr(texts).encode()).hexdigest()
            parts.append(f"{name}: {len(texts):,} extra (digest {total[:12]})")
        if self._held_out_sources:
            names = ", ".join(Path(source).name for source in self._held_out_sources)
            parts.append(f"held out: {names} (digest {self.held_out.digest()[:12]})")
        return "; ".join(parts)

    def _load_extra(self, source: str) -> list[SpelledText]:
        texts, overlapping = load_extra_texts(source, self.labels, self.held_out)
        if overlapping:
            message = f"Left out {overlapping:,} texts of {source}, which overlap held-out texts."
            warnings.warn(message, stacklevel=2)
        return texts
