"""What a figure says, whether it is then drawn as an image or set in LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..charts import style
from ..charts.panels import Panel

Colour = tuple[float, ...]
"""Red, green and blue, each from 0 to 1."""
_ROUNDING = 1e-12
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Token:
    """A word as it is printed, or an entry of the key, which looks like the words it describes."""

    text: str
    space: str = " "
    """What follows it: nothing, a space, or a line break."""
    tint: Colour | None = None
    marked: bool = False
    """Whether it is in the rationale."""
    kept: bool = False
    """Whether the generator keeps it."""
    unread: bool = False
    bold: bool = False
    unit: int | None = None
    """The place of its value. Neighbours of one unit are tinted as one."""
    word: int | None = None
    """Its place among the words of the text."""


@dataclass(frozen=True)
class Paragraph:
    heading: str
    tokens: Sequence[Token]


@dataclass(frozen=True)
class WordBars:
    """For each panel, a bar above each unit of the text."""

    tokens: Sequence[Token]
    panels: Sequence[Panel]
    masks: Sequence[Sequence[bool] | None]
    """For each panel, the generator's mask to draw beneath it."""


@dataclass(frozen=True)
class Rows:
    """Rows of text, each with one value from every panel."""

    heading: str
    rows: Sequence[Sequence[Token]]
    panels: Sequence[Panel]
    axis: str


@dataclass(frozen=True)
class Forces:
    heading: str
    labels: Sequence[str]
    panel: Panel
    base_value: float


@dataclass(frozen=True)
class Confusion:
    counts: pd.DataFrame


Block = Paragraph | WordBars | Rows | Forces | Confusion


@dataclass(frozen=True)
class Sheet:
    title: str
    subtitles: Sequence[str]
    blocks: Sequence[Block]
    key: Sequence[Token] = ()
    caveats: Sequence[str] = ()

    @property
    def has_intervals(self) -> bool:
        panels = [block.panel for block in self.blocks if isinstance(block, Forces)]
        for block in self.blocks:
            panels += block.panels if isinstance(block, WordBars | Rows) else []
        return any(panel.margins.any() for panel in panels)


def tint(value: float, strength: float) -> Colour:
    """The colour for a value's sign, thinned with white."""
    full = style.FOR if value >= 0 else style.AGAINST
    return tuple(1 - strength * (1 - channel / 255) for channel in full)


def plain_tokens(text: str) -> list[Token]:
    return [Token(word) for word in text.split()]


def one_line(text: str) -> str:
    """The text with single spaces, and U+FFFD for what neither XML nor TeX can hold."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\s+", " ", text))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def signed(value: float) -> str:
    return style.number(value if abs(value) > _ROUNDING else 0.0).replace("-", "−")


def plus_minus(margin: float) -> str:
    """The half width of an interval, or nothing if the value has none."""
    return "±" + signed(margin).removeprefix("+") if margin else ""
