"""A leaderboard's standings and curves."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from ..evaluation.leaderboards import BASELINES, MEASURES
from . import style
from .dots import DotPlot, Dots

# Okabe and Ito's colours, and one more
_COLOURS = ("#0072b2", "#e68200", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c6bb1")
_DASHES = dict(zip(BASELINES, ("dot", "dashdot", "dash"), strict=True))
_CURVES = {
    "deletion": ("Deletion: lower is better", "Top words deleted"),
    "insertion": ("Insertion: higher is better", "Top words kept"),
}


def standings(table: pd.DataFrame, measure: str) -> DotPlot:
    """One measure. The leader and the methods that tie with it are blue, and baselines hollow."""
    own, about = table[table["measure"] == measure], MEASURES[measure]
    series = []
    for place, row in enumerate(own.to_dict("records")):
        is_baseline = row["method"] in BASELINES
        leads = row["outcome"] != "behind" and not is_baseline
        series.append(
            Dots(
                "mean",
                [place],
                [row["mean"]],
                ([row["low"]], [row["high"]]) if row["texts"] > 1 else None,
                _COLOURS[0] if leads else style.NEUTRAL,
                "ring" if is_baseline else "dot",
            )
        )
    better = "more is better" if about.more_is_better else "less is better"
    return DotPlot(own["method"].tolist(), {about.title: series}, axis=better)


def curves(table: pd.DataFrame, curve: str, output: str) -> go.Figure:
    """The predicted class's mean ``output`` along one curve, with one line per method."""
    title, axis = _CURVES[curve]
    traces, colours = [], cycle(_COLOURS)
    for method, own in table[table["curve"] == curve].groupby("method", sort=False):
        if dash := _DASHES.get(str(method)):
            line = {"color": style.NEUTRAL, "dash": dash, "width": 1.5}
        else:
            line = {"color": next(colours), "width": 2}
        points = {"x": own["share"].tolist(), "y": own["mean"].tolist()}
        name = style.literal(str(method), 30)
        traces.append({"type": "scatter", "mode": "lines", "name": name, "line": line, **points})
    layout = style.layout(
        250,
        subtitle=f"<b>{title}</b>",
        margin={"b": 120},
        showlegend=True,
        legend={"orientation": "h", "y": -0.24, "yanchor": "top", "font": {"size": 11}},
        hovermode="x unified",
        xaxis={"title": {"text": axis}, "tickformat": ".0%", "showgrid": False},
        yaxis={"title": {"text": f"Predicted class's {output}"}, "hoverformat": ".3f"},
    )
    return style.figure(traces, layout)
