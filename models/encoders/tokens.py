"""The encoder of networks that read token ids: one text or a pair, cut to fit their window."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from ...data import Document, Span
from ...errors import WordshapError
from .base import Encoder, Encoding, Row, Segment
from .tokenization import Frame, Tokens, WordTokenizer

SENTENCE_TOKENS = 96
_MOST_REPEATED_SHARE = 0.75  # of a window, for the part of a pair that every window holds
_UNKNOWN_SHARE_TO_NOTE = 0.5


@dataclass(frozen=True, eq=False)
class TokenSegment(Segment):
    """Its row holds the token ids. Where types matter, it has a second column for them."""

    owners: np.ndarray
    """For each token, the range of the segment's words that it spells."""

    def identity(self) -> bytes:
        return repr(self.words).encode() + self.row.tobytes() + self.owners.tobytes()


@dataclass(frozen=True)
class Segmentation:
    """How a text is cut into segments."""

    window: int
    """Most tokens in a segment of one text, control tokens apart."""
    by_sentence: bool = False
    adds: bool = False
    """Whether the segments' scores are added. If not, they are averaged by length."""
    input_size: int | None = None
    """Words after this many are not read."""
    truncates: bool = False
    """Whether only the first window is read."""


class TokenEncoder(Encoder):
    def __init__(self, tokenizer: WordTokenizer, segmentation: Segmentation) -> None:
        self.tokenizer, self.segmentation = tokenizer, segmentation
        self.can_mask = tokenizer.mask_id is not None
        self.adds_segments = segmentation.adds
        self.takes_pairs = not segmentation.adds
        self.frame = tokenizer.frame(1)
        self.longest_row = segmentation.window + self.frame.size

    @cached_property
    def pair_frame(self) -> Frame:
        return self.tokenizer.frame(2)

    def identity(self) -> object:
        tokenizer = self.tokenizer
        spelling = (tokenizer.mask_id, tokenizer.respell, tokenizer.uses_types)
        return self.segmentation, spelling, tokenizer.definition

    def encode(self, document: Document) -> Encoding:
        tokens = self._tokenize(document)
        frame = self.pair_frame if document.is_pair else self.frame
        ranges, rooms = self._ranges(document, tokens)
        segments = [
            self._segment(document, frame, tokens, chosen, rooms) for chosen in product(*ranges)
        ]
        words_read = sum(part.word_count for part in tokens)
        if self.segmentation.truncates and len(segments[0].places):
            words_read = segments[0].stop
        sizes = np.array([len(segment.row) for segment in segments])
        weights = np.ones(len(sizes)) if self.adds_segments else sizes / sizes.sum()
        return Encoding(segments, weights, words_read)

    def phrase_row(self, text: str) -> Row:
        """The row of a short text that is already spelled as the model expects."""
        ids = self.tokenizer.ids(text)[: self.segmentation.window]
        return self._row(self.frame, [np.array(ids, dtype=np.int64)])

    def _tokenize(self, document: Document) -> list[Tokens]:
        most = self.segmentation.input_size
        return [self.tokenizer.tokenize(part, most) for part in document.part_documents]

    def _ranges(
        self, document: Document, tokens: list[Tokens]
    ) -> tuple[list[list[Span]], list[int]]:
        """For each part, the ranges of words that its segments hold, and their room in tokens."""
        if not document.is_pair:
            window, count = self.segmentation.window, tokens[0].word_count
            stretches = document.sentences if self.segmentation.by_sentence else [(0, count)]
            if self.adds_segments:  # a sum over no words has no term
                stretches = [
                    (first, min(stop, count)) for first, stop in stretches if first < count
                ]
            windows = [
                each for part in stretches for each in self._windows(tokens[0], part, window)
            ]
            return [windows], [window]
        room = self.longest_row - self.pair_frame.size
        sizes = [len(part.ids) for part in tokens]
        whole = 0 if sizes[0] <= _MOST_REPEATED_SHARE * room else 1
        if sum(sizes) > room and sizes[whole] > _MOST_REPEATED_SHARE * room:
            raise WordshapError(
                f"Both parts of the pair are long for the model's window of {room:,} tokens."
                f" Shorten one of them to {int(_MOST_REPEATED_SHARE * room):,} tokens."
            )
        rooms = [room - sizes[whole]] * 2
        rooms[whole] = sizes[whole]
        parts = zip(tokens, rooms, strict=True)
        return [self._windows(part, (0, part.word_count), own) for part, own in parts], rooms

    def _windows(self, tokens: Tokens, words: Span, room: int) -> list[Span]:
        """Cut a range of words into windows of about equal size that each fit."""
        starts, (first, stop) = tokens.word_starts, words
        if starts[stop] - starts[first] <= room:
            return [words]
        if self.segmentation.truncates:
            return [(first, int(np.searchsorted(starts, starts[first] + room)))]
        cuts = [first]
        while (left := starts[stop] - starts[cuts[-1]]) > room:
            size = math.ceil(left / math.ceil(left / room))
            fits = int(np.searchsorted(starts, starts[cuts[-1]] + size, side="right")) - 1
            cuts.append(max(fits, cuts[-1] + 1))
        return list(pairwise(cuts if cuts[-1] == stop else [*cuts, stop]))

    def _segment(
        self,
        document: Document,
        frame: Frame,
        tokens: list[Tokens],
        ranges: Sequence[Span],
        rooms: list[int],
    ) -> TokenSegment:
        """The segment that holds one range of words from each part."""
        places: list[int] = []
        ids, owners, part_start = [], [np.zeros_like(frame.controls[0])], 0
        for index, (part, (first, stop)) in enumerate(zip(tokens, ranges, strict=True)):
            start = part.word_starts[first]
            chosen = slice(start, min(part.word_starts[stop], start + rooms[index]))
            ids.append(part.ids[chosen])
            owners.append((part.owners[chosen] - first).clip(0, stop - first) + len(places))
            owners.append(np.zeros_like(frame.controls[index + 1]))
            places += range(part_start + first, part_start + stop)
            part_start += part.word_count
        row, all_owners = self._row(frame, ids), np.concatenate(owners)
        if len(all_owners) < len(row):  # the row is a stand-in for no tokens
            all_owners = np.zeros((1, 2), dtype=np.int64)
        words = tuple(document.words[place] for place in places)
        return TokenSegment(np.array(places, dtype=np.int64), words, row, all_owners)

    def _row(self, frame: Frame, texts: Sequence[np.ndarray]) -> Row:
        pieces = [frame.controls[0]]
        for ids, type, after in zip(texts, frame.text_types, frame.controls[1:], strict=True):
            pieces += [np.column_stack([ids, np.full_like(ids, type)]), after]
        row = np.concatenate(pieces)
        if not len(row):  # a network without control tokens still needs some input
            known = (self.tokenizer.mask_id, self.tokenizer.unknown_id, 0)
            row = np.array([[next(id for id in known if id is not None), 0]])
        return row if frame.has_types else row[:, 0].copy()

    def masked(self, segment: Segment, present: np.ndarray) -> Sequence[Row]:
        assert isinstance(segment, TokenSegment)
        absent_before = np.zeros((len(present), present.shape[1] + 1), dtype=np.int32)
        np.cumsum(~present, axis=1, out=absent_before[:, 1:])
        hidden = absent_before[:, segment.owners[:, 1]] > absent_before[:, segment.owners[:, 0]]
        rows = np.repeat(segment.row[None], len(present), axis=0)
        ids = rows if segment.row.ndim == 1 else rows[..., 0]
        ids[hidden] = self.tokenizer.mask_id
        return list(rows)

    def replaced(self, segment: Segment, words: Sequence[str]) -> Row:
        assert isinstance(segment, TokenSegment)
        changed = [new != old for new, old in zip(words, segment.words, strict=True)]
        table = segment.row.reshape(len(segment.row), -1)
        tokens, spell_words, written = [], [], 0
        for token, (first, stop) in zip(table.tolist(), segment.owners.tolist(), strict=True):
            new = [token]
            if any(changed[first:stop]):
                fresh = words[max(first, written) : stop]
                new = [[id, *token[1:]] for word in fresh for id in self.tokenizer.word_ids(word)]
                written = stop
            tokens += new
            spell_words += [first < stop] * len(new)
        row = np.array(tokens or table[:1], dtype=np.int64)
        if (excess := len(row) - self.longest_row) > 0:
            row = np.delete(row, np.flatnonzero(spell_words)[-excess:], axis=0)
        return row if segment.row.ndim == 2 else row[:, 0]

    def notes(self, document: Document) -> list[str]:
        notes, tokens = [], self._tokenize(document)
        ranges, rooms = self._ranges(document, tokens)
        if (windows := math.prod(map(len, ranges))) > 1 and not self.adds_segments:
            other_part = ", each with the whole other part" if document.is_pair else ""
            notes.append(
                f"The text is longer than the model's window of {self.segmentation.window:,}"
                f" tokens. It was read in {windows} windows of whole words{other_part}, and their"
                " logits were averaged, weighted by length."
            )
        parts = zip(tokens, rooms, strict=True)
        if any(np.diff(part.word_starts).max(initial=0) > room for part, room in parts):
            notes.append("A word is longer than the model's window: only its start was read.")
        if typed := [name for name in self.tokenizer.controls.values() if name in document.text]:
            notes.append(
                f"“{typed[0]}” was read as ordinary text, not as a control token. To separate two"
                " texts, give them as a pair."
            )
        shares = [
            self.tokenizer.unknown_share(part.words, own)
            for part, own in zip(document.part_documents, tokens, strict=True)
            if own.word_count
        ]
        unknown = np.average(shares, weights=[own.word_count for own in tokens if own.word_count])
        if unknown == 1:
            notes.append("The model knows none of these words, so its answer says nothing of them.")
        elif unknown >= _UNKNOWN_SHARE_TO_NOTE:
            notes.append(f"The model does not know {unknown:.0%} of these words: distrust it here.")
        return notes
