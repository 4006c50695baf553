"""The cooperative game of a text: which words are present, and what the model then says."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data import Document
from ..errors import WordshapError
from ..models import Model
from ..options import Options
from ..progress import Progress, silent
from .evaluator import Evaluator, Request
from .inputs import SubstitutedSegments
from .readout import Readout
from .removal import removal_rule
from .segment_games import SegmentGame, segment_games

TOGGLES_COST = 4
"""How many evaluations ``Game.toggles`` counts for each coalition: about its time."""
_MOST_PATCHED_TOKENS = 2_048  # a backward pass keeps every layer's states in memory
_COSTLY = 5e6  # multiplications per token: more than the smallest transformers
_REPEATS = 4


class Game:
    """All that an attribution method sees. Calling it gives the worth of coalitions.

    A coalition is a row of ``size`` booleans, which say whether each player is present. Its worth
    is the explained number: the target's probability, log-odds or score. The game tokenises once,
    batches, and evaluates nothing twice.

    Where the model scores sentences or windows separately and each word is in only one of them,
    the text's game is made of one small game for each. Otherwise ``segments`` holds one game.
    """

    def __init__(
        self, document: Document, model: Model, options: Options, progress: Progress = silent
    ) -> None:
        self.document, self.options, self.progress = document, options, progress
        self._model = model
        model.backend.refresh()
        self.removal = removal_rule(options.removal, model, options.background, options.seed)
        self.encoding = model.encode(document)
        self.expected = math.inf
        """The evaluations that the method means to make, for progress reports."""
        self._share = 0.0
        self.players, self.segments = segment_games(
            document, model, self.encoding, self.removal, options
        )
        self.words_read = sum(segment.words for segment in self.segments)
        """How many words the model reads for one coalition of the whole text."""
        rows_repeat = len(self.segments) < len(self.encoding.segments)
        self._evaluator = Evaluator(model, self.removal.draws, rows_repeat, low_precision=False)
        self._quick_evaluator = Evaluator(
            model, self.removal.draws, rows_repeat, low_precision=True
        )

    @property
    def size(self) -> int:
        """The number of players."""
        return len(self.players)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Each player's text."""
        units = self.players.units[self.players.playing]
        return tuple(self.document.passage(*unit) for unit in units)

    @property
    def cost(self) -> int:
        """Multiplications for each word of an evaluation, roughly. It is zero for a function."""
        return self._model.cost * self.removal.draws

    @property
    def is_costly(self) -> bool:
        return self.cost >= _COSTLY

    @property
    def adds_segments(self) -> bool:
        """Whether the segments are added, so that a weak one counts for little, or averaged."""
        return self._model.encoder.adds_segments

    @property
    def has_gradients(self) -> bool:
        return self._model.has_gradients and self.removal.name == "mask"

    @property
    def has_low_precision(self) -> bool:
        return self._model.backend.has_low_precision

    @property
    def evaluations(self) -> float:
        """Coalitions asked for, in whole texts: a segment counts as its share of the words."""
        return sum(segment.asked * segment.words for segment in self.segments) / self.words_read

    @cached_property
    def readout(self) -> Readout:
        """From the whole text's scores to the explained number."""
        model, options = self._model, self.options
        if options.scale is not None and options.scale not in model.scales:
            raise WordshapError(
                f"{model.name} has no scale {options.scale}. Choose {' or '.join(model.scales)}."
            )
        if options.target is None:
            target = int(self.ends()[:, 1].sum(axis=0).argmax())
        else:
            target = model.label_index(options.target)
        return Readout(target, options.scale or model.scales[0], model.head.independent)

    def with_options(self, **changes: Any) -> "Game":
        """The same text and model with other options. It reports this game's progress."""
        options = replace(self.options, **changes)
        return Game(
            self.document, self._model, options, lambda _, doing: self.progress(self._share, doing)
        )

    def own_readout(self, segment: SegmentGame, label: int) -> tuple[Readout, float]:
        """A readout of a label that depends on no choice of the user's, to steer sampling by.

        With it comes the weight that the segment's scores would have if it were a text by itself.
        """
        scale = self._model.scales[0]
        if len(self.segments) > 1 and scale == "probability":
            scale = "log-odds"
        is_whole = len(self.segments) == 1
        weight = segment.weight if is_whole else self._model.calibration.factor(segment.words)
        return Readout(label, scale, self._model.head.independent), weight

    def __call__(self, coalitions: np.ndarray) -> np.ndarray:
        """The worth of each row of a boolean matrix, coalitions x players."""
        return self.readout(self.scores(coalitions))

    def scores(self, coalitions: np.ndarray) -> np.ndarray:
        """The whole text's scores for each coalition, coalitions x labels."""
        coalitions = np.atleast_2d(np.asarray(coalitions, dtype=bool))
        if coalitions.shape[1:] != (self.size,):
            raise WordshapError(f"A coalition has one flag for each of the {self.size:,} players.")
        played = self.play([(each, coalitions[:, each.players]) for each in self.segments])
        return self._weighted(played).sum(axis=0)

    def gradients(self, presence: np.ndarray) -> np.ndarray:
        """The slope of the worth for each player, at each row of ``presence``.

        A presence of 0 gives a player's tokens the mask's embedding, and 1 gives them their own.
        """
        if not self.has_gradients:
            raise WordshapError(
                f"{self._model.name} gives no gradients here: they need a network with a mask"
                " token, and the removal rule mask."
            )
        from .gradients import gradients  # PyTorch is slow to import, and a function needs none

        def count(rows: int) -> None:
            self._report(self.evaluations)
            for segment in self.segments:
                segment.asked += rows

        return gradients(self._model, self.encoding, self.players, self.readout, presence, count)

    def has_toggles(self, segment: SegmentGame) -> bool:
        inputs, model = segment.inputs, self._model
        if not (self.has_gradients and model.backend.can_patch):
            return False
        assert isinstance(inputs, SubstitutedSegments)
        tokens = len(inputs.segments[0].row) * model.encoder.inputs_per_row
        return len(inputs.segments) == 1 and tokens <= _MOST_PATCHED_TOKENS

    def toggles(
        self, segment: SegmentGame, coalitions: np.ndarray, low_precision: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """A segment's scores for each coalition, and a guess at them with each player toggled.

        The guess comes from gradients. It is coalitions x players x labels, and only what it says
        of the target is meant.
        """
        from .toggles import toggle_effects  # PyTorch is slow to import, and a function needs none

        self._report(self.evaluations)
        readout = self.readout
        if readout.scale == "probability":
            readout = replace(readout, scale="log-odds")
        with self._model.backend.low_precision() if low_precision else nullcontext():
            scores, effects = toggle_effects(self._model, segment, coalitions, readout)
        segment.asked += TOGGLES_COST * len(coalitions)
        toggled = np.repeat(scores[:, None], segment.size, axis=1)
        toggled[..., readout.target] += effects
        return scores, toggled

    def ends(self) -> np.ndarray:
        """Each segment's weighted scores with no player and with all: segments x 2 x labels."""
        return self._weighted(self._scores(self._evaluator, self._end_requests(), 0))

    def noise(self) -> float:
        """The standard deviation of the worth when the model is asked the same thing again."""
        if self._model.backend.is_deterministic:
            return 0.0
        repeats = [self._evaluator.ask(self._end_requests()) for _ in range(_REPEATS)]
        worth = np.array([self.readout(self._weighted(each).sum(axis=0)) for each in repeats])
        return float(np.sqrt((worth - worth[0]).var(axis=0, ddof=1).mean()))

    def play(self, requests: Sequence[Request], low_precision: bool = False) -> list[np.ndarray]:
        """Each segment's own scores, not yet weighted, for coalitions of its players."""
        before = self.evaluations
        for segment, coalitions in requests:
            segment.asked += len(coalitions)
        evaluator = self._quick_evaluator if low_precision else self._evaluator
        return self._scores(evaluator, requests, before)

    @contextmanager
    def remembering(self, revision: str) -> Iterator[None]:
        """Start from the cached evaluations, and add to them even if the work is interrupted."""
        evaluators = {revision: self._evaluator}
        if self.has_low_precision:
            evaluators[f"{revision} in low precision"] = self._quick_evaluator
        for name, evaluator in evaluators.items():
            evaluator.recall(name, self.segments)
        try:
            yield
        finally:
            for name, evaluator in evaluators.items():
                evaluator.store(name, self.segments)

    def _end_requests(self) -> list[Request]:
        return [(each, np.repeat([[False], [True]], each.size, axis=1)) for each in self.segments]

    def _weighted(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return np.array([each.weight for each in self.segments])[:, None, None] * np.array(scores)

    def _scores(
        self, evaluator: Evaluator, requests: Sequence[Request], done: float
    ) -> list[np.ndarray]:
        return evaluator.scores(
            requests, lambda words: self._report(done + words / self.words_read)
        )

    def _report(self, done: float) -> None:
        self._share = max(self._share, min(done / self.expected, 1))
        self.progress(self._share, f"Asking {self._model.name}")
