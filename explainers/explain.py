"""The one way from a text and a model to an Explanation."""

import json
import math
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ..data import Document, as_document
from ..models import DEFAULT_MODEL, as_model
from ..options import Options
from ..progress import Pace, Progress, silent
from . import cache as store
from .explanation import Explanation
from .game import Game
from .methods.estimate import Estimate
from .readout import Readout
from .removal import removal_rule
from .threads import turn

# Imported on first use: shap and Captum take seconds to load.
_ESTIMATORS = {
    "auto": "auto:auto",
    "partition": "shap_explainers:partition",
    "kernel": "shap_explainers:kernel",
    "permutation": "shap_explainers:permutation",
    "lime": "lime:lime",
    "occlusion": "occlusion:occlusion",
    "integrated-gradients": "integrated_gradients:integrated_gradients",
}


def explain(
    text: str | Document,
    model: Any = DEFAULT_MODEL,
    *,
    method: str = Options.method,
    removal: str = Options.removal,
    scale: str = Options.scale,
    target: str | None = Options.target,
    budget: int | None = Options.budget,
    seed: int = Options.seed,
    unit: str = Options.unit,
    tolerance: float = Options.tolerance,
    interactions: bool = Options.interactions,
    background: Iterable[str] | None = Options.background,
    cache: bool = True,
    keep_evaluations: bool = True,
    progress: Progress = silent,
    on_estimate: Callable[[Explanation], None] | None = None,
) -> Explanation:
    """Explain a model's output on a text or an Example. ``Options`` describes the keywords.

    ``model`` is a loaded model, its name, or a function from texts to probabilities.
    ``on_estimate`` is shown the rough explanations on the way to the final one. The cache
    takes the model's evaluations too, for other choices on this text, if ``keep_evaluations``.
    """
    if isinstance(background, str):
        background = [background]
    texts = None if background is None else tuple(map(str, background))
    options = Options(
        method, removal, scale, target, budget, seed, unit, tolerance, interactions, texts
    )
    document = as_document(text)
    model = as_model(model, progress)
    if target is not None:
        options = replace(options, target=model.labels[model.label_index(target)])
    cache = cache and model.revision is not None
    key = store.key(model.revision, options, document.text, document.spans, document.sentences)
    if cache and (stored := store.read([key])):
        known = Explanation.from_dict(json.loads(zlib.decompress(stored[key])))
        return replace(known, model=model.name)

    rule = removal_rule(removal, model, options.background, seed)
    game = Game(document, model, rule, unit, progress)
    with turn(game.reading.words_read, options.budget, progress):
        if cache and keep_evaluations:
            game.recall()
        try:
            explanation = _play(game, options, on_estimate)
        finally:  # an interrupted run keeps its evaluations
            if cache and keep_evaluations:
                game.store()
    if cache:
        store.write({key: zlib.compress(json.dumps(explanation.to_dict()).encode(), 1)})
    return explanation


def _play(
    game: Game, options: Options, on_estimate: Callable[[Explanation], None] | None
) -> Explanation:
    model = game.model
    nothing, everything = game.ends().sum(axis=0)
    target = model.label_index(options.target) if options.target else int(everything.argmax())
    readout = Readout(target, options.scale, model.multi_label)
    words = tuple(game.document.passage(*unit) for unit in game.units)
    spans = tuple((game.document.spans[a][0], game.document.spans[b - 1][1]) for a, b in game.units)
    starts = np.searchsorted([a for a, _ in game.units], [a for a, _ in game.document.sentences])
    sentences = tuple(pairwise([*starts.tolist(), len(words)]))
    notes = _notes(game, options, everything)
    padding = (0, len(words) - game.size)

    def finish(estimate: Estimate) -> Explanation:
        return Explanation(
            text=game.document.text,
            words=words,
            spans=spans,
            sentences=sentences,
            values=np.pad(estimate.values, padding),
            errors=None if estimate.errors is None else np.pad(estimate.errors, padding),
            unread=tuple(index >= game.size for index in range(len(words))),
            base_value=float(readout(nothing)),
            output=float(readout(everything)),
            target=model.labels[target],
            labels=model.labels,
            probabilities=model.probabilities(everything),
            model=model.name,
            revision=model.revision,
            method=options.method,
            kind=estimate.kind,
            removal=game.removal.name,
            scale=options.scale,
            unit=options.unit,
            seed=int(options.seed),
            evaluations=math.ceil(game.evaluations),
            interactions=estimate.interactions,
            notes=notes,
            settings=options.keywords(),
        )

    pace = Pace(first=1.0, every=2.0)

    def preview(so_far: Callable[[], Estimate]) -> None:
        if on_estimate and pace.is_due():
            on_estimate(finish(so_far()))
            pace.shown()

    estimator = resolve_name(f"{__package__}.methods.{_ESTIMATORS[options.method]}")
    return finish(estimator(game, readout, options, preview))


def _notes(game: Game, options: Options, logits: np.ndarray) -> tuple[str, ...]:
    notes = list(game.reading.notes)
    total, read = len(game.document.spans), game.reading.words_read
    if read < total:
        notes.append(f"The model reads the first {read:,} words: {total - read:,} were not read.")
    if game.removal.name != options.removal:
        notes.append("The model has no mask token, so absent words were deleted.")
    kept = None if logits.any() else game.model.rationale(game.document)
    if kept is not None and not any(kept):
        notes.append("The model's generator kept no word of this text, so it gives even odds.")
    return tuple(notes)
