"""A survey's charts in the app, as HTML that fits any width. ``html_bars`` says how they work."""

from html import escape

import pandas as pd

from ..evaluation import Survey
from . import style
from .html_bars import pickable
from .surveys import charted_classes, class_heading


def reliance(survey: Survey, by: str) -> str:
    """The top words of the most predicted classes. A pick is a row of ``Survey.words``."""
    top = survey.top_words(by=by)
    top = top.assign(value=top[by], margin=top[f"{by}_margin"])
    low = min((top["value"] - top["margin"].fillna(0)).min(), 0)
    high = max((top["value"] + top["margin"].fillna(0)).max(), 0)

    def extent(one_end: float, other_end: float) -> str:
        left, right = sorted((end - low) / (high - low) for end in (one_end, other_end))
        return f"left:{left:.1%};width:{right - left:.1%}"

    panels = []
    for label in charted_classes(survey):
        rows = []
        for row in top[top["class"] == label].itertuples():
            classes = "ws-for" if row.value >= 0 else "ws-against"
            if not abs(row.value) > row.margin:  # one text alone gives no margin
                classes += " ws-unsure"
            bar = f'<i class="{classes}" style="{extent(0, row.value)}"></i>'
            if row.margin > 0:
                bar += f'<u style="{extent(row.value - row.margin, row.value + row.margin)}"></u>'
            rows.append(
                f'<div {pickable(str(row.Index))} data-value="{row.value:.7g}">'
                f'<span title="{escape(row.word)}"><bdi>{escape(row.word)}</bdi></span>'
                f'<small>({row.texts:,})</small><span class="ws-track">{bar}</span>'
                f"<small>{style.number(row.value)}</small></div>"
            )
        heading = f"<p><b>{escape(class_heading(survey, label))}</b></p>"
        panels.append(f"<section>{heading}{''.join(rows)}</section>")
    return f'<div class="ws-reliance">{"".join(panels)}</div>'


def confusion(counts: pd.DataFrame) -> str:
    """A pick is a cell's place, counted row by row."""
    most = max(counts.to_numpy().max(), 1)
    headings = "".join(f"<th>{escape(name)}</th>" for name in counts.columns)
    rows = [f"<tr><th><small>label ↓ predicted →</small></th>{headings}</tr>"]
    for row, (label, cells) in enumerate(counts.iterrows()):
        shown = "".join(
            f"<td {pickable(str(row * len(cells) + column))}"
            f' style="background:rgb(138 143 152/{0.08 + 0.5 * count / most:.2f})">{count:,}</td>'
            for column, count in enumerate(cells)
        )
        rows.append(f"<tr><th>{escape(str(label))}</th>{shown}</tr>")
    return f'<table class="ws-confusion">{"".join(rows)}</table>'
