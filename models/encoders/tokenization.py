"""Words to tokens, keeping track of which words each token spells."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...data import Document, eraser_form

_PROBE = "a 1 的"  # any vocabulary makes some token of this
_FIRST_CJK_CHARACTER = "\u2e80"
_MULTILINGUAL_SHARE = 0.05


class Tokens(NamedTuple):
    ids: np.ndarray
    owners: np.ndarray
    """For each token, the range of words that it spells. The range is empty for white space, and
    several words long where a token such as ``).`` joins them."""
    word_starts: np.ndarray
    """For each word, and then for the end of the text, the place of its first token."""

    @property
    def word_count(self) -> int:
        return len(self.word_starts) - 1


class Frame(NamedTuple):
    """The control tokens that a tokenizer puts around one text, or around the two of a pair."""

    controls: list[np.ndarray]
    """Those before, between and after the texts. Each has a row of id and token type per token."""
    text_types: list[int]
    has_types: bool
    """Whether the network must be told the token types."""

    @property
    def size(self) -> int:
        return sum(map(len, self.controls))


class WordTokenizer:
    def __init__(
        self,
        tokenizer: Tokenizer,
        mask_id: int | None,
        unknown_id: int | None,
        *,
        respell: bool = False,
        uses_types: bool = False,
    ) -> None:
        """With ``respell``, words reach the tokenizer in ERASER's spelling."""
        self.definition = tokenizer.to_str()
        # A private copy, never changed after this, is safe to share between threads.
        self.tokenizer = Tokenizer.from_str(self.definition)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a typed "[SEP]" is ordinary text
        self.mask_id, self.unknown_id = mask_id, unknown_id
        self.respell, self.uses_types = respell, uses_types
        added = self.tokenizer.get_added_tokens_decoder().items()
        self.controls = {
            id: token.content for id, token in added if token.special and id != unknown_id
        }

    def frame(self, texts: int) -> Frame:
        probe = self.tokenizer.encode(_PROBE, _PROBE if texts == 2 else None)
        tokens = np.array([probe.ids, probe.type_ids], dtype=np.int64).T
        controls, text_types, at = [], [], 0
        for text in range(texts):
            own = np.flatnonzero([sequence == text for sequence in probe.sequence_ids])
            controls.append(tokens[at : own[0]])
            text_types.append(probe.type_ids[own[0]])
            at = own[-1] + 1
        return Frame([*controls, tokens[at:]], text_types, self.uses_types and any(probe.type_ids))

    def ids(self, text: str) -> list[int]:
        """The tokens of a text that is already spelled as the model expects."""
        return self._ids_and_offsets(text)[0]

    def word_ids(self, word: str) -> list[int]:
        """The tokens of one word in the middle of a text."""
        return self.ids(" " + (eraser_form(word) if self.respell else word))

    def tokenize(self, document: Document, most_words: int | None = None) -> Tokens:
        spans = np.array(document.spans[:most_words], dtype=np.int64).reshape(-1, 2)
        text = document.text if len(spans) == len(document.spans) else document.text[: spans[-1, 1]]
        if self.respell:
            forms = [eraser_form(word) for word in document.words[:most_words]]
            lengths = np.array([len(form) for form in forms], dtype=np.int64)
            ends = np.cumsum(lengths + 1) - 1
            text, spans = " ".join(forms), np.stack([ends - lengths, ends], axis=1)
        ids, characters = self._ids_and_offsets(text)
        offsets = np.array(characters, dtype=np.int64).reshape(-1, 2)
        first = np.searchsorted(spans[:, 1], offsets[:, 0], side="right")
        stop = np.searchsorted(spans[:, 0], offsets[:, 1], side="left")
        # A token travels with its first word, and white space with the word after it.
        starts = np.searchsorted(np.minimum(first, len(spans) - 1), np.arange(len(spans) + 1))
        return Tokens(np.array(ids, dtype=np.int64), np.stack([first, stop], axis=1), starts)

    def _ids_and_offsets(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        if self.controls.keys().isdisjoint(encoding.ids):
            return encoding.ids, encoding.offsets
        # SentencePiece vocabularies hold "</s>" as a piece, so it is found even in ordinary text.
        ids, offsets = [], []
        for id, offset in zip(encoding.ids, encoding.offsets, strict=True):
            pieces = spelled_out(self.tokenizer, self.controls[id]) if id in self.controls else [id]
            ids += pieces
            offsets += [offset] * len(pieces)
        return ids, offsets

    def unknown_share(self, words: Sequence[str], tokens: Tokens) -> float:
        """Of the words with letters: those unknown, or foreign and spelled letter by letter."""
        unknown_before = np.append(0, np.cumsum(tokens.ids == self.unknown_id))
        unknown = np.diff(unknown_before[tokens.word_starts]) > 0
        sizes = np.diff(tokens.word_starts)
        verdicts = [
            lost or (size >= len(word) and not word.isascii() and not self._multilingual)
            for word, lost, size in zip(words, unknown.tolist(), sizes.tolist(), strict=False)
            if word[0].isalpha()
        ]
        return float(np.mean(verdicts or unknown))

    @cached_property
    def _multilingual(self) -> bool:
        """In a vocabulary made for Chinese, say, one character is a word."""
        vocabulary = self.tokenizer.get_vocab()
        count = sum(max(token, default="") > _FIRST_CJK_CHARACTER for token in vocabulary)
        return count > _MULTILINGUAL_SHARE * len(vocabulary)


def spelled_out(tokenizer: Tokenizer, control: str) -> list[int]:
    """A control token that someone typed, as the ordinary tokens of its characters."""
    return [
        id
        for character in control
        for id in tokenizer.encode(character, add_special_tokens=False).ids
    ]
