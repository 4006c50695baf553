"""A masked language model that guesses absent words."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from ..data import eraser_form
from .backends.devices import batch_tokens, choose_device
from .hub import locate
from .pretrained import load_pretrained
from .settings import BERT_TINY

_WINDOW_WORDS = 120
_TOKENS_A_WORD = 4


class Filler:
    def __init__(self) -> None:
        location, self.device = locate(BERT_TINY), choose_device()
        self.revision = location.version
        self.network, tokenizer, *_ = load_pretrained(BERT_TINY, "AutoModelForMaskedLM", location)
        self.network.to(self.device)
        self.tokenizer = tokenizer.backend_tokenizer
        self.mask_id = tokenizer.mask_token_id
        self.tokenizer.encode_special_tokens = True
        self.frame = [tokenizer.cls_token_id], [tokenizer.sep_token_id]
        whole = sorted((i, word) for word, i in tokenizer.get_vocab().items() if word.isalpha())
        self.choices = torch.tensor([i for i, _ in whole], device=self.device)
        self.words = np.array([word for _, word in whole], dtype=object)

    def guesses(self, words: Sequence[str], present: np.ndarray) -> np.ndarray:
        """The likeliest word at each absent position, coalitions x words."""
        starts = range(0, len(words), _WINDOW_WORDS)
        windows = [slice(start, start + _WINDOW_WORDS) for start in starts]
        return np.hstack([self._window(words[window], present[:, window]) for window in windows])

    def suggestions(self, words: Sequence[str], place: int, count: int) -> list[str]:
        """The likeliest words for one position while all others are present, the best first."""
        start = max(place - _WINDOW_WORDS // 2, 0)
        pieces = self._pieces(words[start : start + _WINDOW_WORDS])
        logits = self._logits(pieces, np.arange(len(pieces))[None] != place - start)
        return list(self.words[logits[0].topk(count).indices.cpu().numpy()])

    def _window(self, words: Sequence[str], present: np.ndarray) -> np.ndarray:
        pieces = self._pieces(words)
        guesses = np.full(present.shape, "", dtype=object)
        size = max(batch_tokens(self.device) // len(words), 1)
        for start in range(0, len(present), size):
            batch = present[start : start + size]
            best = self._logits(pieces, batch).argmax(dim=1).cpu().numpy()
            guesses[start : start + size][~batch] = self.words[best]
        return guesses

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        encodings = [self.tokenizer.encode(eraser_form(w), add_special_tokens=False) for w in words]
        return [encoding.ids[:_TOKENS_A_WORD] for encoding in encodings]

    def _logits(self, pieces: list[list[int]], present: np.ndarray) -> torch.Tensor:
        """For each absent word of each coalition, the logit of each of ``words``."""
        rows = [self._row(pieces, coalition) for coalition in present]
        ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).to(self.device)
        with torch.inference_mode():
            states = self.network.bert(ids, attention_mask=ids != 0).last_hidden_state
            return self.network.cls(states[ids == self.mask_id])[:, self.choices]

    def _row(self, pieces: list[list[int]], present: np.ndarray) -> torch.Tensor:
        """One mask token stands for a whole absent word."""
        parts = (ids if kept else [self.mask_id] for ids, kept in zip(pieces, present, strict=True))
        return torch.tensor([*self.frame[0], *(i for ids in parts for i in ids), *self.frame[1]])


@cache
def load_filler() -> Filler:
    return Filler()
