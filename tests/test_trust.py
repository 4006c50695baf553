"""Deleting gives the shorter text's answer, a tie is no prediction, and no caveat is lost."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import truth
from hypothesis import given, settings
from hypothesis import strategies as st

import wordshap
from wordshap import explain, what_if
from wordshap.cli import main
from wordshap.data import as_document
from wordshap.evaluation.surveys import NO_PREDICTION
from wordshap.exports import render

WORDS = [
    "It",
    "is",
    "long",
    ",",
    "the",
    "seats",
    "were",
    "soft",
    ".",
    "I",
    "thought",
    "it",
    "was",
    "okay",
    "!",
    "Not",
    "bad",
]


def test_deleting_the_start_of_a_sentence(bert):
    text = "The film is long, the seats were soft, and I thought it was okay."
    left = bert.predict("it was okay.")[0]
    assert 0.6 < left.max() < 0.95  # a saturated answer would hide a wrong length
    np.testing.assert_allclose(what_if(text, remove=range(13), removal="delete"), left, atol=1e-6)


def test_keeping_one_line_of_a_review(bert, test_reviews):
    review = next(each for each in test_reviews if each.id == "negR_900.txt")
    remove = [place for place in range(len(review.words)) if not 547 <= place <= 558]
    left = bert.predict(" ".join(review.words[547:559]))[0]
    np.testing.assert_allclose(what_if(review, remove=remove, removal="delete"), left, atol=1e-6)


@pytest.mark.parametrize("name", ["movies-bert", "tweets-bert", "cnn-intrinsic"])
@settings(max_examples=15)
@given(kept=st.sets(st.integers(0, len(WORDS) - 1), min_size=1))
def test_any_deletion_equals_predict_on_what_is_left(name, kept):
    remove = set(range(len(WORDS))) - kept
    left = wordshap.load_model(name).predict(" ".join(WORDS[place] for place in sorted(kept)))
    answer = what_if(" ".join(WORDS), name, remove=remove, removal="delete")
    np.testing.assert_allclose(answer, left[0], atol=1e-5)


def test_the_delete_game_of_two_sentences_is_the_game_of_shorter_texts(bert):
    words = ["long", ".", "not", "bad", "!"]
    e = explain(" ".join(words), bert, removal="delete", target="positive")

    def worth(present):
        text = " ".join(words[place] for place in sorted(present))
        return bert.predict(text)[0, 1] if text else 0.5

    np.testing.assert_allclose(e.values, truth.shapley(5, worth), atol=1e-5)
    assert e.kind == "shapley"


def test_what_if_takes_the_unit_and_the_background(bert):
    text = "It is long. I loved it. The end drags."
    answer = what_if(text, remove=[1], unit="sentence", removal="delete")
    np.testing.assert_allclose(answer, bert.predict("It is long. The end drags.")[0], atol=1e-6)
    answer = what_if("I loved it", remove=[1], removal="replace", background=["hated"])
    np.testing.assert_allclose(answer, bert.predict("I hated it")[0], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "remove", "left"),
    [
        ("服务很好", 1, "服很好"),
        ("good,bad", 1, "good bad"),
        ("so  good that", 1, "so  that"),
        ("one two\n\nthree", 1, "one\n\nthree"),
    ],
)
def test_the_text_that_is_left(text, remove, left):
    document = as_document(text)
    assert document.keeping(np.arange(len(document.words)) != remove).text == left


def undecided(texts):
    return [0.5 + 0.4 * ("good" in text) - 0.3 * ("bad" in text) for text in texts]


def test_a_tie_is_no_prediction_anywhere():
    model = wordshap.FunctionClassifier(undecided, ["negative", "positive"])
    e = explain("a film", model)
    assert e.predicted is None and e.to_dict()["predicted"] is None
    assert "Predicted" not in e.plot().layout.title.text
    rows = pd.DataFrame({"text": ["a film", "bad plot", "so so"], "label": "negative"})
    assert wordshap.evaluate(model, rows)["correct"].tolist() == [False, True, False]
    with pytest.warns(UserWarning, match="no class for 2 of 3"):
        survey = wordshap.survey(rows, model)
    assert survey.confusion().loc["negative"].to_dict() == {
        "negative": 1,
        "positive": 0,
        NO_PREDICTION: 2,
    }
    assert survey.top_words()[["word", "reliance"]].values.tolist() == [["bad", pytest.approx(0.3)]]
    assert len(survey.texts_in("negative", NO_PREDICTION)) == 2


def test_caveats_reach_a_survey_and_its_files():
    texts = ["Dull stuff. " * 1_001, "อาหารอร่อยแต่แพง", "บริการช้ามาก"]
    with pytest.warns(UserWarning):
        survey = wordshap.survey(texts, "cnn-intrinsic", method="occlusion", unit="sentence")
    notes = " ".join(survey.notes)
    assert "For 1 of 3 texts" in notes and "3 were not read" in notes
    assert "For 2 of 3 texts" in notes and "knows none" in notes
    stored = json.loads(render(survey, "json"))
    assert stored["notes"] == survey.notes and stored["texts"][0]["unread_words"] == 3
    table = pd.read_csv(io.BytesIO(render(survey, "csv")))
    assert table["unread"].sum() == 3 and table["notes"].notna().all()


def test_a_large_error_reaches_an_explanations_files():
    def rough(texts):
        return [np.random.default_rng(list(text.encode())).random() for text in texts]

    e = explain(" ".join(WORDS), rough, budget=40)
    assert e.relative_error > 0.3
    for format in ("json", "csv", "html"):
        assert f"{e.relative_error:.0%} off" in render(e, format).decode()
    assert e.to_dict()["relative_error"] == e.relative_error


def test_escape_codes_in_data_do_not_reach_the_terminal(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("id,text,label\n\x1b[2Ja,good \x1b]0;x\x07,\x1b[31mred\n")
    assert main(["survey", "--data", str(tmp_path / "t.csv")]) == 0
    assert main(["explain", "Fine", "--target", "\x1b[31m", "--model", "\x1b[31m"]) == 1
    printed = capsys.readouterr()
    assert "red" in printed.err and "\x1b" not in printed.out + printed.err


def test_a_closed_pipe_gives_no_traceback():
    command = [sys.executable, "-m", "wordshap.cli", "study", "report", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
