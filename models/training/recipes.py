"""The settings of each shipped model, all chosen on validation data."""

from dataclasses import dataclass, replace
from typing import Any

from ..registry import DEFAULT_MODEL, LABELS_ONLY, PAIRS
from ..settings import DISTILBERT_SST2, BertSettings, RationaleSettings


@dataclass(frozen=True)
class Recipe:
    description: str
    settings: BertSettings | RationaleSettings
    dataset: str = ""
    """The stored dataset that it trains on, unless another is named."""


_MOVIES_BERT = BertSettings(
    by_sentence=True,
    respell=True,
    teacher=DISTILBERT_SST2,
    tune_teacher=True,
    rationale_weight=1.0,
    text_weight=0.5,
    text_scale=6.0,
    dropout=0.0,
    epochs=4,
    batch_size=4,
    learning_rate=8e-4,
)
_NETWORK = RationaleSettings(
    smoothing=3,
    keeps_a_word=True,
    dropped_positions_vote=True,
    mask_noise=1.0,
    dropout=0.1,
    selection=4.0,
    kept_target=0.2,
    continuity=0.15,
    learning_rate=3e-3,
)
NETWORKS = {
    "cnn": replace(_NETWORK, dilated_layers=2, continuity=0.3, kept_target=0.23),
    "lstm": replace(_NETWORK, body="lstm", hidden_size=32, learning_rate=5e-3),
    "transformer": replace(
        _NETWORK,
        body="transformer",
        hidden_size=96,
        heads=4,
        directed_attention=True,
        kept_target=0.24,
        phrase_kept_target=0.5,
        learning_rate=4e-3,
    ),
}
"""Each body's settings, for the shipped pairs and for users' own."""
_MOVIE_PENALTIES: dict[str, dict[str, Any]] = {
    "cnn": {"continuity": 3.0, "phrase_kept_target": 0.52},
    "lstm": {"continuity": 6.0, "kept_target": 0.22, "phrase_kept_target": 0.52},
}
"""With this much data, a generator can be made to keep whole phrases without losing its way."""


def _for_movies(network: RationaleSettings) -> RationaleSettings:
    return replace(
        network,
        vocabulary_size=16_000,
        embeddings_from=DISTILBERT_SST2,
        teacher=DISTILBERT_SST2,
        epochs=3,
        free_epochs=1 if network.body == "transformer" else 0.5,  # attention learns negation slowly
        ramp_epochs=0.75,
        **_MOVIE_PENALTIES.get(network.body, {}),
    )


def pair(
    names: tuple[str, ...], settings: RationaleSettings, dataset: str = ""
) -> dict[str, Recipe]:
    body = {"transformer": "Transformer"}.get(settings.body, settings.body.upper())
    return {
        names[0]: Recipe(f"{body} rationale network, trained to keep few words", settings, dataset),
        names[1]: Recipe(
            f"Its {body} twin, trained without the penalties", settings.twin(), dataset
        ),
    }


RECIPES = {
    DEFAULT_MODEL: Recipe("Small BERT for reviews and sentences", _MOVIES_BERT, "movies"),
    LABELS_ONLY: Recipe(
        "movies-bert without human rationales",
        replace(_MOVIES_BERT, tune_teacher=False, rationale_weight=0.0),
        "movies",
    ),
    "tweets-bert": Recipe(
        "Small BERT for tweets, in three classes",
        BertSettings(
            respell=True,
            teacher=DISTILBERT_SST2,
            tune_teacher=True,
            text_weight=0.5,
            dropout=0.0,
            epochs=3,
            batch_size=64,
            learning_rate=5e-4,
        ),
        "tweets",
    ),
}
for _body, _names in PAIRS.items():
    RECIPES |= pair(_names, _for_movies(NETWORKS[_body]), "movies")
