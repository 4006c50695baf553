"""Texts of the kinds that break explainers stay text, in order, in every chart."""

import html
import re

import numpy as np
import pytest

import wordshap
from wordshap.charts import text as text_charts
from wordshap.charts.views import VIEWS
from wordshap.models import SHIPPED

AWKWARD = [
    "fine , not fine , fine",
    "Great 😍😍 end 👎🏽 👨‍👩‍👧",
    "Très naïve café",
    "$5 or $6 *so* _x_ [a](b) :blue[c]",
    "<b>Bold</b><br /> & <script>x</script>",
    "[MASK] [SEP] [PAD] [ABSENT]",
    "3 of 10 , 2 , 1984",
    "  Flat.\r\n\r\n\tSo flat.\u200b ",
    "?!...",
    "a" * 3000,
    "http://a.org/" + "a/" * 900,
    "lone \ud83d half \ufffd",
]


@pytest.mark.parametrize("name", SHIPPED[:3])
@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
def test_every_word_has_its_own_value_and_shows_as_typed(name, text):
    e = wordshap.explain(text, name, budget=32)
    assert e.words == tuple(e.text[start:end] for start, end in e.spans)
    assert e.base_value + e.values.sum() == pytest.approx(e.output)
    shown = html.unescape(re.sub(r"</?(span|div)[^>]*>", "", text_charts.highlighted(e)))
    assert shown == text.replace("\ud83d", "\ufffd").strip(" \u200b")
    assert "<script" not in text_charts.highlighted(e)


@pytest.mark.parametrize("text", AWKWARD[:8], ids=range(8))
def test_bars_stand_in_text_order_with_literal_labels(bert, text):
    e = wordshap.explain(text, bert, budget=32)
    traces = e.plot().data
    bars = [trace for trace in traces if trace.name == "probability"]
    labels = [label for trace in traces if trace.name == "words" for label in trace.text]
    assert [y for trace in bars for y in trace.y] == e.values.tolist()
    assert all(np.all(np.diff(trace.x) > 0) for trace in bars)
    assert tuple(map(html.unescape, labels)) == e.words
    assert not set("<>$") & set("".join(labels))
    assert all(e.plot(view).layout.title.text.startswith("Predicted class: ") for view in VIEWS)


def test_control_tokens_are_ordinary_text(bert):
    row = bert.encode(wordshap.data.as_document("a [MASK] b [SEP] [PAD]")).segments[0].row
    assert not {0, 101, 102, 103} & set(row[1:-1].tolist())


@pytest.mark.parametrize("name", SHIPPED)
def test_apostrophes_and_unknown_scripts(name):
    model = wordshap.load_model(name)
    curly, straight = model.predict(["It doesn’t bore", "It doesn't bore"])
    np.testing.assert_allclose(curly, straight, atol=1e-6)
    for foreign in ("ᚠᛇᚻ ᛒᛦᚦ", "とても面白い映画。 فيلم ممل"):
        assert "knows none" in wordshap.explain(foreign, model, budget=8).notes[0]
    assert not any("know" in note for note in wordshap.explain("It is a fine film", model).notes)


def test_a_text_without_a_stop_is_read_to_its_end(bert):
    e = wordshap.explain("it goes on and on and " * 200, bert, budget=16)
    assert len(e.values) == 1200 and e.values.all() and not any(e.unread)
    assert sum(e.plot().data[1].y) == pytest.approx(e.values.sum())
