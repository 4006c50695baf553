"""Charts of several models' scores. Each takes ``summarize``'s tables, by model."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from . import style
from .dots import DotPlot, Dots

# A body keeps one colour and symbol; a zero_intrinsic or labels-only model is dashed and hollow.
_LOOKS = {
    "movies": ("#56b4e9", "circle"),
    "cnn": ("#b8a000", "square"),
    "lstm": ("#9467bd", "diamond"),
    "transformer": ("#a0522d", "triangle-up"),
}


def _look(model: str) -> tuple[str, str, str]:
    colour, symbol = _LOOKS.get(model.partition("-")[0], (style.NEUTRAL, "circle"))
    if model.endswith(("zero_intrinsic", "labels-only")):
        return colour, f"{symbol}-open", "dash"
    return colour, symbol, "solid"


def intervals(summaries: Mapping[str, pd.DataFrame], metric: str, title: str) -> DotPlot:
    """Each model's mean with its 95% interval, and the baselines."""
    rows = pd.DataFrame({name: table.loc[metric] for name, table in summaries.items()}).T
    series = []
    for row, (name, mean, low, high) in enumerate(rows[["mean", "low", "high"]].itertuples()):
        colour, _, dash = _look(str(name))
        series.append(
            Dots(
                "mean", [row], [mean], ([low], [high]), colour, "ring" if dash == "dash" else "dot"
            )
        )
    baselines = {"chance": rows["chance"].mean()}
    word_metric = metric.removeprefix("sentence_")  # position has no sentences to add up
    position = pd.Series([table.loc[word_metric, "position"] for table in summaries.values()])
    if position.notna().any():
        baselines["position"] = position.mean()
    if metric.endswith("token_f1"):
        everything = [table.loc["select_everything_f1", "mean"] for table in summaries.values()]
        baselines["all words"] = sum(everything) / len(everything)
    return DotPlot(list(rows.index), {title: series}, lines=baselines)


def curves(
    summaries: Mapping[str, pd.DataFrame],
    ticks: Mapping[str, str],
    titles: tuple[str, str],
    everything: float,
) -> go.Figure:
    """One line per model over the metrics in ``ticks``, with random and all words as baselines."""
    metrics, x = list(ticks), list(range(len(ticks)))
    figure = go.Figure(layout=style.layout(270, subtitle=f"<b>{titles[0]}</b>", margin={"b": 150}))
    for name, table in summaries.items():
        colour, symbol, dash = _look(name)
        y = table.loc[metrics, "mean"].tolist()
        line = {"color": colour, "dash": dash}
        figure.add_scatter(x=x, y=y, name=style.literal(name), line=line, marker_symbol=symbol)
    chance = pd.concat([table.loc[metrics, "chance"] for table in summaries.values()], axis=1)
    position = pd.concat([table.loc[metrics, "position"] for table in summaries.values()], axis=1)
    baselines = [
        ("random words, as many", chance.mean(axis=1).tolist(), "dot"),
        ("select everything", [everything] * len(x), "longdash"),
    ]
    if position.notna().any(axis=None):
        baselines.append(("later words first", position.mean(axis=1).tolist(), "dashdot"))
    for name, y, dash in baselines:
        figure.add_scatter(
            x=x, y=y, name=name, mode="lines", line={"color": style.NEUTRAL, "dash": dash}
        )
    return figure.update_layout(
        showlegend=True,
        legend={"orientation": "h", "y": -0.2, "yanchor": "top", "font": {"size": 11}},
        hovermode="x unified",
        xaxis={
            "tickvals": x,
            "ticktext": list(ticks.values()),
            "title": titles[1],
            "showgrid": False,
        },
        yaxis={"rangemode": "tozero", "hoverformat": ".3f"},
    )
