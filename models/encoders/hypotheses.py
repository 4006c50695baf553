"""The encoder of zero-shot classification: the text is the premise of one hypothesis per label."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import WordshapError
from .base import Row
from .tokenization import Frame, WordTokenizer
from .tokens import Segmentation, TokenEncoder


class HypothesisEncoder(TokenEncoder):
    """A row is a pair's input up to where the hypothesis starts. Each label's ending follows."""

    def __init__(
        self, tokenizer: WordTokenizer, segmentation: Segmentation, hypotheses: Sequence[str]
    ) -> None:
        super().__init__(tokenizer, segmentation)
        (opening, middle, closing), (premise_type, hypothesis_type), has_types = self.pair_frame
        ending = Frame([closing[:0], closing], [hypothesis_type], has_types)
        self.hypotheses = tuple(hypotheses)
        self._endings = [self._row(ending, [np.array(tokenizer.ids(each))]) for each in hypotheses]
        self.frame = Frame([opening, middle], [premise_type], has_types)
        self.longest_row -= max(map(len, self._endings))
        self.segmentation = replace(segmentation, window=self.longest_row - self.frame.size)
        if self.segmentation.window < 1:
            raise WordshapError("A label and its template fill the model's window: shorten them.")
        self.takes_pairs, self.inputs_per_row = False, len(hypotheses)

    def network_inputs(self, rows: Sequence[Row]) -> Sequence[np.ndarray]:
        return [np.concatenate([row, ending]) for row in rows for ending in self._endings]

    def identity(self) -> object:
        return super().identity(), self.hypotheses
