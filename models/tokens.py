"""What every neural model shares: words to tokens, tokens to segments, and batching."""

import hashlib
import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from tokenizers import Tokenizer

from ..data import Document, eraser_form
from .model import Model, Reading, Row, Segment

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# On a CPU, batches that fit the cache are fastest.
BATCH_TOKENS = 32_768 if DEVICE.type == "cuda" else 2_048
SENTENCE_TOKENS = 96


@dataclass(frozen=True)
class TokenSegment(Segment):
    owners: np.ndarray
    """For each token, the range of the segment's words that it spells: empty for control tokens
    and white space, several words long where a token such as ``).`` joins them."""

    def identity(self) -> bytes:
        return repr(self.words).encode() + self.row.tobytes() + self.owners.tobytes()


@dataclass(frozen=True)
class ReadingRule:
    window: int
    """Most tokens in a segment, control tokens apart."""
    by_sentence: bool = False
    adds: bool = False
    """Whether the segments' logits are added; if not, they are averaged by length."""
    respell: bool = False
    """Whether words reach the tokenizer in ERASER's spelling."""
    input_size: int | None = None
    """Words after these are not read."""


class TokenClassifier(Model):
    takes_embeddings = True

    def __init__(
        self,
        network: torch.nn.Module,
        tokenizer: Tokenizer,
        rule: ReadingRule,
        mask_id: int | None,
        unknown_id: int | None,
    ) -> None:
        self.network = network.to(DEVICE).eval()
        self.rule = rule
        self.mask_id, self.unknown_id = mask_id, unknown_id
        self.can_mask = mask_id is not None
        self.cost = sum(
            weight.numel() for name, weight in network.named_parameters() if "embed" not in name
        )
        # A private copy, never changed after this, is safe to share between threads.
        self.tokenizer = Tokenizer.from_str(tokenizer.to_str())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a typed "[SEP]" is ordinary text
        probe = self.tokenizer.encode("a")
        content = np.flatnonzero(np.array(probe.special_tokens_mask) == 0)
        self._opening, self._closing = probe.ids[: content[0]], probe.ids[content[-1] + 1 :]

    @abstractmethod
    def logits(self, ids: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        """The network's logits for a batch; ``real`` is False at padding, if there is any."""

    @abstractmethod
    def embed(self, ids: torch.Tensor) -> torch.Tensor: ...

    @abstractmethod
    def logits_from(self, embedded: torch.Tensor) -> torch.Tensor:
        """The logits for a batch of ``embed``'s outputs, for gradients."""

    @cached_property
    def revision(self) -> str:  # type: ignore[override]
        digest = hashlib.sha256(repr(self._configuration()).encode())
        for weight in self.network.state_dict().values():
            digest.update(weight.cpu().flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()[:16]

    def _configuration(self) -> tuple[object, ...]:
        """What decides the scores, besides the weights."""
        ids = (self.mask_id, self.tokenizer.to_str())
        return (self.labels, self.multi_label, self.rule, self.calibration, *ids)

    def read(self, document: Document) -> Reading:
        count = min(len(document.spans), self.rule.input_size or math.inf)
        words = document.words[: int(count)]
        ids, owners = self._tokenize(document, len(words))
        # A token travels with its first word; white space with the word after it.
        home = np.minimum(owners[:, 0], len(words) - 1)
        offsets = np.searchsorted(home, np.arange(len(words) + 1))
        stretches = document.sentences if self.rule.by_sentence else [(0, len(words))]
        segments = [
            self._segment(first, words[first:stop], ids, owners, offsets[first], offsets[stop])
            for start, end in stretches
            if start < len(words)
            for first, stop in pairwise(self._cuts(offsets, start, min(end, len(words))))
        ]
        sizes = np.array([len(segment.row) for segment in segments])
        weights = np.ones(len(sizes)) if self.rule.adds else sizes / sizes.sum()
        unknown = self._unknown_share(words, ids, offsets)
        notes = self._notes(unknown, np.diff(offsets), len(segments))
        return Reading(
            segments, weights * self.calibration.factor(len(words)), notes, self.rule.adds
        )

    def encode(self, text: str) -> np.ndarray:
        """One input for a short text that is already spelled as the model expects."""
        return self._framed(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def _tokenize(self, document: Document, count: int) -> tuple[np.ndarray, np.ndarray]:
        text, spans = document.text, np.array(document.spans[:count])
        if self.rule.respell:
            forms = [eraser_form(word) for word in document.words[:count]]
            lengths = np.array([len(form) for form in forms])
            ends = np.cumsum(lengths + 1) - 1
            text, spans = " ".join(forms), np.stack([ends - lengths, ends], axis=1)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
        first = np.searchsorted(spans[:, 1], offsets[:, 0], side="right")
        stop = np.searchsorted(spans[:, 0], offsets[:, 1], side="left")
        return np.array(encoding.ids, dtype=np.int64), np.stack([first, stop], axis=1)

    def _cuts(self, offsets: np.ndarray, start: int, end: int) -> list[int]:
        """Cut a stretch of words into windows of about equal size that each fit."""
        cuts = [start]
        while (left := offsets[end] - offsets[cuts[-1]]) > self.rule.window:
            size = math.ceil(left / math.ceil(left / self.rule.window))
            fits = int(np.searchsorted(offsets, offsets[cuts[-1]] + size, side="right")) - 1
            cuts.append(max(fits, cuts[-1] + 1))
        return cuts if cuts[-1] == end else [*cuts, end]

    def _segment(
        self,
        first: int,
        words: tuple[str, ...],
        ids: np.ndarray,
        owners: np.ndarray,
        start: int,
        end: int,
    ) -> TokenSegment:
        end = min(end, start + self.rule.window)
        row = self._framed(ids[start:end].tolist())
        ranges = np.zeros((len(row), 2), dtype=np.int64)
        at = len(self._opening)
        ranges[at : at + end - start] = np.clip(owners[start:end] - first, 0, len(words))
        return TokenSegment(first, words, row, ranges)

    def _framed(self, ids: list[int]) -> np.ndarray:
        row = self._opening + ids[: self.rule.window] + self._closing
        return np.array(row or [self._blank_id()], dtype=np.int64)

    def _blank_id(self) -> int:
        """Stands in for an empty text in a model without control tokens, which needs some input."""
        return next((i for i in (self.mask_id, self.unknown_id) if i is not None), 0)

    def _unknown_share(self, words: Sequence[str], ids: np.ndarray, offsets: np.ndarray) -> float:
        """Of the words with letters: those unknown, or foreign and spelled letter by letter."""
        unknown = np.diff(np.append(0, np.cumsum(ids == self.unknown_id))[offsets]) > 0
        verdicts = [
            lost or (size >= len(word) and not word.isascii() and not self._multilingual)
            for word, lost, size in zip(
                words, unknown.tolist(), np.diff(offsets).tolist(), strict=True
            )
            if word[0].isalpha()
        ]
        return float(np.mean(verdicts or unknown))

    @cached_property
    def _multilingual(self) -> bool:
        """In a vocabulary made for Chinese, say, one character is a word."""
        vocabulary = self.tokenizer.get_vocab()
        return sum(max(token) > "\u2e80" for token in vocabulary) > 0.05 * len(vocabulary)

    def _notes(self, unknown: float, word_sizes: np.ndarray, segments: int) -> tuple[str, ...]:
        notes = []
        if segments > 1 and not self.rule.adds:
            notes.append(
                f"The text is longer than the model's window of {self.rule.window:,} tokens. It was"
                f" read in {segments} windows of whole words, and their logits were averaged,"
                " weighted by length."
            )
        if word_sizes.max() > self.rule.window:
            notes.append("A word is longer than the model's window: only its start was read.")
        if unknown == 1:
            notes.append("The model knows none of these words, so its answer says nothing of them.")
        elif unknown >= 0.5:
            notes.append(f"The model does not know {unknown:.0%} of these words: distrust it here.")
        return tuple(notes)

    def masked(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        assert isinstance(segment, TokenSegment)
        absent = np.zeros((len(present), present.shape[1] + 1), dtype=np.int32)
        np.cumsum(~present, axis=1, out=absent[:, 1:])
        hidden = absent[:, segment.owners[:, 1]] > absent[:, segment.owners[:, 0]]
        return list(np.where(hidden, self._blank_id(), segment.row))

    def edited(self, segment: Segment, words: Sequence[str]) -> Row:
        assert isinstance(segment, TokenSegment)
        content = slice(len(self._opening), len(segment.row) - len(self._closing))
        changed = [new != old for new, old in zip(words, segment.words, strict=True)]
        ids: list[int] = []
        written = 0
        for token, (first, stop) in zip(
            segment.row[content].tolist(), segment.owners[content].tolist(), strict=True
        ):
            if not any(changed[first:stop]):
                ids.append(token)
                continue
            for word in filter(None, words[max(first, written) : stop]):
                spelled = eraser_form(word) if self.rule.respell else word
                ids += self.tokenizer.encode(" " + spelled, add_special_tokens=False).ids
            written = stop
        return self._framed(ids)

    def score(self, rows: Sequence[Row]) -> np.ndarray:
        scores = np.empty((len(rows), len(self.labels)))
        with torch.inference_mode():
            for indices, ids in batches_by_length(rows):
                scores[indices] = self.logits(ids).float().cpu().numpy()
        return scores


def batches_by_length(
    rows: Sequence[np.ndarray], tokens: int = BATCH_TOKENS
) -> Iterator[tuple[list[int], torch.Tensor]]:
    """Batches of rows of one length, so that nothing is padded, with their positions."""
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[len(row)].append(index)
    for length, group in groups.items():
        size = math.ceil(len(group) / math.ceil(len(group) * length / tokens))
        for start in range(0, len(group), size):
            indices = group[start : start + size]
            yield indices, torch.from_numpy(np.array([rows[i] for i in indices])).to(DEVICE)
