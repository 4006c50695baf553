import json
import zlib

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats

import wordshap
from wordshap import FunctionClassifier, Leaderboard, WordshapError, leaderboard
from wordshap.cli import main
from wordshap.evaluation.leaderboards import Contest
from wordshap.study import leaderboard as shipped

WEIGHTS = {"superb": 3.0, "fine": 1.0, "awful": -2.5, "dull": -0.7}
FILLERS = ["the", "film", "was", "and", "cast", "plot"]
QUICK = {"equal_budget": False, "checks": 0}


def chances(texts):
    margins = np.array([sum(WEIGHTS.get(word, 0) for word in text.split()) for text in texts])
    return 1 / (1 + np.exp(-margins))


MODEL = FunctionClassifier(chances, ["bad", "good"])


@pytest.fixture(scope="module")
def examples():
    rng, rows = np.random.default_rng(0), []
    for strong, weak in [("superb", "fine"), ("awful", "dull")] * 6:
        rows.append((" ".join(rng.permutation([strong, weak, *FILLERS])), strong))
    return wordshap.load_dataset(pd.DataFrame(rows, columns=["text", "rationale"]))


def backwards(game):
    return game(~np.eye(game.size, dtype=bool))


def word_length(game):
    return [len(word) for word in game.words]


def noise(game):
    seed = [game.options.seed, zlib.crc32(game.document.text.encode())]
    return np.random.default_rng(seed).random(game.size)


@pytest.fixture(scope="module")
def board(examples):
    return leaderboard(examples, MODEL, ["auto", "occlusion", backwards, noise], equal_budget=16)


def test_the_figures_are_those_of_evaluate_and_of_predict(board, examples):
    table = board.table()
    assert list(table.index[-3:]) == ["random", "position", "human"]
    alone = wordshap.evaluate(MODEL, examples, method="occlusion")
    for measure in ("comprehensiveness_aopc", "sufficiency", "average_precision", "token_f1"):
        assert table.loc["occlusion", measure] == pytest.approx(alone[measure].mean(), abs=1e-5)
    assert np.isnan(table.loc["human", "average_precision"])

    row = board.entries().query("method == 'position'").iloc[0]
    (words,) = [each.words for each in examples if each.id == row["id"]]
    shares = board.curves()["share"].unique()
    cuts = [8 - (max(round(8 * share), 1) if share else 0) for share in shares]
    label = MODEL.predict(" ".join(words)).argmax()
    for curve, texts in (
        ("deletion", [words[:cut] for cut in cuts]),
        ("insertion", [words[cut:] for cut in cuts]),
    ):
        expected = np.abs(1 - label - chances(map(" ".join, texts)))
        np.testing.assert_allclose(row[curve], expected, atol=1e-5)
        assert row[f"{curve}_auc"] == pytest.approx(np.trapezoid(expected, shares), abs=1e-5)


def test_intervals_are_paired(board):
    values = board.entries().pivot(index="id", columns="method", values="sufficiency_aopc")
    expected = stats.ttest_rel(values["noise"], values["auto"]).confidence_interval()
    compared = board.compare("noise", "auto").loc["sufficiency_aopc"]
    assert [compared["low"], compared["high"]] == pytest.approx(list(expected))
    row = board.standings().set_index(["measure", "method"]).loc["sufficiency_aopc", "noise"]
    assert [row["lead_low"], row["lead_high"]] == pytest.approx(list(expected))
    assert row["outcome"] == "behind"


def test_cost_stability_and_the_verdict(board):
    assert board.table().loc["auto", "evaluations"] == 2**8
    assert board.table("equal")["evaluations"].max() <= 16
    assert board.table().loc["occlusion", "stability"] == 1
    said = " ".join(board.verdict())
    assert "needs, auto and occlusion tie. The cheapest of them is occlusion." in said
    assert "changes the ranking of noise" in said
    assert "cannot be randomised" in " ".join(board.notes)


@pytest.mark.parametrize(("lead", "words"), [(0.002, "a and b tie"), (0.05, "use a. It leads b")])
def test_a_tiny_lead_is_a_tie_however_sure(lead, words):
    def text(level):
        falls = {"a": level + lead, "b": level, "random": 0}
        entries = [
            {"method": name, "run": "default", "comprehensiveness_aopc": fall}
            for name, fall in falls.items()
        ]
        return {"id": str(level), "notes": [], "entries": entries}

    texts = [text(level) for level in np.linspace(0.4, 0.8, 20)]
    board = Leaderboard("model", True, ["a", "b"], {"equal_budget": False}, [], texts)
    assert words in board.verdict()[0]


def test_a_method_that_is_no_better_than_chance_is_not_recommended(examples):
    (sentence, *_) = leaderboard(examples, MODEL, backwards, **QUICK).verdict()
    assert "no method is shown to beat a random ranking" in sentence


def test_random_weights_expose_a_blind_method_and_leave_the_model_alone(bert):
    before, generator = bert.revision, torch.get_rng_state()
    texts = [
        "A wonderful cast cannot save this dull and tedious mess of a film.",
        "I laughed, I cried, and I would happily watch it all again tomorrow.",
        "Nothing here works, least of all the painfully unfunny script.",
    ]
    board = leaderboard(texts, bert, ["occlusion", word_length], equal_budget=False)
    similarity = board.table()["randomized_similarity"]
    assert similarity["word_length"] == 1 and abs(similarity["occlusion"]) < 0.5
    assert "Do not trust word_length" in " ".join(board.verdict())
    assert bert.revision == before and torch.equal(generator, torch.get_rng_state())


def test_attributions_from_elsewhere_in_every_form(examples, tmp_path):
    made = [wordshap.explain(each, MODEL, method="occlusion") for each in examples]

    def written(name, line):
        path = tmp_path / name
        lines = [json.dumps(line(each, e)) for each, e in zip(examples, made, strict=True)]
        path.write_text("\n".join(reversed(lines)))
        return path

    def in_halves(example, e):
        spans = [half for a, b in e.spans for half in ((a, a + 1), (a + 1, b))]
        return {"id": example.id, "spans": spans, "values": np.repeat(e.values / 2, 2).tolist()}

    def as_eraser(example, e):
        rationale = {"docid": example.id, "soft_rationale_predictions": e.values.tolist()}
        return {"annotation_id": example.id, "rationales": [rationale]}

    attributions = {
        "arrays": [e.values for e in made],
        "explanations": made,
        "file": written("a", lambda each, e: {"id": each.id, "values": e.values.tolist()}),
        "tokens": written("b", in_halves),
        "eraser": written("c", as_eraser),
    }
    table = leaderboard(examples, MODEL, "occlusion", attributions=attributions, **QUICK).table()
    assert table.loc[["occlusion", *attributions], "comprehensiveness_aopc"].nunique(False) == 1
    for wrong, message in (
        ([[1.0]] * 12, "8 words and 1 values"),
        ([e.values for e in made[:5]], "for 5 texts"),
        ({}, "no attributions for the text"),
        (made[::-1], "another text"),
    ):
        with pytest.raises(WordshapError, match=message):
            Contest(examples, MODEL, attributions={"mine": wrong})


def test_a_stopped_run_goes_on_from_its_checkpoint(examples, tmp_path):
    path, seen = tmp_path / "board.json", []

    def stop(share, doing):
        if share >= 0.5:
            raise KeyboardInterrupt

    def run(model=MODEL, **more):
        return leaderboard(examples, model, ["occlusion", noise], checkpoint=path, **QUICK, **more)

    with pytest.raises(KeyboardInterrupt):
        run(progress=stop)
    assert len(Leaderboard.load(path).texts) == 6
    resumed = run(progress=lambda share, doing: seen.append(doing))
    assert {doing.split()[1] for doing in seen if ":" in doing} == set(map(str, range(7, 13)))
    unbroken = leaderboard(examples, MODEL, ["occlusion", noise], **QUICK)
    pd.testing.assert_frame_equal(
        *(each.entries().drop(columns="seconds") for each in (resumed, unbroken))
    )

    assert len(run(limit=2).texts) == 2 and len(Leaderboard.load(path).texts) == 12
    other = FunctionClassifier(lambda texts: chances(texts) ** 1.1, MODEL.labels, name=MODEL.name)
    for change in ({"seed": 1}, {"model": other}):
        with pytest.raises(WordshapError, match="holds the results of"):
            run(**change)
    path.write_text("my notes")
    with pytest.raises(WordshapError, match="not a leaderboard"):
        run()
    assert path.read_text() == "my notes"


def test_methods_that_fail_or_overspend_are_counted(examples):
    def greedy(game):
        return game(np.ones((500, game.size)))[: game.size]

    board = leaderboard(examples[:2], MODEL, ["integrated-gradients", greedy], equal_budget=16)
    notes = " ".join(board.notes)
    assert "integrated-gradients could not run on 2 of 2" in notes
    assert "greedy could not run at equal cost on 2 of 2" in notes
    assert board.table().loc["integrated-gradients", "texts"] == 0 and board.verdict()
    with pytest.raises(WordshapError, match="gives no gradients"):
        leaderboard(examples[:2], MODEL, ["integrated-gradients"])


def test_the_command_resumes_from_the_cache(tmp_path, capsys, bert, model_inputs):
    (tmp_path / "t.csv").write_text("text\nA fine film.\nWhat a dull mess.\nNot bad at all.")
    command = ["leaderboard", "--data", str(tmp_path / "t.csv"), "--checks", "1"]
    command += ["--method", "occlusion,auto-by-phrase"]
    assert main([*command, "--out", str(tmp_path / "out.csv")]) == 0
    assert "At equal cost" in capsys.readouterr().out
    first_run = len(model_inputs)
    assert main([*command, "--json"]) == 0
    assert len(model_inputs) - first_run == 2 * 3  # each text, whole and with no word
    printed = json.loads(capsys.readouterr().out)
    written = pd.read_csv(tmp_path / "out.csv")
    np.testing.assert_allclose(written["mean"], pd.DataFrame(printed["standings"])["mean"], 1e-6)
    assert Leaderboard.from_dict(printed).methods == ["occlusion", "auto-by-phrase"]


@pytest.mark.parametrize("name", shipped.ranked_models())
def test_a_shipped_entry_comes_out_again(name, test_reviews):
    stored = shipped.shipped(name)
    counts = stored.table()["texts"].drop("human")
    assert stored.methods == list(shipped.ENTRANTS) and set(counts) == {len(stored.texts)}
    fresh = leaderboard(test_reviews, name, ["auto", "occlusion"], limit=1, **QUICK)
    measures = ["comprehensiveness_aopc", "sufficiency_aopc", "deletion_auc", "average_precision"]
    now, then = (
        each.entries().query("text == 0").set_index("method")[measures] for each in (fresh, stored)
    )
    # Another processor's rounding may steer auto's sampling elsewhere.
    for method in now.index:
        slack = 0.08 if method == "auto" else 0.02
        np.testing.assert_allclose(now.loc[method], then.loc[method], atol=slack)
