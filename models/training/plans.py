"""From what a user asks to train, to the models trained."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ...data import Choices, Example, load_dataset
from ...errors import WordshapError
from ...paths import check_name, models_dir
from ...progress import Progress, silent
from ..card import CARD_FILE, Card
from ..registry import ARMS, SHIPPED
from ..settings import BERT_TINY, BODIES, BertSettings, RationaleSettings
from .recipes import NETWORKS, RECIPES, Recipe, pair
from .splits import split_examples

if TYPE_CHECKING:
    from .training_data import TrainingData

_LEAST_STEPS = 400
_MOST_EPOCHS = 40
_LONG_TEXT_WORDS = 120
_BATCH_WORDS = 4_000
_OWN_KINDS = ("bert", "pair")
Settings = TypeVar("Settings", bound=BertSettings | RationaleSettings)


@dataclass(frozen=True)
class Request:
    what: Sequence[str]
    """Recipes' names; or "bert" or "pair", to be fitted to the user's data."""
    data: str | None = None
    """A labelled file or stored dataset; by default each recipe's own."""
    name: str | None = None
    out: Path | None = None
    """The folder to put models in; by default the user's own, where the app lists them."""
    base: str = BERT_TINY
    """The pretrained model to fine-tune, or to take a pair's first word vectors from."""
    body: str = "cnn"
    epochs: int | None = None
    seed: int = 0
    choices: Choices = field(default_factory=Choices)
    """How to read ``data``."""
    ignore_rationales: bool = False
    """Whether "bert" learns from labels alone although the data has rationales."""
    extra_data: Sequence[str] = ()
    """Further labelled datasets, for anything but "bert"."""
    held_out: Sequence[str] = ()
    """Datasets that the extra texts and made-up phrases must not overlap."""
    replace: bool = False
    """Whether a model of the same name is replaced."""


def train(request: Request, progress: Progress = silent) -> Iterator[tuple[Path, Card]]:
    """Train each model of the request, and yield its folder and card. Finished ones are kept."""
    from .run import train_model
    from .training_data import TrainingData

    _check(request)
    progress(0, "Reading the texts")
    loaded: dict[str, TrainingData] = {}
    jobs = []
    for what in request.what:
        source = request.data or RECIPES[what].dataset
        if source not in loaded:
            splits = split_examples(load_dataset(source, **vars(request.choices)))
            loaded[source] = TrainingData(
                splits, Path(source).name, request.extra_data, request.held_out
            )
        data = loaded[source]
        for name, recipe in _recipes(request, what, data.train).items():
            jobs.append((_folder(request, name), _card(recipe, data), data))
    if len({folder for folder, *_ in jobs}) < len(jobs):
        raise WordshapError("Two of these models would get the same name. Train them one by one.")
    finished = [_is_finished(folder, card, request.replace) for folder, card, _ in jobs]
    for (folder, card, data), done in zip(jobs, finished, strict=True):
        yield folder, Card.load(folder) if done else train_model(folder, card, data, progress)


def _check(request: Request) -> None:
    """Refuse what can be refused before any data is read."""
    for what in request.what:
        if what not in (*_OWN_KINDS, *RECIPES):
            raise WordshapError(f"Choose what to train from: {', '.join((*_OWN_KINDS, *RECIPES))}.")
        if what in _OWN_KINDS and not (request.data and request.name):
            raise WordshapError(
                "Give the labelled file (--data) and a name for the model (--name)."
            )
        if what == "bert" and (request.extra_data or request.held_out):
            raise WordshapError(
                "--extra-data and --held-out are for pairs and for the shipped models' recipes."
                " For `train bert`, put all the training texts in one table."
            )
    if request.epochs is not None and request.epochs < 1:
        raise WordshapError("Train for at least one epoch.")
    if not 0 <= request.seed < 2**32:
        raise WordshapError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
    if request.body not in BODIES:
        raise WordshapError(f"Choose the body from: {', '.join(BODIES)}.")


def _recipes(request: Request, what: str, texts: Sequence[Example]) -> dict[str, Recipe]:
    """The models that ``what`` stands for, by name."""
    name = request.name or what
    if what != "bert" and any(text.is_pair for text in texts):
        raise WordshapError(
            "This data has pairs of texts, which only `train bert` reads. To train on the first"
            " texts alone, add --pair-column ''."
        )
    if recipe := RECIPES.get(what):
        if request.out is None and request.name is None and name in SHIPPED:
            name = f"my-{name}"
        settings = _lasting(recipe.settings, request.epochs or recipe.settings.epochs)
        return {name: replace(recipe, settings=replace(settings, seed=request.seed))}

    # A small file gets small batches and more epochs, so that there are steps enough to learn.
    words = statistics.median(len(text.spans) for text in texts)
    batch_size = int(max(min(len(texts) / 20, _BATCH_WORDS / words, 32), 4))
    epochs = min(math.ceil(_LEAST_STEPS * batch_size / len(texts)), _MOST_EPOCHS)
    if what == "bert":
        has_rationales = not request.ignore_rationales and any(text.rationale for text in texts)
        tuning = BertSettings(
            base=request.base,
            by_sentence=words > _LONG_TEXT_WORDS and not any(text.is_pair for text in texts),
            respell="uncased" in request.base,
            rationale_weight=1.0 if has_rationales else 0.0,
            epochs=request.epochs or max(epochs, 3),
            batch_size=batch_size,
            seed=request.seed,
        )
        return {name: Recipe(f"{Path(request.base).name}, fine-tuned", tuning)}
    network = replace(
        NETWORKS[request.body],
        embeddings_from=request.base,
        batch_size=batch_size,
        seed=request.seed,
    )
    if words <= _LONG_TEXT_WORDS:
        # A short text has few words to spare, and is learned so soon that the generator must
        # start choosing at once, while the loss can still tell it which words matter.
        network = replace(network, kept_target=0.4, free_epochs=1, ramp_epochs=5)
    network = _lasting(network, request.epochs or max(epochs, network.epochs))
    return pair(tuple(f"{name}-{arm}" for arm in ARMS), network)


def _lasting(settings: Settings, epochs: int) -> Settings:
    """The settings with their schedule stretched to ``epochs``."""
    if isinstance(settings, BertSettings):
        return replace(settings, epochs=epochs)
    free, ramp = (
        part * epochs / settings.epochs for part in (settings.free_epochs, settings.ramp_epochs)
    )
    return replace(settings, epochs=epochs, free_epochs=free, ramp_epochs=ramp)


def _folder(request: Request, name: str) -> Path:
    if request.out is None and name in SHIPPED:
        raise WordshapError(f"{name} is a shipped model's name: choose another.")
    return (request.out or models_dir()) / check_name(name)


def _card(recipe: Recipe, data: "TrainingData") -> Card:
    settings = recipe.settings
    return Card(
        kind="bert" if isinstance(settings, BertSettings) else "rationale",
        description=recipe.description,
        labels=data.labels,
        data=data.description,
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
