"""Whole datasets, and what-if."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import wordshap
from wordshap import FunctionClassifier, Survey, WordshapError
from wordshap.charts.edits import before_and_after
from wordshap.cli import main
from wordshap.evaluation.scoring import missed_evidence
from wordshap.evaluation.what_if import aligned

WEIGHTS = {"good": 2.0, "bad": -2.5, "zork": 3.0}
ROWS = [
    ("good film", "Positive", "good"),
    ("Good good cast", "positive", ""),
    ("a lovely tale zork", "positive", "lovely tale"),
    ("bad film", "negative", "bad"),
    ("not bad", "positive", "not bad"),
    ("good", "", ""),
]


def linear(texts):
    sums = np.array([sum(WEIGHTS.get(word, 0) for word in text.lower().split()) for text in texts])
    return 1 / (1 + np.exp(-sums))


def written(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label", "rationale"), *rows])
    return path


def test_a_survey_of_a_linear_model_by_hand(tmp_path):
    examples = wordshap.load_dataset(written(tmp_path / "t.csv", ROWS))
    model = FunctionClassifier(linear, ["negative", "positive"])
    survey = wordshap.survey(examples, model, scale="log-odds")
    words = survey.words().set_index(["class", "word"])
    per_text = [2, 4, 0, 2]  # of "good", in the four texts predicted positive
    low, high = stats.ttest_1samp(per_text, 0).confidence_interval()
    good = words.loc["positive", "good"]
    assert (good["texts"], good["reliance"], good["when_present"]) == pytest.approx((3, 2, 8 / 3))
    assert good["reliance_margin"] == pytest.approx((high - low) / 2)
    assert survey.top_words(1)["word"].tolist() == ["bad", "good"]
    assert survey.texts_with("GOOD", "positive")["text"].iloc[0] == "Good good cast"
    assert survey.confusion().to_dict("index") == {
        "negative": {"negative": 1, "positive": 0},
        "positive": {"negative": 1, "positive": 3},
    }
    assert survey.texts_in("positive", "negative")["text"].tolist() == ["not bad"]
    assert survey.wrong_reasons()["text"].tolist() == ["a lovely tale zork"]
    assert len(survey.to_frame()) == sum(len(example.words) for example in examples)

    unlabelled = wordshap.survey([replace(each, label=None) for each in examples], model)
    assert unlabelled.confusion().empty and unlabelled.wrong_reasons().empty


def test_a_text_that_cannot_be_explained_or_ranked_is_left_out(tmp_path):
    rows = [("good film", "positive", "good"), ("so so. " * 3001, "negative", "")]
    examples = wordshap.load_dataset(written(tmp_path / "t.csv", rows))
    model = FunctionClassifier(linear, ["negative", "positive"])
    with pytest.warns(UserWarning, match="Left out 1 of the texts. text-2"):
        survey = wordshap.survey(examples, model, method="lime", unit="sentence", budget=20)
    assert (survey.done, survey.left) == (1, 0) and survey.wrong_reasons().empty
    with pytest.raises(WordshapError, match="no gradients"):
        wordshap.survey(examples, model, method="integrated-gradients")


def test_missed_evidence_is_what_does_not_speak_for_the_class(tmp_path):
    rows = [("good cast , bad plot , fine end", "positive", '["good cast", "bad", "fine end"]')]
    (example,) = wordshap.load_dataset(written(tmp_path / "t.csv", rows))
    model = FunctionClassifier(linear, ["negative", "positive"])
    e = wordshap.explain(example, model, target="positive", method="occlusion")
    assert missed_evidence(e, example) == (["bad", "fine end"], 3)


def test_a_stopped_survey_goes_on_in_a_new_process_without_asking_again(
    tmp_path, bert, model_inputs
):
    examples = wordshap.load_dataset(written(tmp_path / "t.csv", ROWS))
    stopped = Survey(examples, bert)

    def stop(share, doing):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stopped.run(stop)
    assert stopped.done == len(stopped.texts()) == 3
    resumed, asked = wordshap.survey(examples, bert), len(model_inputs)
    model_inputs.clear()
    for example, finding in zip(examples, resumed.findings, strict=True):
        np.testing.assert_array_equal(
            finding.values, wordshap.explain(example, bert, cache=False).values
        )
    assert asked == len(model_inputs)


@pytest.mark.hub
def test_a_planted_word_comes_first(tmp_path, capsys):
    """The classes differ in their topics most of the time, and in the planted word always."""
    rng = np.random.default_rng(0)
    topics = {"billing": ["invoice", "refund", "charge"], "fault": ["crash", "error", "freeze"]}
    filler = ["my", "the", "app", "today", "please", "help", "again", "account", "since", "we"]
    rows = []
    for label in list(topics) * 150:
        topic = label if rng.random() < 0.8 else rng.choice(list(topics))
        words = [*rng.choice(filler, 5), rng.choice(topics[topic]), *["blorp"] * (label == "fault")]
        rows.append((" ".join(rng.permutation(words)), label, ""))
    data = str(written(tmp_path / "tickets.csv", rows))
    assert main(["train", "bert", "--data", data, "--name", "planted", "--epochs", "4"]) == 0
    survey = wordshap.survey(wordshap.load_dataset(data)[:60], "planted")
    for by in ("reliance", "when_present"):
        assert survey.top_words(1, by).set_index("class").loc["fault", "word"] == "blorp"


def test_the_survey_command(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("Ticket;Mood\nA wonderful film;1\nDull and awful;0\n")
    command = [
        "survey",
        "--data",
        str(tmp_path / "t.csv"),
        "--text-column",
        "ticket",
        "--label-column",
        "mood",
    ]
    assert main(command) == 0
    assert "has no class 0, 1" in capsys.readouterr().err
    renamed = [
        "--rename",
        "1=positive",
        "--rename",
        "0=Negative",
        "--out",
        str(tmp_path / "r.html"),
    ]
    assert main([*command, *renamed]) == 0
    assert "right on 2 of 2" in capsys.readouterr().out
    assert "right on 2 of the 2" in (tmp_path / "r.html").read_text()
    assert main([*command, "--out", "r.docx"]) == 1 and "must end in" in capsys.readouterr().err


def test_what_if_is_the_game_that_was_explained(bert):
    text = "not a bad film"
    np.testing.assert_allclose(
        wordshap.what_if(text, bert, remove=[0], removal="delete"),
        bert.predict("a bad film")[0],
        atol=1e-6,
    )
    nothing = wordshap.what_if(text, bert, remove=range(4))[1]
    assert nothing == pytest.approx(
        wordshap.explain(text, bert, target="positive").base_value, abs=1e-6
    )
    with pytest.raises(WordshapError, match="0 to 3"):
        wordshap.what_if(text, bert, remove=[4])


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")))
def test_an_alignment_holds_both_versions_in_order(before, after):
    places = aligned(before, after)
    assert [i for i, _ in places if i >= 0] == list(range(len(before)))
    assert [j for _, j in places if j >= 0] == list(range(len(after)))
    assert all(before[i] == after[j] for i, j in places if min(i, j) >= 0)


def test_every_edit_of_a_long_text_is_shown():
    words = [f"w{place}" for place in range(400)]
    before, after = (
        wordshap.explain(" ".join(version), "cnn-zero_intrinsic", method="occlusion")
        for version in (words, [*words[:20], *words[21:300], "new", *words[301:]])
    )
    chart = before_and_after(before, after)
    shown = [list(chart.document.words[slice(*passage)]) for passage in chart.passages]
    assert shown == [words[12:29], [*words[292:301], "new", *words[301:309]]]
    assert chart.struck == {20, 300}
