"""Backends that give the log-probability with which a language model would say each label."""

import copy
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from .sequence_classifier import TransformersBackend

_PROBE_TOKENS = 6
_PADDING, _LENGTH_STEP = -1, 6


class LabelWordsBackend(TransformersBackend):
    def __init__(self, network: Any, label_tokens: Sequence[Sequence[int]]) -> None:
        super().__init__(network)
        self.label_tokens = [tuple(tokens) for tokens in label_tokens]

    def _settings(self) -> object:
        return super()._settings(), self.label_tokens

    def _label_scores(
        self, logits_along: Callable[[tuple[int, ...]], torch.Tensor]
    ) -> torch.Tensor:
        """``logits_along(stem)`` gives the next token's logits before and after each of its tokens.

        Labels that differ only in their last token share one pass, as all one-token labels do.
        """
        stems = {tokens[:-1] for tokens in self.label_tokens}
        along = {stem: logits_along(stem).float().log_softmax(dim=-1) for stem in stems}
        scores = [
            along[tokens[:-1]][:, range(len(tokens)), tokens].sum(dim=1)
            for tokens in self.label_tokens
        ]
        return torch.stack(scores, dim=1)


class Seq2SeqBackend(LabelWordsBackend):
    def forward(self, batch: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        encoded = self.network.get_encoder()(input_ids=batch)
        start = self.network.generation_config.decoder_start_token_id

        def logits_along(stem: tuple[int, ...]) -> torch.Tensor:
            said = batch.new_tensor([start, *stem]).expand(len(batch), -1)
            output = self.network(encoder_outputs=encoded, decoder_input_ids=said, use_cache=False)
            return torch.as_tensor(output.logits)

        return self._label_scores(logits_along)


class CausalBackend(LabelWordsBackend):
    def __init__(
        self, network: Any, label_tokens: Sequence[Sequence[int]], opening: Sequence[int]
    ) -> None:
        """``opening`` is the prompt's fixed start. Its keys and values are computed once."""
        super().__init__(network, label_tokens)
        parameters = inspect.signature(network.forward).parameters
        self._last_logits_only = {"logits_to_keep": 1} if "logits_to_keep" in parameters else {}
        self._opening = torch.tensor([opening], dtype=torch.long)
        self._opening_cache: tuple[str, Any] | None = None
        self._can_continue = "cache" in parameters and self._cache_is_sound()

    @torch.inference_mode()
    def _cache_is_sound(self) -> bool:
        """Some recurrent networks cannot copy their state, or go on by several tokens at once."""
        ids = torch.arange(1, 1 + _PROBE_TOKENS, device=self.device).expand(2, -1)
        expected = self.network(input_ids=ids, use_cache=False).logits[:, -1]
        try:
            cache = _repeated(self._read(ids[:1, :2], None).cache, len(ids), self.device)
            continued = self._read(ids[:, 2:], cache).logits[:, -1]
        except (RuntimeError, ValueError, TypeError, AttributeError):
            return False
        rounding = torch.finfo(expected.dtype).eps ** 0.5 * expected.abs().max()
        return bool((continued - expected).abs().max() <= rounding)

    def refresh(self) -> None:
        if self._opening_cache and self._opening_cache[0] != self.digest():
            self._opening_cache = None

    def run(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        """Texts with words deleted have many lengths, and a large network is slow on small batches.

        So prompts are padded at the end, which no earlier token sees, unless a label must follow.
        """
        if self._can_continue and all(len(tokens) == 1 for tokens in self.label_tokens):
            inputs = [
                np.pad(row, (0, -len(row) % _LENGTH_STEP), constant_values=_PADDING)
                for row in inputs
            ]
        return super().run(inputs)

    def forward(self, batch: torch.Tensor, real: torch.Tensor | None = None) -> torch.Tensor:
        if not self._can_continue:
            return self._label_scores(partial(self._logits_afresh, batch))
        size, cache = self._opening.shape[1], None
        padding = (batch == _PADDING).sum(dim=1)
        kept = int(padding.max()) + 1
        if 0 < size <= batch.shape[1] - kept and (batch[:, :size].cpu() == self._opening).all():
            batch, cache = batch[:, size:], self._after_opening(len(batch))
        prompt = self._read(
            batch.clamp(min=0), cache, **dict.fromkeys(self._last_logits_only, kept)
        )

        def logits_along(stem: tuple[int, ...]) -> torch.Tensor:
            first: torch.Tensor = prompt.logits[range(len(batch)), -1 - padding, None]
            if not stem:
                return first
            said = batch.new_tensor(stem).expand(len(batch), -1)
            later = self._read(said, copy.deepcopy(prompt.cache)).logits
            return torch.cat([first, later], dim=1)

        return self._label_scores(logits_along)

    def _logits_afresh(self, batch: torch.Tensor, stem: tuple[int, ...]) -> torch.Tensor:
        ids = torch.cat([batch, batch.new_tensor(stem).expand(len(batch), -1)], dim=1)
        return torch.as_tensor(
            self.network(input_ids=ids, use_cache=False).logits[:, -len(stem) - 1 :]
        )

    def _read(self, ids: torch.Tensor, cache: Any, **more: Any) -> Any:
        return self.network(input_ids=ids, cache=cache, use_cache=True, **more)

    def _after_opening(self, rows: int) -> Any:
        """A copy of the opening's keys and values for each of a batch's rows."""
        known = self._opening_cache
        if known is None:
            with torch.autocast("cpu", enabled=False):  # precise evaluations use them too
                output = self._read(self._opening.to(self.device), None, **self._last_logits_only)
            known = self._opening_cache = (self.digest(), output.cache)
        return _repeated(known[1], rows, self.device)


def _repeated(cache: Any, rows: int, device: torch.device) -> Any:
    """A copy of one input's cache that serves a batch, made as beam search makes it."""
    cache = copy.deepcopy(cache)
    cache.reorder_cache(torch.zeros(rows, dtype=torch.long, device=device))
    return cache
