"""The default method: Shapley values from coarse to fine, exact where that is cheap."""

from dataclasses import replace

from ....errors import WordshapError
from ....options import Options, most_budget
from ...game import Game
from ...threads import one_blas_thread
from ..estimate import Coarse, Estimate, Preview
from .adaptive_run import AdaptiveRun
from .limits import sentence_budget
from .paired_run import PairedRun
from .run import Run


def auto(game: Game, options: Options, preview: Preview) -> Estimate:
    if (options.budget or 0) > (most := most_budget(game.words_read)):
        raise WordshapError(f"On a text of this length the budget can be {most:,} at most.")
    with one_blas_thread():
        run, coarse = _run(game, options), None
        budget = sentence_budget(game, options)

        def show() -> None:
            preview(lambda: replace(run.estimate(is_final=False), coarse=coarse))

        for _ in run.rounds():
            show()
            if budget and not coarse:
                coarse = _by_sentence(game, budget)
                show()
        return replace(run.estimate(), coarse=coarse)


def _run(game: Game, options: Options) -> Run:
    """Choosing each coalition with care pays only if evaluating it is dear."""
    if game.is_costly and not game.adds_segments:
        return AdaptiveRun(game, options)
    return PairedRun(game, options)


def _by_sentence(game: Game, budget: int) -> Coarse:
    sentences = game.with_options(unit="sentence", budget=budget, interactions=False)
    run = _run(sentences, sentences.options)
    for _ in run.rounds():
        pass
    return Coarse(sentences, run.estimate())
