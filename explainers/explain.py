"""The one way from a text and a model to an Explanation."""

import json
import zlib
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from ..data import Example, Text, as_document
from ..models import DEFAULT_MODEL, Model, load_model
from ..options import Options
from ..progress import Pace, Progress, silent
from . import cache as store
from .assembly import Assembler
from .explanation import Explanation
from .game import Game
from .methods import run_method
from .methods.estimate import Estimate
from .threads import turn


def explain(
    text: Text,
    model: Any = DEFAULT_MODEL,
    *,
    method: str | Callable[[Game], Any] = Options.method,
    removal: str = Options.removal,
    scale: str | None = Options.scale,
    target: str | None = Options.target,
    budget: int | None = Options.budget,
    seed: int = Options.seed,
    unit: str = Options.unit,
    tolerance: float = Options.tolerance,
    interactions: bool = Options.interactions,
    background: Iterable[str] | None = Options.background,
    fixed: int | None = Options.fixed,
    cache: bool = True,
    keep_evaluations: bool = True,
    progress: Progress = silent,
    on_estimate: Callable[[Explanation], None] | None = None,
) -> Explanation:
    """Find what each word of a text adds to a model's output.

    By default the values are Shapley values (Lundberg and Lee 2017) of whole words, as in
    TransSHAP (Kokalj et al. 2021).

    Args:
        text: A string, a tuple of two strings for a pair, or an Example from a dataset.
        model: A loaded model, or anything that ``load_model`` takes, such as a name, a
            transformers pipeline or a function from texts to probabilities.
        method: "auto", "quick", "partition", "kernel", "permutation", "lime", "occlusion" or
            "integrated-gradients"; or your own function from a ``Game`` to one value per player.
        removal: What the model sees in place of an absent word: "mask", "delete", "replace" or
            "infill". A model without a mask token gets "delete" in place of "mask".
        scale: The number to explain: "probability", "log-odds", or the raw "score". By default it
            is the probability, or the score of a model that has no probabilities.
        target: The label to explain, in any letter case. By default it is the one that scores best.
        budget: The most evaluations of the model. One sentence of a longer text counts as its
            share of the words. By default each method chooses its own.
        seed: Fixes the random draws, so that the same seed gives the same result.
        unit: What gets a value: "word", "phrase", "clause" or "sentence". Phrases are found from
            the model's behaviour, and each one's value is the sum of its words' values.
        tolerance: Without a budget, "auto" stops at this estimated relative error.
        interactions: Whether "auto" also finds the five strongest interactions between two words.
        background: The texts that "replace" draws words from. By default the bundled reviews.
        fixed: For a pair, the part that is always present and gets no values: 0 or 1.
        cache: Whether to use the cache on disk. Functions are never cached.
        keep_evaluations: Whether the cache also keeps the model's answers, so that other choices
            on this text are quick.
        progress: Called with the share done and a description, as the work goes on.
        on_estimate: Called with rough Explanations on the way to the final one.
    """
    texts: Any = background  # Options makes a tuple of them
    options = Options(
        method, removal, scale, target, budget, seed, unit, tolerance, interactions, texts, fixed
    )
    document = as_document(text)
    example = document if isinstance(document, Example) else None
    model = load_model(model, progress)
    options = _as_the_model_has_them(options, model)
    revision = model.revision
    uses_cache = cache and revision is not None
    keeps_result = uses_cache and isinstance(method, str)
    layout = (document.texts, document.spans, document.sentences, document.presplit)
    key = store.key(revision, options, layout)
    if keeps_result and (stored := store.read([key])):
        known = Explanation.from_dict(json.loads(zlib.decompress(stored[key])))
        return _labelled(known, model.name, example)

    game = Game(document, model, options, progress)
    memory = game.remembering(str(revision)) if uses_cache and keep_evaluations else nullcontext()
    with turn(game.words_read, options.budget, progress), memory:
        assembler = Assembler(game, model, revision)
        pace = Pace(first=0.2 if game.is_costly else 1.0, every=2.0)

        def preview(so_far: Callable[[], Estimate]) -> None:
            if on_estimate and pace.is_due():
                on_estimate(assembler.explanation(so_far()))
                pace.shown()

        explanation = assembler.explanation(run_method(game, options, preview))
    if keeps_result:
        store.write({key: zlib.compress(json.dumps(explanation.to_dict()).encode(), 1)})
    return _labelled(explanation, model.name, example)


def _labelled(e: Explanation, name: str, example: Example | None) -> Explanation:
    """With what the cache does not tell apart, at every level of the explanation."""
    coarse, inner = (each and _labelled(each, name, example) for each in (e.coarse, e.inner))
    return replace(e, model=name, example=example, coarse=coarse, inner=inner)


def _as_the_model_has_them(options: Options, model: Model) -> Options:
    """With the model's own spelling of the target, and its own scale if none was chosen."""
    target = None if options.target is None else model.labels[model.label_index(options.target)]
    return replace(options, target=target, scale=options.scale or model.scales[0])
