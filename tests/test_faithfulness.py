import json

import numpy as np
import pandas as pd
import pytest

import wordshap
from wordshap import FunctionClassifier, evaluate
from wordshap.cli import main
from wordshap.commands import evaluate as command

UNSATURATED = "The film is long and the seats were soft.\nI thought it was okay\nWe went home"
WEIGHTS = {"fine": 2.0, "good": 1.0, "dull": -2.0}


def margins(texts):
    return np.array([sum(WEIGHTS.get(word, 0) for word in text.split()) for text in texts])


@pytest.fixture
def run(monkeypatch, capsys):
    def run(model, *arguments):
        monkeypatch.setattr(command, "chosen_model", lambda *_: model)
        assert main(["evaluate", *map(str, arguments)]) == 0
        return capsys.readouterr()

    return run


def test_every_figure_is_what_predict_gives_the_text_that_is_left(bert):
    text = UNSATURATED.replace(".", " .")
    e = wordshap.explain(text, bert, method="occlusion")
    label, order = bert.labels.index(e.predicted), np.argsort(-e.values)
    assert bert.calibration.exponent and 0.5 < e.output < 0.99

    def fall(share, keep_top):
        top, words = set(order[: max(round(share * len(order)), 1)]), iter(range(len(order)))
        lines = [
            [word for word in line.split() if (next(words) in top) == keep_top]
            for line in text.splitlines()
        ]
        left = "\n".join(" ".join(line) for line in lines if line)
        return e.output - bert.predict(left)[0, label]

    (row,) = evaluate(bert, [text], method="occlusion").to_dict("records")
    for name, keep_top in (("comprehensiveness", False), ("sufficiency", True)):
        assert row[name] == pytest.approx(fall(0.31, keep_top), abs=1e-5)
        falls = [fall(share, keep_top) for share in (0.01, 0.05, 0.1, 0.2, 0.5)]
        assert row[f"{name}_aopc"] == pytest.approx(np.mean(falls), abs=1e-5)


def test_scores_ties_and_counted_notes():
    model = FunctionClassifier(margins, ["bad", "good"], scores=True)
    table = evaluate(model, ["fine good film", "dull good film", "fine dull film"])
    np.testing.assert_allclose(table["comprehensiveness"], [2, 2, np.nan])
    np.testing.assert_allclose(table["sufficiency"], [1, -1, np.nan])
    (note,) = table.attrs["notes"]
    assert "1 of 3 texts" in note and "no prediction" in note
    assert "sufficiency" not in evaluate(model, ["fine"], faithfulness=False)


def test_one_label_that_does_not_hold_is_followed_as_its_opposite():
    model = FunctionClassifier(lambda texts: 1 / (1 + np.exp(-margins(texts))), ["liked"])
    (row,) = evaluate(model, ["dull good film"]).to_dict("records")
    assert row["predicted"] == "not liked"
    assert row["comprehensiveness"] == pytest.approx(1 / (1 + np.exp(-1)) - 1 / (1 + np.exp(1)))


def eraser_dataset(folder, documents, records):
    (folder / "docs").mkdir()
    for name, text in documents.items():
        (folder / "docs" / name).write_text(text)
    (folder / "test.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))
    return folder


def record(id, label, docid, start, **others):
    evidence = {"docid": docid, "start_token": start, "end_token": start + 1}
    return {"annotation_id": id, "classification": label, "evidences": [[evidence]], **others}


def test_a_query_is_never_erased_and_the_file_holds_every_id(run, tmp_path):
    queries = []

    def answers(pairs):
        queries.extend(query for query, _ in pairs)
        return margins([f"{query} {passage}" for query, passage in pairs])

    data = eraser_dataset(
        tmp_path,
        {"a": "a \xa0 fine film", "b": "a dull film"},
        [
            record("wrong", "True", "b", 1, query="was it good"),
            record("right", "True", "a", 2, query="was it good"),
            record("tie", "False", "b", 1, query="was it fine"),
        ],
    )
    model, out = FunctionClassifier(answers, ["false", "true"], scores=True), tmp_path / "out"
    printed = run(model, "--data", data, "--subset", "correct", "--out", out, "--json")
    wrong, right, tie = map(json.loads, out.read_text().splitlines())
    assert set(queries) == {"was it good", "was it fine"}
    assert [each["classification"] for each in (wrong, right, tie)] == ["False", "True", "True"]
    assert tie["no_prediction"] and "counts as wrong" in printed.err
    (rationale,) = right["rationales"]
    assert rationale["soft_rationale_predictions"] == pytest.approx([0, 0, 2, 0])
    assert rationale["hard_rationale_predictions"] == [{"start_token": 2, "end_token": 3}]
    summary = json.loads(printed.out)
    for name, expected in (("comprehensiveness", 2), ("sufficiency", 0), ("token_f1", 1)):
        assert summary[name]["mean"] == summary[f"eraser_{name}"]["mean"] == expected


def test_both_documents_of_an_example_get_a_rationale(run, tmp_path):
    documents = {"x_premise": "a fine film", "x_hypothesis": "it was good"}
    data = eraser_dataset(tmp_path, documents, [record("x", "yes", "x_hypothesis", 2)])
    model = FunctionClassifier(
        lambda pairs: margins(map(" ".join, pairs)), ["no", "yes"], scores=True
    )
    run(model, "--data", data, "--out", tmp_path / "out")
    rationales = json.loads((tmp_path / "out").read_text())["rationales"]
    assert [each["docid"] for each in rationales] == list(documents)
    soft = [each["soft_rationale_predictions"] for each in rationales]
    np.testing.assert_allclose(soft, [[0, 2, 0], [0, 0, 1]], atol=1e-9)


def test_the_command_leads_with_a_few_scores_and_counts_caveats(run, tmp_path):
    columns = {"text": ["fine film", "fine dull"], "label": "good", "rationale": "fine"}
    pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
    model = FunctionClassifier(margins, ["bad", "good"], scores=True)
    shown = run(model, "--data", tmp_path / "t.csv").out
    assert "comprehensiveness_aopc" in shown and "1 of 2 texts" in shown and "top_5" not in shown
    assert "top_5" in run(model, "--data", tmp_path / "t.csv", "--all-scores").out
    summary = json.loads(run(model, "--data", tmp_path / "t.csv", "--json").out)
    assert summary["accuracy"]["mean"] == summary["caveats"]["mean"] == 0.5 and "top_5" in summary
