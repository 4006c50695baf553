"""Dot plots, read back from their HTML and SVG."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from wordshap.charts.dots import DotPlot, Dots
from wordshap.charts.html_dots import dot_plot
from wordshap.exports.images import dot_plot_image

AWKWARD = '<b>$x$ & "y"</b>'


def percent(element, name):
    return float(re.search(rf"{name}:(-?[\d.]+)%", element["style"])[1])


@given(
    st.lists(st.integers(-1000, 1000), min_size=1, max_size=6),
    st.sampled_from([1e-6, 0.01, 1, 500]),
)
def test_the_written_axis_gives_back_every_mean_and_interval(counts, unit):
    means = np.array(counts) * unit
    dots = Dots("mean", range(len(means)), means, (means - unit, means + 2 * unit))
    page = BeautifulSoup(dot_plot(DotPlot(list(map(str, counts)), {"": [dots]})), "html.parser")
    ticks = [
        (percent(tick, "left"), float(tick.text.replace("−", "-").replace(",", "")))
        for tick in page.select(".ws-grid")
    ]
    assert 2 <= len(ticks) <= 6
    read = np.poly1d(np.polyfit(*zip(*ticks, strict=True), deg=1))
    rounding = (np.ptp(means) + 3 * unit) / 1000
    lefts = [percent(dot, "left") for dot in page.select(".ws-dot-area i")]
    ends = [percent(line, "left") + percent(line, "width") for line in page.select("u")]
    assert read(lefts) == pytest.approx(means, abs=rounding)
    assert read(ends) == pytest.approx(means + 2 * unit, abs=rounding)
    assert min(lefts) > 0 and max(ends) < 100


def test_names_stay_text_and_what_is_not_known_is_not_drawn():
    ours = Dots(AWKWARD, [0, 1], [0.5, np.nan], ([np.nan, 0], [np.nan, 1]), keys=[AWKWARD, "b"])
    series = [ours, Dots("theirs", [1], [0.2]), Dots("nobody's", [0], [None])]
    plot = DotPlot([AWKWARD, "second"], {AWKWARD: series}, AWKWARD, {AWKWARD: 0})
    page = BeautifulSoup(dot_plot(plot), "html.parser")
    assert [dot["data-value"] for dot in page.select(".ws-dot-area i")] == ["0.5", "0.2"]
    assert not page.select("u") and page.select_one("[data-pick]")["data-pick"] == AWKWARD
    assert list(page.figcaption.stripped_strings) == [AWKWARD, "theirs"]
    assert list(page.stripped_strings).count(AWKWARD) == 5
    written = ElementTree.fromstring(dot_plot_image(plot, "svg")).itertext()
    assert [text.strip() for text in written].count(AWKWARD) == 5
