"""The one state from which every page is drawn, and its spelling as a URL's query.

To give the app a new choice, add a field to ``State``. Its type says how it is spelled in the URL,
and ``widgets.inputs`` ties a control to it by its name. What lies inside a field is named with a
dot, as in ``"reviews.removed"``.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from itertools import groupby
from types import UnionType
from typing import Any, get_args

from ..data.document import MAX_WORDS
from ..models import DEFAULT_MODEL
from ..options import Options

Query = dict[str, list[str]]


def _spelled(name: str, default: Any) -> Any:
    """A field that has another name in the URL."""
    return field(default=default, metadata={"url": name})


def _typed(default: Any) -> Any:
    """A field that holds the user's own words. It enters a URL only on request."""
    return field(default=default, metadata={"typed": True})


@dataclass(frozen=True)
class Focus:
    """What the user has done with one text. It starts afresh when the text changes."""

    refined: int = 0
    """How often Refine was pressed."""
    sentence: int | None = None
    """The passage of a long text whose bars are shown, counted from 1."""
    opened: frozenset[int] = frozenset()
    """The first words of the phrases or sentences that were opened into their words."""
    removed: frozenset[int] = frozenset()
    """The places of the words that What if has struck out."""
    flip: bool = False
    """Whether the smallest change that flips the prediction was asked for."""
    editing: bool = False
    edit: str | None = _typed(None)
    second_edit: str | None = _typed(None)


@dataclass(frozen=True)
class State:
    """Everything that the user has chosen. None leaves a choice to the page."""

    # How to explain, on every page.
    method: str = "auto"
    removal: str = Options.removal
    scale: str | None = None
    unit: str | None = None
    budget: int | None = None
    seed: int = Options.seed
    fixed: int | None = None

    # Explain. Compare shares the text.
    text: str | None = _typed(None)
    second_text: str | None = _typed(None)
    paired: bool | None = None
    """Whether two texts are typed. By default the model says."""
    models: tuple[str, ...] = (DEFAULT_MODEL,)
    target: str | None = _spelled("class", None)
    view: str = "bars"
    explain: Focus = field(default_factory=Focus)

    # Reviews. Compare and Dataset share the data, and Dataset the model.
    dataset: str | None = None
    split: str | None = None
    model: str = DEFAULT_MODEL
    matches: dict[str, str] = field(default_factory=dict, metadata={"url": "match"})
    """Classes for a dataset's labels, where they are not stored with it."""
    search: str = _typed("")
    sort: str = "id"
    label: str | None = None
    outcome: str | None = None
    confidence: tuple[float, float] = (0.0, 1.0)
    review: str | None = None
    toward: str = "prediction"
    reviews: Focus = field(default_factory=Focus, metadata={"url": "review"})

    # Compare.
    on: str = "typed text"
    compared: str = _spelled("two", "models")
    first: str | None = None
    second: str | None = None
    method1: str | None = None
    method2: str | None = None
    removal1: str | None = None
    removal2: str | None = None
    compared_review: str | None = None
    """By default Compare shows the review that is open in Reviews."""
    compare: Focus = field(default_factory=Focus)

    # Dataset.
    ranking: str = "reliance"
    group: tuple[str, ...] = _typed(())
    """Which texts are shown. It may hold a word of the user's data."""
    group_page: int = 1

    # Leaderboard. It shares the data and the model, and Study shares the cost.
    entrants: tuple[str, ...] = ()
    """The methods to rank. Without any, they are the usual ones for the model."""
    most_texts: int = 30
    cost: str = "default"

    # Study.
    study: str | None = None
    study_folder: str = _typed("")
    section: str | None = None
    subset: str = "all"
    regression: str | None = None
    behind_body: str | None = None
    """The architecture whose pairs are open. None while that dialog is closed."""
    behind_metric: str | None = None
    behind_variant: str | None = None
    behind_subset: str | None = None
    pair: int | None = None
    pair_review: str | None = None
    entrant: str = DEFAULT_MODEL
    ranked_by: str | None = None
    threshold: str | None = None

    def get(self, name: str) -> Any:
        outer, _, inner = name.partition(".")
        whole = getattr(self, outer)
        if not inner:
            return whole
        return whole.get(inner) if isinstance(whole, dict) else getattr(whole, inner)

    def updated(self, values: Mapping[str, Any]) -> "State":
        """The state with these fields set, and all others as they are."""
        state = self
        for name, value in values.items():
            outer, _, inner = name.partition(".")
            if inner:
                whole, part = getattr(state, outer), {inner: value}
                value = whole | part if isinstance(whole, dict) else replace(whole, **part)
            state = replace(state, **{outer: value})
        return state

    def after(self, choices: Mapping[str, Any]) -> "State":
        """The state after the user's choices, which also reset the fields that depend on them."""
        changed = [name for name, value in choices.items() if value != self.get(name)]
        resets = {name: _DEFAULT.get(name) for name in _dependents(changed, self)}
        return self.updated(resets).updated(choices)


_DEFAULT = State()
_TEXT_FIELDS = ("text", "second_text", "paired")
_FOCUSES = ("explain", "reviews", "compare")
_REFINEMENTS = tuple(f"{focus}.refined" for focus in _FOCUSES)
_PASSAGES = tuple(f"{focus}.{name}" for focus in _FOCUSES for name in ("sentence", "opened"))
_DEPENDENTS = {
    **dict.fromkeys(("method", "removal", "budget", "seed"), _REFINEMENTS),
    **dict.fromkeys(_TEXT_FIELDS, ("explain",)),
    **dict.fromkeys(("search", "sort", "label", "outcome", "confidence"), ("review",)),
    "fixed": _FOCUSES,
    "unit": _REFINEMENTS + _PASSAGES,
    "dataset": ("split", "label", "compared_review"),
    "split": ("review", "group"),
    "model": ("reviews.refined", "group"),
    "review": ("reviews",),
    "on": ("compare",),
    "first": ("compare.refined",),
    "second": ("compare.refined",),
    **{f"{focus}.removed": (f"{focus}.flip",) for focus in _FOCUSES},
    "group": ("group_page",),
    "study": ("study_folder",),
    "behind_body": ("pair",),
    "pair": ("pair_review",),
}


def _dependents(names: Iterable[str], state: State) -> Iterator[str]:
    """The fields that lose their meaning when these change, and so on down."""
    if state.on == "typed text":
        compared_text: tuple[str, ...] = _TEXT_FIELDS
    else:
        compared_text = ("compared_review", "dataset" if state.compared_review else "review")
    for name in names:
        if name in compared_text:
            yield "compare"
        for dependent in _DEPENDENTS.get(name, ()):
            yield dependent
            yield from _dependents([dependent], state)


@dataclass(frozen=True)
class _Parameter:
    """One field of the state, as the URL has it."""

    name: str
    url_name: str
    type: Any
    is_typed: bool


def _parameters(owner: type, prefix: str = "", url_prefix: str = "") -> Iterator[_Parameter]:
    for each in fields(owner):
        url_name = url_prefix + each.metadata.get("url", each.name.replace("_", "-"))
        if each.type is Focus:
            yield from _parameters(Focus, f"{each.name}.", f"{url_name}-")
        else:
            kind = get_args(each.type)[0] if isinstance(each.type, UnionType) else each.type
            yield _Parameter(prefix + each.name, url_name, kind, "typed" in each.metadata)


_PARAMETERS = tuple(_parameters(State))
TYPED_FIELDS = tuple(each.name for each in _PARAMETERS if each.is_typed)
PUBLIC_FIELDS = tuple(each.name for each in _PARAMETERS if not each.is_typed)
_NAMES_IN_0_2_LINKS = {"explain0-sentence": "explain-sentence"}


def to_query(state: State, names: Iterable[str]) -> Query:
    """These fields as a URL's query. Those at their defaults are left out."""
    query: Query = {}
    wanted = set(names)
    for parameter in _PARAMETERS:
        value = state.get(parameter.name)
        if parameter.name not in wanted or value == _DEFAULT.get(parameter.name):
            continue
        if isinstance(value, dict):
            query |= {f"{parameter.url_name}-{key}": [item] for key, item in value.items()}
        else:
            query[parameter.url_name] = _spell(value)
    return query


def from_query(query: Query) -> State:
    """The state that a query spells. A value that cannot be read leaves its field's default."""
    query = {_NAMES_IN_0_2_LINKS.get(name, name): texts for name, texts in query.items()}
    values: dict[str, Any] = {}
    for parameter in _PARAMETERS:
        if parameter.type == dict[str, str]:
            start = f"{parameter.url_name}-"
            values[parameter.name] = {
                name.removeprefix(start): texts[-1]
                for name, texts in query.items()
                if name.startswith(start)
            }
        elif parameter.url_name in query:
            with suppress(ValueError):
                values[parameter.name] = _read(query[parameter.url_name], parameter.type)
    return _DEFAULT.updated(values)


def _spell(value: Any) -> list[str]:
    if isinstance(value, frozenset):
        return [_as_ranges(value)]
    if isinstance(value, tuple):
        return [str(item) for item in value] or [""]
    return [str(int(value) if isinstance(value, bool) else value)]


def _read(texts: list[str], kind: Any) -> Any:
    if kind == frozenset[int]:
        return _from_ranges(texts[-1])
    if kind == tuple[str, ...]:
        return () if texts == [""] else tuple(texts)
    if kind == tuple[float, float]:
        low, high = sorted(map(float, texts))
        return low, high
    return texts[-1] == "1" if kind is bool else kind(texts[-1])


def _as_ranges(places: frozenset[int]) -> str:
    """As in ``3.7-9``, which a URL need not escape."""
    groups = groupby(enumerate(sorted(places)), key=lambda item: item[1] - item[0])
    runs = ([place for _, place in run] for _, run in groups)
    return ".".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _from_ranges(text: str) -> frozenset[int]:
    places: set[int] = set()
    for run in text.split("."):
        first, _, last = run.partition("-")
        places.update(range(int(first), min(int(last or first) + 1, MAX_WORDS)))
    return frozenset(places)
