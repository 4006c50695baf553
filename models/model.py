"""A model: an encoder, a backend and a head."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import xxhash

from ..data import Document, as_document, as_examples, match_label
from ..errors import WordshapError
from ..progress import Progress, silent, tracked
from .backends.base import Backend
from .card import Calibration, Card
from .encoders.base import Encoder, Encoding, Row
from .heads import Head

if TYPE_CHECKING:
    import torch

# The work between two progress reports, which is under a second on a CPU.
_STEP_MULTIPLICATIONS, _STEP_WORDS = 8e10, 200_000


class Model:
    """Anything that decides something about a text. ``load_model`` makes one."""

    card: Card | None = None
    """How it was trained, if wordshap trained it."""
    calibration = Calibration()
    expects_pairs = False
    """Whether it is known to compare two texts."""

    def __init__(self, name: str, encoder: Encoder, backend: Backend, head: Head) -> None:
        self.name, self.encoder, self.backend, self.head = name, encoder, backend, head

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the columns that ``predict`` gives."""
        return self.head.labels

    @property
    def scales(self) -> tuple[str, ...]:
        """The scales on which it can be explained. The first is the default."""
        return self.head.scales

    @property
    def takes_pairs(self) -> bool:
        return self.encoder.takes_pairs

    @property
    def has_gradients(self) -> bool:
        return self.backend.has_gradients and self.encoder.can_mask

    @property
    def cost(self) -> int:
        """Multiplications for each token of a row, roughly. It is zero for a function."""
        return self.backend.cost * self.encoder.inputs_per_row

    @property
    def step_words(self) -> float:
        """How many words to score between two progress reports."""
        return min(_STEP_WORDS, _STEP_MULTIPLICATIONS / max(self.cost, 1))

    @property
    def revision(self) -> str | None:
        """A digest of everything that decides the outputs now. Without one, nothing is cached."""
        if (weights := self.backend.digest()) is None:
            return None
        settings = (weights, self.encoder.digest, self.head.identity(), self.calibration)
        return xxhash.xxh3_64_hexdigest(repr(settings).encode())

    def predict(self, texts: Any, progress: Progress = silent) -> np.ndarray:
        """The model's answers, with one row per text and one column per label.

        They are probabilities, or the raw scores of a model that has no probabilities.

        Args:
            texts: One text, or a list, Series, DataFrame or dataset of texts, pairs or Examples.
            progress: Called with the share done and a description, as the work goes on.
        """
        return self.head.outputs(self.predict_scores(texts, progress))

    def predict_scores(self, texts: Any, progress: Progress = silent) -> np.ndarray:
        """As ``predict``, but the head's scores: logits, where the model has probabilities."""
        documents = _documents(texts)
        self.backend.refresh()
        scores, waiting, words = [np.empty((0, len(self.labels)))], [], 0
        for done, text in enumerate(tracked(documents, progress, "Classifying"), start=1):
            waiting.append(self.encode(text))
            words += waiting[-1].words_read
            if words >= self.step_words or done == len(documents):
                scores.append(self.text_scores(waiting))
                waiting, words = [], 0
        return np.concatenate(scores)

    def rationale(self, document: Document) -> tuple[bool, ...] | None:
        """For each word, whether the model's own generator keeps it, if it has one."""
        return None

    def encode(self, document: Document, present: np.ndarray | None = None) -> Encoding:
        """The document as the model takes it in, less any words that ``present`` does not flag."""
        if document.is_pair and not self.takes_pairs:
            raise WordshapError(
                f"{self.name} reads one text, not a pair. Choose a model made for pairs, such as an"
                " NLI model or a reranker."
            )
        if present is None:
            encoding = self.encoder.encode(document)
        else:
            encoding = self.encoder.encode_keeping(document, present)
        factor = self.calibration.factor(max(encoding.words_read, 1))
        return replace(encoding, weights=encoding.weights * factor)

    def score(self, rows: Sequence[Row]) -> np.ndarray:
        """The head's scores of segments, rows x labels."""
        if not len(rows):
            return np.zeros((0, len(self.labels)))
        raw = self.backend.run(self.encoder.network_inputs(rows))
        if not np.isfinite(raw).all():
            raise WordshapError(f"{self.name} gave an output that is not a finite number.")
        return np.asarray(self.head.scores(raw.reshape(len(rows), self.encoder.inputs_per_row, -1)))

    def blended_scores(self, absent: Row, whole: Row, presence: "torch.Tensor") -> "torch.Tensor":
        """Differentiable scores, each token ``presence`` of the way from one row to another."""
        import torch

        from .backends.network import NetworkBackend

        assert isinstance(self.backend, NetworkBackend)
        raw = []
        starts, ends = (self.encoder.network_inputs([row]) for row in (absent, whole))
        for start, end in zip(starts, ends, strict=True):
            padded = torch.nn.functional.pad(presence, (0, len(end) - len(whole)))
            raw.append(self.backend.run_blended(start, end, padded).float())
        return torch.as_tensor(self.head.scores(torch.stack(raw, dim=1)))

    def text_scores(self, encodings: Sequence[Encoding]) -> np.ndarray:
        """The scores of whole texts, texts x labels."""
        scores = self.score([segment.row for each in encodings for segment in each.segments])
        parts = np.split(scores, np.cumsum([len(each.segments) for each in encodings])[:-1])
        return np.array([each.weights @ part for each, part in zip(encodings, parts, strict=True)])

    def notes(self, document: Document) -> list[str]:
        """What a reader of the model's answer on this document should know."""
        notes = self.encoder.notes(document) + self.backend.notes()
        if self.expects_pairs and not document.is_pair:
            notes.append("This model compares two texts, and it was given only one.")
        return notes

    def label_index(self, label: str) -> int:
        """The position of a label, in any letter case."""
        if (known := match_label(label, self.labels)) is None:
            raise WordshapError(
                f"{self.name} has no class {label!r}. Its classes are {', '.join(self.labels)}."
            )
        return self.labels.index(known)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {', '.join(self.labels)}>"


def _documents(texts: Any) -> Sequence[Document]:
    if isinstance(texts, str | Document):
        return [as_document(texts)]
    if isinstance(texts, Iterator | tuple):
        texts = list(texts)
    if isinstance(texts, list) and all(isinstance(each, str | Document) for each in texts):
        return [as_document(each) for each in texts]
    return as_examples(texts)
