"""All that decides a study's results, and the presets."""

from dataclasses import dataclass, field, replace
from typing import Any

EVALUATIONS = 500
"""Partition's budget for a review: shap's default, which the thesis used."""


@dataclass(frozen=True)
class Search:
    """One architecture's search. The thesis's table 4.1 gives the defaults of the space."""

    trials: int
    pairs: int
    epochs: int
    hidden_size: tuple[int, ...]
    """Filters of a CNN, units of an LSTM, the feed-forward size of a Transformer."""
    heads: tuple[int, ...] = (2,)
    layers: tuple[int, ...] = (1,)
    input_size: tuple[int, ...] = (100, 200, 300, 400, 500)
    trainable: tuple[int, ...] = (50, 100, 200, 300)
    """Sizes of embeddings that start at random and are trained."""
    glove: tuple[int, ...] = (50, 100, 200, 300)
    """Sizes of GloVe embeddings, which are centred and then stay fixed."""
    batch_size: tuple[int, ...] = (16, 32, 64, 128)
    learning_rate: tuple[float, float] = (1e-7, 1e-3)
    dropout: tuple[float, float] = (0.1, 0.5)
    selection: tuple[float, float] = (0.01, 1.0)
    continuity: tuple[float, float] = (0.01, 1.0)
    window: int | None = None
    """If set, the words are read this many at a time, and the windows' logits are added."""


@dataclass(frozen=True)
class Protocol:
    name: str
    searches: dict[str, Search]
    reviews: int | None = None
    """Test reviews to explain, drawn at random; None for all."""
    sample: int = 30
    """Of those, the reviews on which the mask is frozen and Shapley values converge."""
    second_seed: bool = True
    """Whether each CNN pair is trained a second time, to measure the noise of retraining."""
    hopeless: float = 0.6
    """A trial stops half-way if its validation accuracy has not reached this."""
    seed: int = 0
    glove_searches: dict[str, Search] = field(default_factory=dict)
    """Further searches, for GloVe alone. In a mixed one, trainable embeddings crowd it out."""

    def glove_arm(self) -> "Protocol":
        """The GloVe searches, as a study of their own that leaves out the further checks."""
        return replace(
            self,
            name="glove",
            searches=self.glove_searches,
            glove_searches={},
            sample=0,
            second_seed=False,
        )

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Protocol":
        searches: dict[str, Any] = {
            part: {body: _search_from(stored) for body, stored in content.get(part, {}).items()}
            for part in ("searches", "glove_searches")
        }
        return cls(**content | searches)


def _search_from(stored: dict[str, Any]) -> Search:
    settings: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
    }
    return Search(**settings)


_THESIS = {
    "cnn": Search(400, 40, 30, (4, 8, 16, 32, 64, 128)),
    "lstm": Search(400, 40, 30, (20, 50, 100, 200)),
    "transformer": Search(400, 40, 30, (32, 64, 128), heads=(2, 4, 8), layers=(2, 4, 8)),
}
# A few epochs must do, so learning rates begin where the thesis's end.
_NARROW = Search(
    trials=60,
    pairs=20,
    epochs=4,
    hidden_size=(20,),
    input_size=(300, 400, 500),
    trainable=(50,),
    glove=(),
    batch_size=(16, 32),
    learning_rate=(1e-3, 1e-2),
    selection=(0.05, 1.0),
)
_STANDARD = {
    "cnn": replace(
        _NARROW,
        trials=200,
        pairs=40,
        epochs=7,
        hidden_size=(4, 8, 16, 32),
        input_size=Search.input_size,
        trainable=(50, 100),
        batch_size=(16, 32, 64),
        selection=Search.selection,
    ),
    "lstm": _NARROW,
    "transformer": replace(
        _NARROW, trials=70, epochs=5, hidden_size=(32, 64), selection=(0.02, 0.5), window=100
    ),
}
_STANDARD_GLOVE = {
    body: replace(_STANDARD[body], trials=3 * pairs, pairs=pairs, trainable=(), glove=(50,))
    for body, pairs in {"cnn": 20, "lstm": 10, "transformer": 10}.items()
}
_QUICK = {
    body: replace(
        search,
        trials=10,
        pairs=3,
        epochs=4,
        input_size=(100,),
        trainable=(50,),
        batch_size=(16,),
        learning_rate=(2e-3, 5e-3),
        selection=(0.15, 0.5),
        continuity=(0.01, 0.1),
    )
    for body, search in _STANDARD.items()
}
_STANDARD_PROTOCOL = Protocol("standard", _STANDARD, glove_searches=_STANDARD_GLOVE)
PRESETS = {
    "quick": Protocol("quick", _QUICK, reviews=20, sample=5, hopeless=0.5),
    "standard": _STANDARD_PROTOCOL,
    "glove": _STANDARD_PROTOCOL.glove_arm(),
    "thesis": Protocol("thesis", _THESIS),
}
