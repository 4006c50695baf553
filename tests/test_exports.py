"""Tables, JSON, reports and code: they hold the whole result, and users' text stays text."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shap
from bs4 import BeautifulSoup
from matplotlib import pyplot
from scipy.stats import kendalltau
from sklearn.metrics import average_precision_score, f1_score
from tiny_models import NLI, build
from transformers import AutoModelForCausalLM

import wordshap
from wordshap import Example, Explanation, FunctionClassifier, WordshapError
from wordshap.cli import main
from wordshap.data.example import AnnotatedPart
from wordshap.evaluation import KEPT_SHARE, rationale_scores
from wordshap.exports import file_name
from wordshap.exports.code import explanation_code, loading_code, saving_code, survey_code
from wordshap.exports.design import Design
from wordshap.models import link_model, unlink_model
from wordshap.models.registry import Link, add_link
from wordshap.models.task import Task

AWKWARD = "=SUM(A1) <script>alert(1)</script> $x^2$ & @you good 好"
LABELS = ["<img src=x>", "=1+1"]


def likes_good(texts):
    return [0.2 + 0.7 * ("good" in text) for text in texts]


@pytest.fixture
def model():
    return FunctionClassifier(likes_good, LABELS, name="+<b>mine</b>")


@pytest.fixture(params=["explanation", "survey"])
def result(request, model, tmp_path):
    if request.param == "explanation":
        return wordshap.explain(AWKWARD, model)
    rows = [{"id": "-<i>1", "text": AWKWARD, "label": LABELS[1], "rationale": "you"}]
    rows += [{"id": "2", "text": "dull", "label": LABELS[0]}]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return wordshap.survey(wordshap.load_dataset(tmp_path / "t.jsonl"), model)


@pytest.fixture(scope="module")
def review():
    return wordshap.load_dataset("sample")[0]


def exported(result, folder):
    wordshap.save(result, folder / "r.csv")
    wordshap.save(result, folder / "r.json")
    return read_table(folder / "r.csv"), json.loads((folder / "r.json").read_bytes())


def read_table(path):
    flags = {f"{name}_words": str for name in ("kept", "rationale", "scored")}
    return pd.read_csv(path, dtype=flags)


def recomputed(values, rationale, kept):
    """The scores of the Reviews page, by scikit-learn."""
    best_first = np.argsort(-np.asarray(values))
    chosen = np.isin(np.arange(len(values)), best_first[: round(KEPT_SHARE * len(values))])
    return {
        "average_precision": average_precision_score(rationale, values),
        "token_f1": f1_score(rationale, chosen),
        "top_5": np.mean(np.asarray(rationale)[best_first[:5]]),
        "mask_f1": f1_score(rationale, kept),
    }


def test_the_scores_of_a_review_can_be_recomputed_from_either_file(review, tmp_path, capsys):
    files = ["--out", str(tmp_path / "r.csv"), "--out", str(tmp_path / "r.json")]
    command = ["explain", "--review", review.id, "--model", "cnn-intrinsic", "--json"]
    assert main([*command, *files]) == 0
    table, stored = read_table(tmp_path / "r.csv"), json.loads((tmp_path / "r.json").read_bytes())
    assert json.loads(capsys.readouterr().out) == stored
    network = wordshap.load_model("cnn-intrinsic")
    on_screen = rationale_scores(
        wordshap.explain(review, network), review, network.rationale(review)
    )
    example = stored["example"]
    assert "model-labelled" in table["agreement_notes"][0] in stored["agreement"]["notes"]
    assert (example["id"], example["label"]) == (review.id, review.label)
    assert table[["id", "label"]].drop_duplicates().values.tolist() == [[review.id, review.label]]
    for scores, written in (
        (recomputed(table["value"], table["rationale"], table["kept"]), table.iloc[0]),
        (
            recomputed(stored["values"], example["rationale"], stored["kept"]),
            stored["agreement"]["scores"],
        ),
    ):
        for name, score in scores.items():
            assert score == pytest.approx(on_screen[name]) == written[name]


def test_sentences_keep_the_marks_of_their_words(review, tmp_path):
    e = wordshap.explain(review, "cnn-intrinsic", unit="sentence")
    table, stored = exported(e, tmp_path)
    rationale, kept = (
        np.array(" ".join(table[f"{name}_words"]).split(), int) for name in ("rationale", "kept")
    )
    sizes = table["rationale_words"].str.split().str.len()
    values = np.repeat(table["value"] / sizes, sizes)
    assert tuple(kept) == wordshap.load_model("cnn-intrinsic").rationale(review)
    np.testing.assert_allclose(stored["agreement"]["word_values"], values)
    scores = recomputed(values, rationale, kept)
    for name in ("average_precision", "mask_f1"):
        assert scores[name] == pytest.approx(table[name][0])
    assert exported(Explanation.from_dict(stored), tmp_path)[1] == stored


def test_a_query_is_not_scored_and_the_scores_are_for_the_exported_values(tmp_path):
    def toxic(pairs):
        return [[0.4 - 0.3 * ("kind" in second) + 0.05 * ("so" in second)] for _, second in pairs]

    example = Example(
        "who is\n\nso very kind",
        pair_start=8,
        id="q",
        rationale=(False, False, False, False, True),
        eraser_parts=(AnnotatedPart("d", slice(2, 5)),),
    )
    e = wordshap.explain(example, FunctionClassifier(toxic, ["toxic"]), fixed=0)
    table, stored = exported(e, tmp_path)
    scored = table[table["scored"]]
    assert scored["word"].tolist() == ["so", "very", "kind"]
    assert (table["predicted"][0], table["target"][0]) == ("not toxic", "toxic")
    precision = average_precision_score(scored["rationale"], scored["value"])
    assert precision == pytest.approx(1 / 3) == table["average_precision"][0]
    assert Explanation.from_dict(stored).example.annotated_words == slice(2, 5)


def test_a_cached_text_gets_the_example_that_was_given(review):
    options = {"model": "cnn-intrinsic", "method": "occlusion"}
    wordshap.explain(review, **options)
    assert wordshap.explain(review.changed(id="other"), **options).example.id == "other"
    assert wordshap.explain(review.text, **options).example is None


def test_a_survey_holds_what_its_scores_need(tmp_path):
    survey = wordshap.survey(
        wordshap.load_dataset("sample")[:3], "cnn-intrinsic", method="occlusion"
    )
    table, stored = exported(survey, tmp_path)
    rows = zip(survey.texts().itertuples(), stored["texts"], strict=True)
    for row, text in rows:
        words = table[(table["id"] == row.id) & table["scored"]]
        assert words["kept"].tolist() == text["kept"]
        for rationale, values in (
            (words["rationale"], words["value"]),
            (text["rationale"], text["values"]),
        ):
            assert average_precision_score(rationale, values) == pytest.approx(
                row.average_precision
            )


def test_a_comparison_is_a_table_too(review, tmp_path):
    names = ["cnn-intrinsic", "cnn-zero_intrinsic"]
    command = ["explain", "--review", review.id, "--model", names[0], "--compare", names[1]]
    files = ["--out", str(tmp_path / "r.csv"), "--out", str(tmp_path / "r.json")]
    assert main([*command, "--method", "occlusion", *files]) == 0
    table, stored = read_table(tmp_path / "r.csv"), json.loads((tmp_path / "r.json").read_bytes())
    first, second = (table[table["explanation"] == name]["value"] for name in names)
    assert stored["names"] == names and table["target"].nunique() == 1
    assert stored["explanations"][1]["values"] == second.tolist()
    tau = pytest.approx(kendalltau(first, second).statistic)
    assert table["kendall_tau"][0] == tau and stored["kendall_tau"] == tau


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("another good text", {}, "same text"),
        ("a good text", {"target": LABELS[0]}, "same target"),
        ("a good text", {"scale": "log-odds"}, "same scale"),
        ("a good text", {"unit": "sentence"}, "same unit"),
    ],
)
def test_only_like_is_compared_with_like(model, tmp_path, text, options, message):
    both = [wordshap.explain("a good text", model), wordshap.explain(text, model, **options)]
    with pytest.raises(WordshapError, match=message):
        wordshap.save(both, tmp_path / "r.csv")


@pytest.mark.parametrize("thing", [[], "text", [1], None])
def test_other_things_are_refused(tmp_path, thing):
    with pytest.raises(WordshapError, match="Expected an Explanation"):
        wordshap.save(thing, tmp_path / "r.pdf")


def test_a_report_is_whole_and_holds_users_text_as_text(result, tmp_path):
    wordshap.save(result, tmp_path / "r.HTML")
    page = BeautifulSoup((tmp_path / "r.HTML").read_text(), "html.parser")
    assert page.select_one(".wordshap-text").text == AWKWARD and "+<b>mine</b>" in page.text
    assert not page.select("script, link, i, b b, td b")
    assert {image["src"][:11] for image in page.select("img")} == {"data:image/"}
    assert page.find("th", string="removal").find_next("td").text == "delete"


def test_a_spreadsheet_finds_no_formula_and_the_settings_that_were_used(result, tmp_path):
    wordshap.save(result, tmp_path / "r.csv")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    np.testing.assert_allclose(
        [float(row.pop("value")) for row in rows], result.to_frame()["value"]
    )
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert (rows[0]["word"], rows[0]["method"]) == ("'=", "auto")
    assert result.settings["removal"] == "mask" and rows[0]["removal"] == "delete"
    assert "no mask token" in rows[0]["notes"] and rows[0]["relative_error"]


def test_files_are_named_for_what_they_hold(model, review):
    e = wordshap.explain("../So good: truly, madly", model)
    assert file_name(e, "pdf", "ranked") == "So-good_b-mine-b_ranked.pdf"
    e = replace(e, model="org/bert", example=review.changed(id="negR_900.txt"))
    assert file_name(e, "csv", "ranked") == "negR_900_org-bert.csv"
    both = [e, replace(e, method="lime")]
    assert file_name(both, "svg") == "negR_900_org-bert_auto_lime.svg"


def test_json_and_code_give_the_explanation_again(tmp_path):
    text = 'It\'s "not" a bad film,\nbut far too long for what little it has to say'
    e = wordshap.explain(text, "tweets-bert", budget=np.int64(90), seed=3, removal="delete")
    stored = exported(e, tmp_path)[1]
    again = wordshap.explain(stored["text"], stored["model"], cache=False, **stored["settings"])
    names = {}
    exec(explanation_code([e]), names)
    for other in (again, names["result"], Explanation.from_dict(stored)):
        np.testing.assert_allclose(other.values, e.values)
    with pytest.raises(WordshapError, match="newer"):
        Explanation.from_dict(stored | {"version": 99})


def test_code_gives_the_figure_of_a_comparison_with_its_marks(review, tmp_path):
    options = {"method": "occlusion", "target": "negative"}
    both = [wordshap.explain(review, f"cnn-{arm}intrinsic", **options) for arm in ("", "zero_")]
    design = {"view": "text", "width": "column", "sentences": (2, 3)}
    saving = saving_code(str(tmp_path / "again.svg"), Design(**design))
    exec(f"{explanation_code(both, loading_code('sample'))}\n{saving}", {})
    wordshap.save(both, tmp_path / "shown.svg", **design)
    figure = (tmp_path / "again.svg").read_text()
    assert figure == (tmp_path / "shown.svg").read_text() and "labelled rationale" in figure


@pytest.mark.parametrize(
    ("family", "head", "task", "text", "options"),
    [
        ("bert", {}, {}, ("who is in it?", "The cast is."), {"fixed": 0}),
        ("bert", NLI, {"labels": ("food", "sport"), "template": "On {}."}, "Go", {}),
        (
            "gpt2",
            {"auto": AutoModelForCausalLM},
            {"labels": ("yes", "no"), "prompt": "Review: {text}\nGood?"},
            "Fine film",
            {},
        ),
    ],
)
def test_code_for_pairs_and_for_models_with_labels_or_a_prompt(
    tmp_path, monkeypatch, family, head, task, text, options
):
    build(tmp_path / "tiny", family, **head)
    name = link_model(str(tmp_path / "tiny"), **task)
    e, names = wordshap.explain(text, name, **options), {}
    code = explanation_code([e])
    exec(code, names)
    assert str(tmp_path) not in code and names["result"].to_dict() == e.to_dict()

    # A source that is no path on this computer, as a Hub id, is spelt out with its task.
    monkeypatch.chdir(tmp_path)
    listed = add_link(Link("tiny", Task(**task)))
    code = explanation_code([replace(e, model=listed)])
    for each in (name, listed):
        unlink_model(each)
    exec(code, names)
    assert names["result"].labels == e.labels
    np.testing.assert_allclose(names["result"].values, e.values)


def test_code_for_a_survey():
    examples, names = wordshap.load_dataset("sample")[:2], {}
    survey = wordshap.survey(examples, "cnn-intrinsic", method="occlusion", unit="sentence")
    exec(survey_code(survey, loading_code("sample") + "[:2]"), names)
    assert names["words"].equals(survey.top_words())


def test_shaps_plots_name_each_word_once(model):
    converted = wordshap.explain("thin but good", model).to_shap()
    axes = shap.plots.waterfall(converted, show=False)
    labels = {label.get_text() for label in axes.figure.axes[0].get_yticklabels()}
    pyplot.close("all")
    assert {"word 1 = thin", "word 3 = good"} <= labels


def test_a_notebook_shows_it(model):
    page = BeautifulSoup(wordshap.explain(AWKWARD, model)._repr_html_(), "html.parser")
    assert page.select_one(".wordshap-text").text == AWKWARD and not page.select("script, img")


def test_importing_the_exports_silences_no_warning():
    code = (
        "import warnings, matplotlib.figure, pandas, wordshap.evaluation\n"
        "before = list(warnings.filters)\n"
        "import wordshap.exports.report, wordshap.exports.latex\n"
        "assert warnings.filters == before"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
