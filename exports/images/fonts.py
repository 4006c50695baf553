"""Finds installed fonts for a text, and measures it in them."""

import unicodedata
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ...errors import WordshapError

DEFAULT_FAMILY = "DejaVu Sans"  # Matplotlib ships it, so a figure is the same on every computer
_PLACEHOLDERS = "Last Resort High-Efficiency"
_GENERIC = {"serif": "DejaVu Serif", "sans-serif": DEFAULT_FAMILY, "monospace": "DejaVu Sans Mono"}


def installed_family(wanted: str | None) -> str:
    """The first installed font in a list of names that commas part, as CSS and Plotly have it."""
    if wanted is None:
        return DEFAULT_FAMILY
    installed = {name.casefold(): name for name in _font_files("normal")} | _GENERIC
    for name in wanted.split(","):
        if family := installed.get(name.strip(" '\"").casefold()):
            return family
    raise WordshapError(
        f"The font {wanted} is not installed. The names {', '.join(_GENERIC)} always work."
    )


@cache
def _font_files(weight: str) -> dict[str, str]:
    """The upright font of each installed family that has this weight."""
    return {
        each.name: each.fname
        for each in font_manager.fontManager.ttflist
        if each.weight == font_manager.weight_dict[weight] and each.style == "normal"
    }


@cache
def _characters(family: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(_font_files("normal")[family]).get_charmap())
    except (OSError, RuntimeError):  # removed since Matplotlib listed it
        return frozenset()


@lru_cache(maxsize=10_000)
def family_with(character: str, preferred: str) -> str:
    """The preferred font if it has the character, else any that does, else one of placeholders."""
    others = sorted(set(_font_files("normal")) - {_PLACEHOLDERS})
    families = (preferred, DEFAULT_FAMILY, *others)
    return next((each for each in families if ord(character) in _characters(each)), _PLACEHOLDERS)


def missing_characters(text: str, family: str) -> list[str]:
    """Those that no installed font has, except invisible ones such as joiners."""
    return [
        character
        for character in dict.fromkeys(text)
        if family_with(character, family) == _PLACEHOLDERS
        and unicodedata.category(character) != "Cf"
    ]


def properties(text: str, family: str, size: float, bold: bool) -> FontProperties:
    needed = {family_with(character, family) for character in text} - {family}
    others = sorted(needed, key=lambda name: (name == _PLACEHOLDERS, name))
    # An SVG's reader may lack these fonts, and then takes the generic one.
    families = [family, *others, "sans-serif"]
    is_bold = bold and all(name in _font_files("bold") for name in (family, *others))
    return FontProperties(family=families, size=size, weight="bold" if is_bold else "normal")


@lru_cache(maxsize=50_000)
def text_width(text: str, family: str, size: float, bold: bool) -> float:
    """In points. Matplotlib measures ink, so two bars around the text catch its side bearings."""
    font = properties(text, family, size, bold)
    framed, frame = (
        text_to_path.get_text_width_height_descent(each, font, ismath=False)[0]
        for each in (f"|{text}|", "||")
    )
    return float(framed - frame)
