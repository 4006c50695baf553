"""Figures, reports, tables and code, with texts that try to be something else."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.image import imread

import wordshap
from wordshap import Explanation, FunctionClassifier, WordshapError
from wordshap.charts import views
from wordshap.exports.code import explanation_code, loading_code, survey_code

AWKWARD = "=SUM(A1) <script>alert(1)</script> $x^2$ & @you good 好"
LABELS = ["<img src=x>", "=1+1"]


@pytest.fixture
def model():
    model = FunctionClassifier(lambda texts: [0.2 + 0.7 * ("good" in t) for t in texts], LABELS)
    model.name = "+<b>mine</b>"
    return model


@pytest.fixture(params=["explanation", "survey"])
def result(request, model, tmp_path):
    if request.param == "explanation":
        return wordshap.explain(AWKWARD, model)
    rows = [{"id": "-<i>1", "text": AWKWARD, "label": LABELS[1], "rationale": "you"}]
    rows += [{"id": "2", "text": "dull", "label": LABELS[0]}]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return wordshap.survey(wordshap.load_dataset(tmp_path / "t.jsonl"), model)


def svg_texts(path):
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_a_report_is_whole_and_holds_users_text_as_text(result, tmp_path):
    wordshap.save(result, tmp_path / "r.HTML")
    page = BeautifulSoup((tmp_path / "r.HTML").read_text(), "html.parser")
    assert page.select_one(".wordshap-text").text == AWKWARD and "+<b>mine</b>" in page.text
    assert not page.select("script, link, i, b b, td b")
    assert {image["src"][:11] for image in page.select("img")} == {"data:image/"}


def test_a_spreadsheet_finds_no_formula_and_the_settings(result, tmp_path):
    wordshap.save(result, tmp_path / "r.csv")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    np.testing.assert_allclose(
        [float(row.pop("value")) for row in rows], result.to_frame()["value"]
    )
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert (rows[0]["word"], rows[0]["method"], rows[0]["tolerance"]) == ("'=", "auto", "0.07")


def test_images(result, tmp_path):
    wordshap.save(result, tmp_path / "r.svg")
    wordshap.save(result, tmp_path / "r.png")
    texts = svg_texts(tmp_path / "r.svg")
    assert any(text.startswith("good") for text in texts) and any("=1+1" in text for text in texts)
    pixels = imread(tmp_path / "r.png")
    assert pixels.shape[1] > 1500
    assert np.isclose(pixels[..., :3], np.array([0, 114, 178]) / 255, atol=0.01).all(-1).any()


@pytest.mark.parametrize("view", views.VIEWS)
@pytest.mark.parametrize("repeats", [1, 40])
def test_every_view_can_be_printed(bert, tmp_path, view, repeats):
    e = wordshap.explain("A truly wonderful film. " * repeats, bert, interactions=True)
    wordshap.save(e, tmp_path / "e.svg", e.plot(view))
    texts = " ".join(svg_texts(tmp_path / "e.svg"))
    assert "Predicted class: positive" in texts and "probability" in texts
    assert repeats > 1 or "wonderful" in texts


def test_json_and_code_give_the_explanation_again(tmp_path):
    text = 'It\'s "not" a bad film,\nbut far too long for what little it has to say'
    e = wordshap.explain(text, "tweets-bert", budget=np.int64(90), seed=3, removal="delete")
    wordshap.save(e, tmp_path / "e.json")
    stored = json.loads((tmp_path / "e.json").read_text())
    again = wordshap.explain(stored["text"], stored["model"], cache=False, **stored["settings"])
    names = {}
    exec(explanation_code(e), names)
    for other in (again, names["e"], Explanation.from_dict(stored)):
        np.testing.assert_allclose(other.values, e.values)


def test_code_for_a_review_and_a_survey(bert):
    review, names = wordshap.load_dataset("sample")[0], {}
    e = wordshap.explain(review, bert, method="occlusion", target="negative")
    exec(explanation_code(e, review, loading_code("sample")), names)
    np.testing.assert_allclose(names["e"].values, e.values)
    survey = wordshap.survey(
        wordshap.load_dataset("sample"), bert, method="occlusion", unit="sentence"
    )
    exec(survey_code(survey, loading_code("sample")), names)
    assert names["words"].equals(survey.top_words())


def test_an_explanation_stored_by_version_0_1_opens(bert):
    e = wordshap.explain("Fine.", bert, removal="delete")
    stored = {name: value for name, value in e.to_dict().items() if name != "settings"}
    assert Explanation.from_dict(stored).settings["removal"] == "delete"
    with pytest.raises(WordshapError, match="newer"):
        Explanation.from_dict(stored | {"version": 2})


def test_a_notebook_shows_it(model):
    page = BeautifulSoup(wordshap.explain(AWKWARD, model)._repr_html_(), "html.parser")
    assert page.select_one(".wordshap-text").text == AWKWARD and not page.select("script, img")
