"""A dot plot in the app, as HTML. Its panels stand side by side where they have room."""

from collections.abc import Sequence
from html import escape

from .dots import Dot, DotPlot, Dots
from .html_bars import pickable


def dot_plot(plot: DotPlot) -> str:
    """A pick is a dot's key."""
    rows = "".join(f'<span title="{escape(each)}">{escape(each)}</span>' for each in plot.labels)
    panels = "".join(
        f'<div class="ws-dot-labels">{rows}</div>{_panel(plot, title, series)}'
        for title, series in plot.panels.items()
    )
    legend = "".join(
        f'<span><i class="ws-{dots.symbol}" style="color:{dots.colour}"></i>'
        f"{escape(dots.name)}</span>"
        for dots in plot.legend
    )
    tiers = len({tier for *_, tier in plot.line_names})
    sizes = f"--panels:{len(plot.panels)};--rows:{len(plot.labels)};--tiers:{tiers}"
    return (
        f'<figure class="ws-dots" style="{sizes}"><div>{panels}</div>'
        f"<figcaption>{legend}</figcaption></figure>"
    )


def _panel(plot: DotPlot, title: str, series: Sequence[Dots]) -> str:
    def left(number: float) -> str:
        return f"left:{plot.across(number):.2%}"

    marks = [
        f'<span class="ws-grid" style="{left(number)}"><small>{written}</small></span>'
        for written, number in plot.ticks.items()
    ]
    marks += [f'<span class="ws-level" style="{left(at)}"></span>' for at in plot.lines.values()]
    marks += [
        f'<small class="ws-level-name" style="{left(level)};--tier:{tier}">{escape(name)}</small>'
        for name, level, tier in plot.line_names
    ]
    marks += [_dot(plot, dots, dot) for dots in series for dot in dots]
    return (
        f'<section><b>{escape(title)}</b><div class="ws-dot-area">{"".join(marks)}</div>'
        f"<small>{escape(plot.axis)}</small></section>"
    )


def _dot(plot: DotPlot, dots: Dots, dot: Dot) -> str:
    looks = f"color:{dots.colour};top:{plot.down(dot.row):.2%}"
    about, line = f"{plot.labels[round(dot.row)]}, {dots.name}: {dot.mean:.3g}", ""
    if dot.interval:
        about += " ({:.3g} to {:.3g})".format(*dot.interval)
        start, end = map(plot.across, dot.interval)
        line = f'<u style="{looks};left:{start:.2%};width:{end - start:.2%}"></u>'
    about = escape(f"{about}\n{dot.detail}".strip())
    role = pickable(dot.key) if dot.key else 'role="img"'
    return (
        f'{line}<i class="ws-{dots.symbol}" style="{looks};left:{plot.across(dot.mean):.2%}"'
        f' {role} title="{about}" data-value="{dot.mean:.7g}"></i>'
    )
