"""The views that TransSHAP's figures 1 and 2 show: ranked bars, and forces."""

import numpy as np
import plotly.graph_objects as go

from . import style
from .panels import Panel

_RANKED = 15


def ranked(words: tuple[str, ...], panel: Panel, title: str, subtitle: str) -> go.Figure:
    order = np.argsort(-np.abs(panel.values), kind="stable")[:_RANKED]
    values, margins = panel.values[order], panel.margins[order]
    # Rows are numbers, since Plotly merges bars that share a name.
    rows = list(range(len(order)))
    bars = go.Bar(
        x=values.tolist(),
        y=rows,
        orientation="h",
        marker={"color": panel[order].colours},
        error_x={"array": margins.tolist(), "color": style.NEUTRAL, "visible": bool(margins.any())},
        hovertext=[
            f"{style.literal(words[i], 90)}: {style.number(panel.values[i])}" for i in order
        ],
        hoverinfo="text",
    )
    labels = [style.literal(words[index], 30) + " " for index in order]
    y_axis = {"tickvals": rows, "ticktext": labels, "autorange": "reversed", "automargin": True}
    if len(words) > len(rows):
        subtitle += f"    The strongest {len(rows)} of {len(words):,} are shown."
    layout = style.layout(24 * len(rows) + 20, title, subtitle, margin={"b": 44})
    axes = {"xaxis": {"title": style.literal(panel.name)}, "yaxis": y_axis | {"showgrid": False}}
    return go.Figure(bars, layout | axes)


def force(
    words: tuple[str, ...], panel: Panel, base: float, title: str, subtitle: str
) -> go.Figure:
    """Words that raise the output push from the left, the others from the right."""
    values = panel.values
    total = base + values.sum()
    traces = []
    for sign in (1, -1):
        order = [i for i in np.argsort(-sign * values, kind="stable") if sign * values[i] > 0]
        sizes = values[order]
        arrow = "{} ›" if sign > 0 else "‹ {}"
        traces.append(
            go.Bar(
                x=sizes.tolist(),
                y=[0] * len(order),
                base=(total - sizes.cumsum()).tolist(),
                orientation="h",
                marker={"color": style.colour(sign), "line": {"color": "white", "width": 1}},
                text=[arrow.format(style.literal(words[i], 30)) for i in order],
                textposition="inside",
                insidetextanchor="middle",
                textangle=0,
                textfont={"color": "white" if sign > 0 else "black"},
                hovertext=[
                    f"{style.literal(words[i], 90)}: {style.number(values[i])}" for i in order
                ],
                hoverinfo="text",
            )
        )
    layout = style.layout(130, title, subtitle, margin={"b": 44, "l": 40, "r": 40})
    layout |= {
        "xaxis": {"title": style.literal(panel.name), "zeroline": False},
        "yaxis": {"visible": False, "range": [-0.9, 0.9]},
        "uniformtext": {"minsize": 11, "mode": "hide"},
    }
    figure = go.Figure(traces, layout)
    for x, y, name in ((base, -0.7, "base value"), (total, 0.7, "base + values")):
        figure.add_annotation(x=x, y=y, text=f"{name} {x:.3f}", showarrow=False)
        figure.add_shape(
            type="line", x0=x, x1=x, y0=0.55 * np.sign(y), y1=0, line_color=style.NEUTRAL
        )
    return figure
