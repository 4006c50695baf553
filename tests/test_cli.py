import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

import wordshap
from wordshap.cli import main
from wordshap.models import SHIPPED


@pytest.fixture
def run(capsys):
    def call(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return call


def test_json_equals_the_api(run, tmp_path):
    (tmp_path / "t.txt").write_text("Not bad, café.", encoding="utf-8-sig")
    printed = run(
        "explain",
        "--file",
        tmp_path / "t.txt",
        "--model",
        "tweets-bert",
        "--target",
        "Neutral",
        "--scale",
        "log-odds",
        "--no-cache",
        "--json",
    )
    e = wordshap.explain("Not bad, café.", "tweets-bert", target="neutral", scale="log-odds")
    assert json.loads(printed) == e.to_dict()


def test_the_terminal_gets_coloured_literal_text(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    printed = run("explain", "[bold]awful \x1b[2J")
    assert "48;" in printed and "bold" in printed and "\x1b[2J" not in printed
    assert "predicts negative" in printed and "base value" in printed


def test_data_commands_then_a_review(run, eraser_folder):
    assert "2 texts are stored as: tiny" in run("data", "add", eraser_folder)
    assert "1 train, 1 test" in run("data", "list")
    assert json.loads(run("explain", "--review", "a.txt", "--json"))["words"][2] == "n't"
    summary = json.loads(run("evaluate", "--data", "tiny", "--json"))
    assert (summary["accuracy"]["mean"], summary["top_1"]["chance"]) == (1, 0.2)


def test_models(run):
    assert [line.split()[0] for line in run("models").splitlines()[1:9]] == list(SHIPPED)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", " "], "some text"),
        (["explain", "--file", "absent.txt"], "Could not read absent.txt"),
        (["explain", "--review", "negR_900"], "wordshap data download"),
        (["train", "bert"], "--data"),
        (["train", "gpt"], "movies-bert"),
    ],
)
def test_mistakes_get_one_plain_line(run, arguments, message):
    printed = run(*arguments, status=1)
    assert message in printed and printed.count("\n") == 1


def test_an_unreachable_hub_gets_a_plain_message(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        command = [sys.executable, "-m", "wordshap.cli", "explain", "hi", "--model", "some/model"]
        done = subprocess.run(
            command, env=os.environ | hub, capture_output=True, text=True, cwd=tmp_path
        )
    assert done.returncode == 1 and "Check the connection" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("import wordshap.cli", ["numpy", "pandas", "streamlit"]),
        ("from wordshap import explain, load_dataset, load_model", ["torch", "shap", "streamlit"]),
    ],
)
def test_imports_stay_light(tmp_path, code, heavy):
    check = f"{code}; import sys; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True, cwd=tmp_path) == "[]\n"


def test_evaluate_writes_erasers_format(run, eraser_folder, tmp_path, bert):
    out = tmp_path / "results.jsonl"
    arguments = ["--data", eraser_folder, "--split", "test", "--out", out, "--json"]
    summary, line = json.loads(run("evaluate", *arguments)), json.loads(out.read_text())
    (review,), (rationale,) = wordshap.load_dataset(eraser_folder, "test"), line["rationales"]
    assert (line["annotation_id"], rationale["docid"], line["classification"]) == (
        "a.txt",
        "a.txt",
        "NEG",
    )
    spans = [
        range(s["start_token"], s["end_token"]) for s in rationale["hard_rationale_predictions"]
    ]
    chosen = {word for span in spans for word in span}
    assert chosen == set(wordshap.explain(review, bert).values.argsort()[-3:])
    assert summary["eraser_token_f1"]["mean"] == pytest.approx(2 * len(chosen & {7, 8}) / 5)
    without = review.keeping(np.array([word not in chosen for word in range(10)]))
    drop = bert.predict([review])[0, 0] - bert.predict([without])[0, 0]
    assert drop > 0 and summary["eraser_comprehensiveness"]["mean"] == pytest.approx(drop, abs=1e-5)


@pytest.mark.parametrize("command", ["survey", "evaluate"])
def test_an_output_never_replaces_the_input(run, tmp_path, command):
    table = tmp_path / "test.csv"
    table.write_text("text,label\nGood,positive")
    for data in (table, tmp_path):
        assert "is the input" in run(command, "--data", data, "--out", table, status=1)
    assert table.read_text() == "text,label\nGood,positive"


def test_evaluate_on_a_subset(run, tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nWonderful.,positive\nWonderful!,negative")
    found = [
        json.loads(run("evaluate", "--data", tmp_path / "t.csv", "--subset", which, "--json"))
        for which in ("all", "correct")
    ]
    assert [(f["accuracy"]["mean"], f["accuracy"]["texts"]) for f in found] == [(0.5, 2), (1, 1)]


def test_a_damaged_dataset_says_how_to_mend_it_and_hides_no_other(run, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSHAP_HOME", str(tmp_path))
    (tmp_path / "datasets/v1/movies").mkdir(parents=True)
    (tmp_path / "datasets/v1/movies/movies.tar.gz").write_text("cut short")
    (tmp_path / "t.csv").write_text("id,text\nmine,Good")
    run("data", "add", tmp_path / "t.csv")
    assert "Delete its folder" in run("data", "download", status=1)
    assert str(tmp_path / "datasets" / "v1") in run("data", "list")
    assert json.loads(run("explain", "--review", "mine", "--json"))["words"] == ["Good"]
