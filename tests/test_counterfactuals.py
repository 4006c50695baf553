import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wordshap
from wordshap import FunctionClassifier, WordshapError, counterfactual
from wordshap.cli import main
from wordshap.evaluation.counterfactuals import edited

SONGS = "The plot makes very little sense, but the songs are so good that I left smiling."


def lexicon(weights, labels=("bad", "good"), bias=0.0):
    def margin(texts):
        return [bias + sum(weights.get(word, 0) for word in text.split()) for text in texts]

    return FunctionClassifier(margin, labels, scores=True)


def predicted(model, text):
    return model.head.predicted(model.predict_scores([text])[0])


def assert_confirmed_and_irreducible(model, found):
    np.testing.assert_allclose(model.predict([found.text])[0], found.outputs, atol=1e-6)
    assert predicted(model, found.text) == found.predicted != found.predicted_before
    for undone in found.edits:
        rest = [edit for edit in found.edits if edit != undone]
        assert predicted(model, edited(found.original, rest)) in (found.predicted_before, None)


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.integers(2, 9))
def test_it_finds_the_minimum_of_a_game_with_interactions(seed, count):
    rng, words = np.random.default_rng(seed), list("abcdefghi"[:count])
    weights = np.triu(rng.normal(0.3, 1, (count, count)))

    def margin(texts):
        present = np.array([[word in text for word in words] for text in texts])
        return ((present @ weights) * present).sum(axis=1)

    model, text = FunctionClassifier(margin, ["no", "yes"], scores=True), " ".join(words)
    flipping = [
        count - size
        for size in range(1, count)
        for kept in combinations(words, size)
        if margin([kept])[0] * margin([text])[0] < 0
    ]
    found = counterfactual(text, model)
    assert (found and len(found.edits)) == min(flipping, default=None)
    if found:
        assert found.smallest and found.probabilities is None
        assert_confirmed_and_irreducible(model, found)


def test_it_deletes_words_that_count_only_together():
    """Deleting one word at a time, by its gain, would take all six weak words."""
    weak = [f"weak{number}" for number in range(6)]

    def margin(texts):
        strong = np.array(["great" in text or "superb" in text for text in texts])
        return 5 * strong + np.array([0.8 * text.count("weak") for text in texts]) - 5.3

    text = " ".join([*weak, "great", *(f"filler{number}" for number in range(60)), "superb"])
    found = counterfactual(text, FunctionClassifier(margin, ["no", "yes"], scores=True), budget=400)
    assert [edit.word for edit in found.edits] == ["great", "superb"]
    assert found.evaluations <= 400 + len(found.edits)


@pytest.mark.parametrize("edit", ["delete", pytest.param("replace", marks=pytest.mark.hub)])
def test_on_a_calibrated_model_with_several_sentences(bert, edit):
    found = counterfactual(f"{SONGS} It is well acted.", bert, edit=edit, budget=300)
    assert_confirmed_and_irreducible(bert, found)
    assert all((each.replacement is None) == (edit == "delete") for each in found.edits)


def test_a_tie_is_no_flip_and_nor_is_an_empty_text():
    assert counterfactual("fine film", lexicon({"fine": 1})) is None
    assert counterfactual("fine", lexicon({"fine": 2}, bias=-1)) is None
    with pytest.raises(WordshapError, match="no prediction"):
        counterfactual("fine dull", lexicon({"fine": 1, "dull": -1}))
    assert counterfactual("fine dull", lexicon({"fine": 1, "dull": -1}), "BAD").text == "dull"


def test_a_target_among_three_classes():
    def counts(texts):
        return [[text.count(letter) for letter in "abc"] for text in texts]

    model = FunctionClassifier(counts, ["A", "B", "C"], scores=True)
    assert counterfactual("a a a b b c", model).predicted == "B"
    assert counterfactual("a a a b b c", model, "c").text == "c"
    for target, message in (("A", "already predicts"), ("D", "no class")):
        with pytest.raises(WordshapError, match=message):
            counterfactual("a a a b b c", model, target)


def test_one_label_flips_both_ways():
    def toxic(texts):
        return [0.9 if "idiot" in text and "not" not in text else 0.1 for text in texts]

    model = FunctionClassifier(toxic, ["toxic"])
    assert counterfactual("you idiot", model).predicted == "not toxic"
    assert counterfactual("not an idiot", model).text == "an idiot"


def test_the_fixed_part_of_a_pair_stays():
    def overlap(pairs):
        return [0.9 if set(a.split()) & set(b.split()) else 0.1 for a, b in pairs]

    model, pair = FunctionClassifier(overlap, ["no", "yes"]), ("who bakes", "Ann bakes bread")
    assert counterfactual(pair, model, fixed=0).text == ("who bakes", "Ann bread")
    assert counterfactual(pair, model, fixed=1).text == ("who", "Ann bakes bread")


def test_the_command(capsys):
    assert main(["counterfactual", SONGS, "--json", "--budget", "200"]) == 0
    found = json.loads(capsys.readouterr().out)
    expected = wordshap.load_model().predict(found["text"])[0]
    assert found["probabilities"] == pytest.approx(expected.tolist())
    assert main(["counterfactual", "Wonderful"]) == 0
    assert "found no change" in capsys.readouterr().out
