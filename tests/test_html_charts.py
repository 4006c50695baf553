"""The app's HTML charts, read back with a parser."""

import numpy as np
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import wordshap
from wordshap.charts import html_bars, text
from wordshap.charts.panels import Panel, WordChart
from wordshap.data import as_document


def parsed(markup):
    return BeautifulSoup(markup, "html.parser")


@given(st.text("<>&\"'ab/ \n=", min_size=1).filter(str.strip), st.randoms())
def test_text_stays_text_and_bars_are_as_tall_as_their_values(typed, random):
    document = as_document(typed)
    count = len(document.spans)
    values = np.array([random.choice((-1, 1)) * random.uniform(0.01, 1) for _ in range(count)])
    units = [(place, place + 1) for place in range(count)]
    chart = WordChart(document, units, [(0, count)], [Panel("<p>", values)], [False] * count)

    assert parsed(html_bars.reading(chart, 0)).get_text().split() == typed.split()
    page = parsed(html_bars.word_bars(chart))
    assert [label.get_text() for label in page.select(".ws-label")] == list(document.words)
    heights = np.array([float(bar["style"].split("height:")[1][:-1]) for bar in page.select("i")])
    np.testing.assert_allclose(
        heights, np.abs(values) * heights.max() / np.abs(values).max(), atol=0.15
    )
    assert ["ws-for" in bar["class"] for bar in page.select("i")] == list(values >= 0)


def test_a_tie_is_no_prediction():
    def undecided(texts):
        return [
            [0.9, 0.1] if "dull" in each and "fine" not in each else [0.5, 0.5] for each in texts
        ]

    model = wordshap.FunctionClassifier(undecided, ["negative", "positive"])
    tie, decided = (wordshap.explain(each, model) for each in ("dull but fine", "dull"))
    assert "No prediction" in text.probabilities(tie) and "700" not in text.probabilities(tie)
    assert "now predicts no class" in text.change(decided, tie.outputs, tie.predicted)
