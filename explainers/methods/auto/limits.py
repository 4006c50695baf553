"""How much work an explanation gets when the user sets no budget."""

from ....options import Options, most_budget
from ...game import Game
from ...segment_games import SegmentGame

_MULTIPLICATIONS = 6.4e11  # for one segment: some seconds of a processor's work
_LEAST_EVALUATIONS, _MOST_EVALUATIONS = 176, 4_096
# Sentences are played by themselves if the words get fewer evaluations each than this, unless only
# rough values were asked for. They get a share of the words' evaluations, on top of those.
_AMPLE_PER_PLAYER, _ROUGH_TOLERANCE, _SENTENCE_SHARE = 12, 0.15, 0.3


def default_evaluations(game: Game, segment: SegmentGame, tolerance: float) -> int:
    """Where a segment stops even if it has not reached the tolerance. A finer one allows more."""
    affordable = _MULTIPLICATIONS / (max(game.cost, 1) * segment.words)
    usual = min(max(affordable, _LEAST_EVALUATIONS), _MOST_EVALUATIONS)
    evaluations = usual * max(Options.tolerance / tolerance, 1) ** 2
    return int(min(evaluations, most_budget(game.words_read)))


def sentence_budget(game: Game, options: Options) -> int:
    """The evaluations for the game of whole sentences. It gets none if it would add nothing."""
    if options.budget or options.unit == "sentence" or options.tolerance > _ROUGH_TOLERANCE:
        return 0
    is_split_by_sentence = game.adds_segments and len(game.segments) > 1
    if is_split_by_sentence or len(game.document.sentences) == 1:
        return 0
    largest = max(game.segments, key=lambda segment: segment.size)
    evaluations = default_evaluations(game, largest, options.tolerance)
    if evaluations >= _AMPLE_PER_PLAYER * largest.size:
        return 0
    return int(_SENTENCE_SHARE * evaluations)
