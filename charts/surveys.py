"""A survey's charts: the words that a model relies on, and its confusion matrix."""

import math

import pandas as pd
import plotly.graph_objects as go

from ..evaluation import Survey
from . import style

RANKINGS = {
    "reliance": "mean value over the class's texts",
    "when_present": "mean value where present",
}
MOST_CLASSES, MOST_CELLS = 6, 144


def reliance(survey: Survey, by: str = "reliance", count: int = 10) -> go.Figure:
    """A panel for each of the most predicted classes. A click gives a row of ``Survey.words``."""
    top, sizes = survey.top_words(count, by), survey.class_sizes()
    classes = [label for label in survey.classes if label in sizes.index[:MOST_CLASSES]]
    columns = min(len(classes), 3) or 1
    rows, pixels = max(math.ceil(len(classes) / columns), 1), 24 * count + 84
    layout = style.layout(rows * pixels, margin={"l": 4, "t": 4, "b": 0})
    opening = "For" if survey.model.head.classes else "Raising and lowering"
    traces, headings = [], []
    for index, label in enumerate(classes):
        words, (row, column) = top[top["class"] == label], divmod(index, columns)
        x, y = (f"{axis}{index + 1}" if index else axis for axis in "xy")
        above = 1 - row / rows
        layout[x.replace("x", "xaxis")] = {
            "domain": [(column + 0.42) / columns, (column + 0.98) / columns],
            "title": {"text": RANKINGS[by], "font": {"size": 11}, "standoff": 6},
            "anchor": y,
            "nticks": 4,
            "fixedrange": True,
        }
        layout[y.replace("y", "yaxis")] = {
            "domain": [above - (pixels - 52) / (rows * pixels), above - 32 / (rows * pixels)],
            "range": [count - 0.5, -0.5],
            "tickvals": list(range(len(words))),
            "ticktext": [
                f"{style.literal(word, 16)} ({texts:,}) "
                for word, texts in zip(words["word"], words["texts"], strict=True)
            ],
            "anchor": x,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        }
        traces.append(_bars(words, by) | {"name": style.literal(label), "xaxis": x, "yaxis": y})
        headings.append(
            {
                "text": f"<b>{opening} {style.literal(label, 24)}</b> (texts: {sizes[label]:,})",
                "x": (column + 0.7) / columns,
                "y": above,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "center",
                "yanchor": "top",
                "showarrow": False,
            }
        )
    return style.figure(traces, layout | {"annotations": headings})


def _bars(words: pd.DataFrame, by: str) -> dict[str, object]:
    margins = words[f"{by}_margin"].fillna(0)
    return {
        "type": "bar",
        "orientation": "h",
        "x": words[by].tolist(),
        "y": list(range(len(words))),
        "marker": {"color": [style.colour(value) for value in words[by]]},
        "error_x": {"array": margins.tolist(), "color": style.NEUTRAL, "width": 3},
        "customdata": words.index.tolist(),
        "hovertext": [
            f"<b>{style.literal(word, 90)}</b> in {texts:,} texts: {value:.3g} ± {margin:.2g}"
            for word, texts, value, margin in zip(
                words["word"], words["texts"], words[by], margins, strict=True
            )
        ],
        "hoverinfo": "text",
        **style.STEADY,
    }


def confusion(counts: pd.DataFrame) -> go.Figure:
    """Cells are bars, since a heat map takes no clicks. A click gives the cell's flat place."""
    rows, columns = counts.shape
    flat = counts.to_numpy().ravel()
    cells = {
        "type": "bar",
        "name": "texts",
        "x": list(range(columns)) * rows,
        "y": [0.94] * len(flat),
        "base": [row - 0.47 for row in range(rows) for _ in range(columns)],
        "width": 0.96,
        "text": [f"{count:,}" for count in flat],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "marker": {"color": [f"rgba(138,143,152,{0.08 + 0.5 * n / flat.max():.2f})" for n in flat]},
        "customdata": list(range(len(flat))),
        "hoverinfo": "none",
        **style.STEADY,
    }
    axes = {
        f"{axis}axis": {
            "title": {"text": title, "standoff": 8},
            "tickvals": list(range(len(names))),
            "ticktext": [style.literal(name, 20) + " " for name in names],
            "range": [-0.5, len(names) - 0.5][:: 1 if axis == "x" else -1],
            **dict.fromkeys(("showgrid", "zeroline"), False),
            **dict.fromkeys(("automargin", "fixedrange"), True),
        }
        for axis, title, names in (("x", "Predicted", counts.columns), ("y", "Label", counts.index))
    }
    return style.figure([cells], style.layout(max(180, 40 * rows), margin={"b": 52}) | axes)
