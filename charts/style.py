"""Colours, escaping and layout that all charts share."""

import html
import re
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import plotly.graph_objects as go

# Okabe and Ito's palette stays distinct under every common colour blindness. Blue is always for
# the named class and orange against it; direction, signs or underlines say the same without colour.
FOR, AGAINST = (0, 114, 178), (230, 130, 0)
NEUTRAL = "#8a8f98"
HUMAN, GENERATOR = "#009e73", "#cc79a7"
MARK_COLOURS = {
    "Human": HUMAN,
    "Model-labelled": HUMAN,
    "Generator": GENERATOR,
    "First generator": GENERATOR,
    "Second generator": "#56b4e9",
    "Added": NEUTRAL,
}
Z95 = 1.96
STEADY = {"unselected": {"marker": {"opacity": 1}}}
"""Keeps a trace from fading when one of its points is clicked."""
VALIDATE = False
UNSURE_TINT = 0.3
"""How much of its tint a word keeps if the sign of its value is not known."""
_STRONGEST_TINT = 0.6


def colour(value: float, alpha: float = 1.0) -> str:
    red, green, blue = FOR if value >= 0 else AGAINST
    return f"rgba({red},{green},{blue},{alpha:.2f})"


def strengths(values: np.ndarray, limit: float | None = None) -> np.ndarray:
    """How strongly to tint each word, from 0 to what text of either theme stays legible on."""
    limit = limit or float(np.abs(values).max()) or 1.0
    return _STRONGEST_TINT * np.minimum(np.abs(values) / limit, 1) ** 0.75


def tints(values: np.ndarray, limit: float | None = None) -> list[str]:
    pairs = zip(values.tolist(), strengths(values, limit).tolist(), strict=True)
    return [colour(*pair) for pair in pairs]


def literal(text: str, most: int | None = None) -> str:
    """Text that Plotly shows as it is, on one line: no tags, no LaTeX, at most ``most`` long."""
    text = re.sub(r"\s+", " ", text)
    if most and len(text) > most:
        text = text[: most - 1] + "…"
    return html.escape(text, quote=False).replace("$", "&#36;")


def number(value: float) -> str:
    """Signed, with two significant digits at least."""
    return f"{value:+.3f}" if abs(value) >= 0.01 or value == 0 else f"{value:+.2g}"


def sides(target: str, is_number: bool = False) -> tuple[str, str]:
    """What a positive and a negative value mean, for a class or for a regression's number."""
    if is_number:
        return f"raises {target}", f"lowers {target}"
    return f"for {target}", f"against {target}"


def key(target: str, is_number: bool = False) -> str:
    up, down = sides(literal(target, 30), is_number)
    return (
        f'<span style="color:{colour(1)}">▲</span> {up}'
        f'    <span style="color:{colour(-1)}">▼</span> {down}'
    )


def figure(traces: list[dict[str, Any]], layout: dict[str, Any]) -> "go.Figure":
    """Plotly's check of every property takes longer than all else in a rerun, so tests make it."""
    from plotly.graph_objects import Figure  # the terminal needs these colours, and no Plotly

    return Figure(traces, layout, _validate=VALIDATE)


def layout(height: int, title: str = "", subtitle: str = "", **more: Any) -> dict[str, Any]:
    """``height`` is that of the plotting area; the title's room is added."""
    top = 78 if title else 34 if subtitle else 12
    heading = {"text": title, "subtitle": {"text": subtitle}, "font": {"size": 17}}
    if not title:
        heading = {"text": subtitle, "font": {"size": 13, "weight": 400}}
    margin = {"l": 64, "r": 12, "t": top, "b": 8} | more.pop("margin", {})
    return {
        "title": heading
        | {
            "x": 0,
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 22 if title else 14, "l": 2},
        },
        "height": height + margin["t"] + margin["b"],
        "margin": margin,
        "template": {},
        "showlegend": False,
        "dragmode": False,
        "barmode": "overlay",
        "hoverlabel": {"align": "left"},
        **more,
    }
