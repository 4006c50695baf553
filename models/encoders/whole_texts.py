"""Encoders that tokenise every changed text afresh: prompts, and tokenizers written in Python."""

import copy
import re
from abc import abstractmethod
from collections.abc import Sequence
from itertools import takewhile
from operator import eq
from threading import Lock
from typing import Any

import numpy as np

from ...errors import WordshapError
from .base import Row
from .strings import StringEncoder
from .tokenization import spelled_out

_PLACEHOLDER = re.compile(r"\{(text|text_pair)\}")
_PROBES = ("One", "two")


class WholeTextEncoder(StringEncoder):
    def __init__(self, tokenizer: Any, most_tokens: int) -> None:
        # Calling a transformers tokenizer resets its padding and truncation, so this is a copy.
        self.tokenizer, self.most_tokens = copy.deepcopy(tokenizer), most_tokens
        self._lock = Lock()

    @abstractmethod
    def _input(self, texts: tuple[str, ...]) -> np.ndarray:
        """The network's input for one text or a pair."""

    def network_inputs(self, rows: Sequence[Row]) -> Sequence[np.ndarray]:
        with self._lock:
            inputs = [self._input((row,) if isinstance(row, str) else row) for row in rows]
        if (longest := max(map(len, inputs), default=0)) > self.most_tokens:
            raise WordshapError(
                f"With this text the model's input has {longest:,} tokens, and its limit is"
                f" {self.most_tokens:,}. Shorten the text."
            )
        return inputs

    def identity(self) -> object:
        if self.tokenizer.is_fast:
            return self.tokenizer.backend_tokenizer.to_str()
        return repr(self.tokenizer), self.tokenizer.get_vocab()


class PythonTokenizerEncoder(WholeTextEncoder):
    """For tokenizers that cannot say which word a token comes from, and so cannot mask a word."""

    def _input(self, texts: tuple[str, ...]) -> np.ndarray:
        encoded = self.tokenizer(*texts, split_special_tokens=True, verbose=False)
        ids, types = encoded["input_ids"], encoded.get("token_type_ids")
        return np.array(ids) if types is None else np.column_stack([ids, types])


class PromptEncoder(WholeTextEncoder):
    """Puts the text in a prompt, and the prompt in the tokenizer's chat template if it has one."""

    def __init__(self, tokenizer: Any, most_tokens: int, prompt: str) -> None:
        super().__init__(tokenizer, most_tokens)
        placeholders = set(_PLACEHOLDER.findall(prompt))
        if "text" not in placeholders:
            raise WordshapError("The prompt must hold {text}, which is where the text will go.")
        self.takes_pairs = "text_pair" in placeholders
        self.is_chat = bool(tokenizer.chat_template)
        # A tokenizer joins a space to the word after it, so a final space belongs to the label.
        self.prompt = prompt if self.is_chat else prompt.rstrip(" ")
        added = tokenizer.added_tokens_decoder.items()
        self._controls = {id: token.content for id, token in added if token.special}

    def identity(self) -> object:
        return super().identity(), self.rendered(_PROBES)

    def rendered(self, texts: Sequence[str]) -> str:
        """All that the model reads, as one string."""
        named = dict(zip(("text", "text_pair"), texts, strict=False))
        if self.takes_pairs and len(texts) == 1:
            raise WordshapError("The prompt has a place for a second text: give a pair of texts.")
        content = _PLACEHOLDER.sub(lambda match: named[match[1]], self.prompt)
        if not self.is_chat:
            return content
        message = {"role": "user", "content": content}
        return str(
            self.tokenizer.apply_chat_template(
                [message], add_generation_prompt=True, tokenize=False
            )
        )

    def opening(self) -> list[int]:
        """The tokens that inputs start with, whatever their text."""
        first, second = (self._input((probe, probe)).tolist() for probe in _PROBES)
        shared = sum(takewhile(bool, map(eq, first, second)))
        # The last shared token may yet merge with the start of some text.
        return list(first[: max(shared - 1, 0)])

    def continuation(self, label: str) -> list[int]:
        """The tokens with which a causal model would go on from the prompt to say ``label``."""
        prompt = self.rendered(_PROBES)
        said = label if self.is_chat or prompt[-1].isspace() else f" {label}"
        before, after = (self._encoded(text)["input_ids"] for text in (prompt, prompt + said))
        if after[: len(before)] == before:
            return list(after[len(before) :])
        return list(self.tokenizer(said, add_special_tokens=False)["input_ids"])

    def _encoded(self, text: str) -> Any:
        # A chat template writes its own control tokens.
        return self.tokenizer(text, add_special_tokens=not self.is_chat, verbose=False)

    def _input(self, texts: tuple[str, ...]) -> np.ndarray:
        rendered = self.rendered(texts)
        encoded = self._encoded(rendered)
        ids = encoded["input_ids"]
        if any(control in text for control in self._controls.values() for text in texts):
            ids = self._without_typed_controls(encoded, rendered, texts)
        return np.array(ids or [self.tokenizer.bos_token_id or 0], dtype=np.int64)

    def _without_typed_controls(
        self, encoded: Any, rendered: str, texts: tuple[str, ...]
    ) -> list[int]:
        """A control token in the user's text is text. Those of the prompt stay what they are."""
        # Changing one character of each typed control token shows where in the prompt they stand.
        any_control = re.compile("|".join(map(re.escape, self._controls.values())))
        marked = self.rendered([any_control.sub(lambda m: "\0" + m[0][1:], text) for text in texts])
        ids = []
        for id, (start, end) in zip(
            encoded["input_ids"], encoded.encodings[0].offsets, strict=True
        ):
            if id in self._controls and marked[start:end] != rendered[start:end]:
                ids += spelled_out(self.tokenizer.backend_tokenizer, self._controls[id])
            else:
                ids.append(id)
        return ids
