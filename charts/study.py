"""Charts of a study's findings. A click on a mean reports its Aggregate, joined by spaces."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..models import ARMS
from ..study.aggregates import BODY_NAMES, METRICS, VARIANTS, Aggregate
from ..study.statistics import SIGNIFICANT
from ..study.verdict import of_one
from . import style
from .dots import DotPlot, Dots, Symbol

OURS = "#7f8db0"
GAP = "intrinsic less zero_intrinsic"
_CEILING_INPUT_SIZES = (100, 300, 500)
_ARM_SYMBOLS: dict[str, Symbol] = {ARMS[0]: "dot", ARMS[1]: "ring"}


def _keys(tests: pd.DataFrame) -> list[str]:
    return [" ".join(row) for row in tests[list(Aggregate._fields)].to_numpy()]


def _gaps(tests: pd.DataFrame, rows: Sequence[int]) -> list[Dots]:
    """Filled where the difference is significant after Holm's correction."""
    sure = (tests["p_holm"] < SIGNIFICANT).to_numpy()
    return [
        Dots(
            name,
            np.array(rows)[chosen].tolist(),
            own["difference"],
            (own["low"], own["high"]),
            OURS,
            "dot" if name == "significant" else "ring",
            _keys(own),
            [
                f"p {t.p:.2g}, Holm {t.p_holm:.2g}, effect size {t.effect_size:.2f}"
                for t in own.itertuples()
            ],
        )
        for name, chosen in (("significant", sure), ("not significant", ~sure))
        for own in [tests[chosen].astype(dict.fromkeys(("p", "p_holm", "effect_size"), float))]
    ]


def _by_body(table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [(BODY_NAMES[str(body)], own) for body, own in table.groupby("body", sort=False)]


def differences(tests: pd.DataFrame) -> DotPlot:
    """Each architecture's paired differences, beside the thesis's."""
    panels, metrics = {}, list(METRICS)
    for name, own in _by_body(tests):
        rows = [metrics.index(metric) for metric in own["metric"]]
        theirs = own["thesis_intrinsic"] - own["thesis_zero_intrinsic"]
        thesis = Dots("the thesis", rows, theirs, symbol="cross", keys=_keys(own))
        panels[f"{name}, {own['n'].max()} pairs"] = [thesis, *_gaps(own, rows)]
    return DotPlot([METRICS[metric] for metric in metrics], panels, GAP, {"": 0})


def variants(tests: pd.DataFrame, body: str, metrics: Sequence[str]) -> DotPlot:
    """One architecture's differences under each way of explaining."""
    own = of_one(tests[tests["subset"] == "all"], body)
    ways = list(own["variant"].unique())
    panels = {
        METRICS[metric]: _gaps(rows, [ways.index(way) for way in rows["variant"]])
        for metric in metrics
        for rows in [own[own["metric"] == metric]]
    }
    return DotPlot([VARIANTS[way].name for way in ways], panels, GAP, {"": 0})


def levels(tests: pd.DataFrame, metrics: Sequence[str]) -> DotPlot:
    """Both arms' means, each with its chance level and the thesis's figure."""
    panels = {}
    for name, own in _by_body(tests[tests["metric"].isin(metrics)]):
        series = []
        for arm, shift in zip(ARMS, (-0.18, 0.18), strict=True):
            rows = [metrics.index(metric) + shift for metric in own["metric"]]
            symbol = _ARM_SYMBOLS[arm]
            series += [
                Dots(arm, rows, own[arm], None, OURS, symbol, _keys(own)),
                Dots(f"chance, {arm}", rows, own[f"chance_{arm}"], symbol="tick"),
                Dots(f"the thesis, {arm}", rows, own[f"thesis_{arm}"], symbol="cross"),
            ]
        panels[name] = [
            series[0],
            series[3],
            _joined("chance", series[1::3]),
            _position(own, metrics),
            _joined("the thesis", series[2::3]),
        ]
    return DotPlot([METRICS[metric] for metric in metrics], panels)


def _position(tests: pd.DataFrame, metrics: Sequence[str]) -> Dots:
    known = tests.dropna(subset="position")
    rows = [metrics.index(metric) for metric in known["metric"]]
    return Dots("position", rows, known["position"], symbol="arrow")


def ceilings(table: pd.DataFrame) -> DotPlot:
    """The thesis's F1 at each threshold, between chance and the highest that is possible."""
    panels = {}
    for input_size in _CEILING_INPUT_SIZES:
        own = table[table["input_size"] == input_size]
        rows = range(len(own))
        published = own["thesis_lowest"], own["thesis_highest"]
        panels[f"First {input_size} words"] = [
            Dots("highest possible", rows, own["ceiling"], colour=OURS),
            Dots("chance", rows, own["chance"], symbol="tick"),
            Dots("the thesis's range", rows, sum(published) / 2, published, symbol="cross"),
        ]
    return DotPlot([f"F1 at {percent}%" for percent in own["threshold"]], panels, "F1")


def _joined(name: str, series: Sequence[Dots]) -> Dots:
    rows = [row for dots in series for row in dots.rows]
    return Dots(
        name, rows, np.concatenate([dots.means for dots in series]), symbol=series[0].symbol
    )


def outcomes(searches: pd.DataFrame) -> DotPlot:
    names = ["trials", "pruned", "excluded", "eligible", "pairs"]
    panels = {
        name: [Dots("count", range(len(names)), own[names].iloc[0], colour=OURS)]
        for name, own in _by_body(searches)
    }
    return DotPlot(names, panels, lines={"": 0})


def percentiles(ranks: pd.DataFrame) -> DotPlot:
    rows = range(len(ranks))
    keys = [f"{body} tau_twin partition all" for body in ranks["body"]]
    ours = Dots("ours", rows, ranks["percentile"], (ranks["low"], ranks["high"]), OURS, keys=keys)
    series = [ours, Dots("the thesis", rows, ranks["thesis"], symbol="cross")]
    names = [BODY_NAMES[body] for body in ranks["body"]]
    return DotPlot(names, {"Counterpart percentile": series}, lines={"chance": 50})


def noise_floor(noise: pd.DataFrame) -> DotPlot:
    own = noise[noise["distance"] == noise["distance"].iloc[0]].set_index("arm")
    distances = {
        "One run of each arm": own.loc["either", "across_arms"],
        **{f"Two runs of {arm}": own.loc[arm, "within_arm"] for arm in ARMS},
    }
    keys = [f"cnn {tau} reseeded all" for tau in ("tau_other_arm", "tau_same_arm", "tau_same_arm")]
    dots = Dots("tau", range(3), [1 - d for d in distances.values()], colour=OURS, keys=keys)
    return DotPlot(list(distances), {"Across seeds": [dots]}, "Kendall's tau", {"chance": 0})


def drift(table: pd.DataFrame) -> DotPlot:
    measures = ["kept_share", "drift", "kept_lost"]
    panels = {
        name: [
            Dots(
                arm,
                [measures.index(measure) for measure in rows["measure"]],
                rows["mean"],
                (rows["low"], rows["high"]),
                style.GENERATOR,
                _ARM_SYMBOLS[arm],
                [f"{row.body} {row.measure} partition all" for row in rows.itertuples()],
            )
            for arm in ARMS
            for rows in [own[own["arm"] == arm]]
        ]
        for name, own in _by_body(table)
    }
    labels = ["Words kept", "Decisions that change", "Kept words then dropped"]
    return DotPlot(labels, panels, "share")


def hyperparameters(table: pd.DataFrame) -> DotPlot:
    names = list(table.groupby("parameter")["importance"].max().sort_values().index[::-1])
    panels = {
        name: [
            Dots("importance", rows, own["importance"], colour=OURS, symbol="square"),
            Dots("correlation", rows, own["correlation"], symbol="diamond"),
        ]
        for name, own in _by_body(table)
        for rows in [[names.index(parameter) for parameter in own["parameter"]]]
    }
    return DotPlot(names, panels, "for validation accuracy", {"": 0})


def regressions(table: pd.DataFrame) -> DotPlot:
    """t-values put all predictors on one scale."""
    table = table[table["predictor"] != "intercept"]
    names = list(table["predictor"].unique())
    panels = {}
    for name, own in _by_body(table):
        rows = range(len(own))
        panels[f"{name}, n = {own['n'].max()}"] = [
            Dots("ours", rows, own["t"], colour=OURS),
            Dots("the thesis", rows, own["thesis_t"], symbol="cross"),
        ]
    return DotPlot(names, panels, "t-value", {"−2": -2, "2": 2})


def pair_scatter(pairs: pd.DataFrame, metric: str, chosen: int) -> go.Figure:
    """One dot per pair, which a click reports. Above the diagonal, intrinsic has more."""
    both = pairs[list(ARMS)].to_numpy(dtype=float)
    ends = [float(np.nanmin(both, initial=1)), float(np.nanmax(both, initial=0))]
    line = {"color": style.NEUTRAL, "dash": "dot"}
    diagonal = {"x": ends, "y": ends, "mode": "lines", "line": line, "hoverinfo": "skip"}
    dots = {
        "name": "pairs",
        "x": both[:, 1].tolist(),
        "y": both[:, 0].tolist(),
        "mode": "markers",
        "marker": {"color": OURS, "size": [18 if pair == chosen else 9 for pair in pairs["pair"]]},
        "customdata": pairs["pair"].tolist(),
        "hovertemplate": "pair %{customdata}: %{y:.3f} and %{x:.3f}<extra></extra>",
        **style.STEADY,
    }
    axes = {"xaxis": {"title": {"text": ARMS[1]}}, "yaxis": {"title": {"text": ARMS[0]}}}
    layout = style.layout(240, subtitle=style.literal(metric), margin={"b": 48}) | axes
    return style.figure([{"type": "scatter", **trace} for trace in (diagonal, dots)], layout)
