"""An Explanation's interactive charts, by the name of the view."""

import plotly.graph_objects as go
import xxhash

from ..errors import WordshapError
from ..explainers import Explanation
from ..explainers.assembly import ROUGH
from . import style, wording
from .bars import word_bars
from .levels import leading_level
from .overview import overview
from .panels import PASSAGE_WORDS, Marks, panel
from .rankings import force, ranked
from .text import rationale_mark

VIEWS = ("bars", "ranked", "force")
_MOST_LARGER_UNITS = 12


def plot(explanation: Explanation, view: str = "bars") -> go.Figure:
    """The chart of the finest units that are more than noise."""
    if view not in VIEWS:
        raise WordshapError(f"Unknown view {view!r}: choose from {', '.join(VIEWS)}.")
    (e,) = leading_level([explanation])
    title = style.literal(wording.verdict(e), 80)
    key = style.key(e.target, is_number=not e.classes)
    if (explanation.relative_error or 0) > ROUGH:
        key += f"    These {e.unit} values are about {e.relative_error or 0:.0%} off."
    if view == "ranked":
        figure = ranked(e.words, panel(e), title, key)
    elif view == "force":
        figure = force(e.words, panel(e), e.base_value, title, key)
    elif len(e.words) > (PASSAGE_WORDS if e.unit == "word" else _MOST_LARGER_UNITS):
        figure = overview(e, _marks(e), title, key)
    else:
        figure = word_bars(e, _marks(e), title, key)
    # From this, ``save`` knows which view to draw for print, and whether the title was changed.
    figure.layout.meta = {"of": fingerprint(explanation), "view": view, "title": title}
    return figure


def fingerprint(explanation: Explanation) -> str:
    return xxhash.xxh64_hexdigest(explanation.values.tobytes() + ascii(explanation.text).encode())


def _marks(e: Explanation) -> Marks:
    """These charts mark single words only."""
    if e.unit != "word":
        return {}
    return rationale_mark(e.document) | ({"Generator": e.kept} if e.kept else {})
