"""From what a user asks to train, to the models trained."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ...data import Example, load_dataset
from ...errors import WordshapError
from ...paths import check_name, models_dir
from ...progress import Progress, silent
from ..card import CARD_FILE, Card
from ..registry import ARMS, SHIPPED
from ..settings import BERT_TINY, BODIES, BertSettings, RationaleSettings
from .recipes import RECIPES, Recipe, pair
from .splits import class_names, digest, split_examples

_LEAST_STEPS = 400
_MOST_EPOCHS = 40
_LONG_TEXT_WORDS = 120
_BATCH_WORDS = 4_000
Settings = TypeVar("Settings", bound=BertSettings | RationaleSettings)


@dataclass(frozen=True)
class Request:
    what: str
    """A recipe's name; or "bert" or "pair", to be fitted to the user's data."""
    data: str | None = None
    name: str | None = None
    out: Path | None = None
    """The folder to put models in; by default the user's own, where the app lists them."""
    base: str = BERT_TINY
    body: str = "cnn"
    epochs: int | None = None
    seed: int = 0
    text_column: str | None = None
    label_column: str | None = None
    replace: bool = False


def train(request: Request, progress: Progress = silent) -> Iterator[tuple[Path, Card]]:
    """Train each model of the request, and yield its folder and card. Finished ones are kept."""
    from .run import train_model

    if request.what not in ("bert", "pair", *RECIPES):
        raise WordshapError(f"Choose what to train from: bert, pair, {', '.join(RECIPES)}.")
    source = request.data or (RECIPES[request.what].dataset if request.what in RECIPES else None)
    if source is None or not (request.name or request.what in RECIPES):
        raise WordshapError("Give the labelled file (--data) and a name for the model (--name).")
    columns: dict[str, Any] = {
        "text_column": request.text_column,
        "label_column": request.label_column,
    }
    splits = split_examples(load_dataset(source, **columns))
    jobs = [
        (_folder(request, name), _card(recipe, Path(source).name, splits))
        for name, recipe in _recipes(request, splits["train"]).items()
    ]
    finished = [_is_finished(folder, card, request.replace) for folder, card in jobs]
    for (folder, card), done in zip(jobs, finished, strict=True):
        yield folder, Card.load(folder) if done else train_model(folder, card, splits, progress)


def _recipes(request: Request, texts: Sequence[Example]) -> dict[str, Recipe]:
    if request.epochs is not None and request.epochs < 1:
        raise WordshapError("Train for at least one epoch.")
    if not 0 <= request.seed < 2**32:
        raise WordshapError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
    name = request.name or request.what
    if recipe := RECIPES.get(request.what):
        if request.out is None and request.name is None and name in SHIPPED:
            name = f"my-{name}"
        settings = _lasting(recipe.settings, request.epochs or recipe.settings.epochs)
        return {name: replace(recipe, settings=replace(settings, seed=request.seed))}

    # A small file gets small batches and more epochs, so that there are steps enough to learn.
    words = statistics.median(len(text.spans) for text in texts)
    batch_size = int(max(min(len(texts) / 20, _BATCH_WORDS / words, 32), 4))
    epochs = min(math.ceil(_LEAST_STEPS * batch_size / len(texts)), _MOST_EPOCHS)
    if request.what == "bert":
        tuning = BertSettings(
            base=request.base,
            by_sentence=words > _LONG_TEXT_WORDS,
            respell="uncased" in request.base,
            epochs=request.epochs or max(epochs, 3),
            batch_size=batch_size,
            seed=request.seed,
        )
        return {name: Recipe(f"{Path(request.base).name}, fine-tuned", tuning)}
    if request.body not in BODIES:
        raise WordshapError(f"Choose the body from: {', '.join(BODIES)}.")
    network = RationaleSettings(
        body=request.body, embeddings_from=request.base, batch_size=batch_size, seed=request.seed
    )
    if words <= _LONG_TEXT_WORDS:
        # A short text has few words to spare, and is learned so soon that the generator must
        # start choosing at once, while the loss can still tell it which words matter.
        rate = network.learning_rate if request.body == "transformer" else 5e-3
        network = replace(
            network, kept_target=0.4, free_epochs=1, ramp_epochs=5, dropout=0.1, learning_rate=rate
        )
    network = _lasting(network, request.epochs or max(epochs, network.epochs))
    return pair(tuple(f"{name}-{arm}" for arm in ARMS), network)


def _lasting(settings: Settings, epochs: int) -> Settings:
    """The settings with their schedule stretched to ``epochs``."""
    if isinstance(settings, BertSettings):
        return replace(settings, epochs=epochs)
    if epochs < 3:
        raise WordshapError("A rationale network needs 3 epochs: before, in and after the ramp.")
    free, ramp = (
        max(part * epochs // settings.epochs, 1)
        for part in (settings.free_epochs, settings.ramp_epochs)
    )
    return replace(settings, epochs=epochs, free_epochs=free, ramp_epochs=ramp)


def _folder(request: Request, name: str) -> Path:
    if request.out is None and name in SHIPPED:
        raise WordshapError(f"{name} is a shipped model's name: choose another.")
    return (request.out or models_dir()) / check_name(name)


def _card(recipe: Recipe, source: str, splits: Mapping[str, Sequence[Example]]) -> Card:
    settings = recipe.settings
    sizes = ", ".join(f"{len(examples):,} {split}" for split, examples in splits.items())
    return Card(
        kind="bert" if isinstance(settings, BertSettings) else "rationale",
        description=recipe.description,
        labels=class_names(splits["train"]),
        data=f"{source}: {sizes} (digest {digest([*splits['train'], *splits['val']])[:12]})",
        settings=asdict(settings),
        learned_from_rationales=isinstance(settings, BertSettings)
        and settings.rationale_weight > 0,
    )


def _is_finished(folder: Path, card: Card, may_replace: bool) -> bool:
    if not folder.exists():
        return False
    if not (folder / CARD_FILE).exists():
        raise WordshapError(f"{folder} exists and is not a wordshap model: choose another name.")
    if may_replace:
        return False
    there = Card.load(folder)
    if (there.data, there.settings) != (card.data, card.settings):
        raise WordshapError(
            f"A different model is already called {folder.name}. Choose another name, or --replace."
        )
    return True
