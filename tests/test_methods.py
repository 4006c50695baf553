"""The other methods, removal rules and units, and what every method promises."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shap
import truth
from scipy.special import expit, softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import wordshap
from wordshap import Explanation, FunctionClassifier, WordshapError, explain
from wordshap.options import METHODS

TEXT = "The first half drags badly, yet the ending is lovely. I would see it again one day."
WEIGHTS = {"good": 2.0, "bad": -3.0, "film": 0.5}


def linear(texts):
    return [expit(sum(WEIGHTS.get(word, 0) for word in text.split())) for text in texts]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["movies-bert", "lstm-intrinsic"])
def test_a_seed_gives_the_same_result_and_leaves_numpy_alone(name, method):
    before = np.random.get_state()[1].copy()
    first, second = (explain(TEXT, name, method=method, budget=60, cache=False) for _ in range(2))
    assert first.to_dict() == second.to_dict() and first.values.any()
    assert first.evaluations <= 60 and (first.errors is None) == (method != "auto")
    assert (np.random.get_state()[1] == before).all()
    if method in ("auto", "quick", "partition", "kernel", "permutation"):
        assert first.base_value + first.values.sum() == pytest.approx(first.output, abs=1e-6)
    else:
        assert first.kind is None


@pytest.mark.parametrize("method", [m for m in METHODS if m != "lime"])
def test_one_word(bert, method):
    e = explain("Splendid", bert, method=method)
    assert e.values == pytest.approx(
        [e.output - e.base_value], abs=0.02 if e.kind is None else 1e-6
    )


@pytest.mark.parametrize("method", [m for m in METHODS if m != "integrated-gradients"])
def test_every_method_finds_a_linear_models_weights(method):
    e = explain("good film , bad film", linear, method=method, scale="log-odds", target="1")
    np.testing.assert_allclose(e.values, [2, 0.5, 0, -3, 0.5], atol=0.02)
    assert e.removal == "delete" and "deleted" in e.notes[0]


def test_occlusion_across_sentences(bert):
    logits = truth.masked_logits(bert, [["not", "bad", "."], ["dull", "!"]])
    left = [softmax(logits(set(range(5)) - {word}))[1] for word in range(5)]
    e = explain("Not bad. Dull!", bert, method="occlusion", target="positive")
    np.testing.assert_allclose(e.values, e.output - np.array(left), atol=1e-5)


@pytest.mark.parametrize("name", ["movies-bert", "tweets-bert"])
def test_integrated_gradients_are_complete_without_being_rescaled(name):
    fine, coarse = (explain(TEXT, name, method="integrated-gradients", budget=b) for b in (200, 2))
    assert fine.values.sum() == pytest.approx(fine.output - fine.base_value, abs=2e-3)
    assert coarse.values.sum() != pytest.approx(fine.output - fine.base_value, abs=2e-3)


def test_deleting_is_the_game_of_shorter_texts():
    model, words = wordshap.load_model("tweets-bert"), ["not", "so", "unbearably", "sad"]
    e = explain(" ".join(words), model, removal="delete", target="neutral")

    def worth(present):
        text = " ".join(words[i] for i in sorted(present))
        return model.predict([text])[0, 1] if text else e.base_value

    np.testing.assert_allclose(e.values, truth.shapley(4, worth), atol=1e-5)


def test_replacing_puts_background_words_in_place():
    e = explain(
        "good film", linear, removal="replace", background=["bad"], scale="log-odds", target="1"
    )
    np.testing.assert_allclose([e.base_value, *e.values], [-6, 5, 3.5], atol=1e-6)
    model = wordshap.load_model("tweets-bert")
    e = explain("so happy", model, removal="replace", background=["unbearably"], target="positive")
    assert e.base_value == pytest.approx(model.predict(["unbearably unbearably"])[0, 2], abs=1e-5)


@pytest.mark.hub
def test_infill_guesses_from_the_words_that_are_present():
    seen = []
    explain(
        "he lives in the united kingdom", lambda t: seen.extend(t) or linear(t), removal="infill"
    )
    assert "he lives in the united states" in seen
    assert {len(text.split()) for text in seen[1:]} == {6}


def test_units_are_players_of_their_own(bert):
    e = explain("Slow, but lovely. Go!", bert, unit="clause", scale="log-odds", target="positive")
    logits = truth.masked_logits(bert, [["slow", ",", "but", "lovely", "."], ["go", "!"]])
    clauses = [{0, 1}, {2, 3, 4}, {5, 6}]
    exact = truth.shapley(3, lambda s: np.diff(logits(set().union(*(clauses[i] for i in s))))[0])
    assert e.words == ("Slow,", "but lovely.", "Go!") and e.sentences == ((0, 2), (2, 3))
    np.testing.assert_allclose(e.values, exact, atol=1e-4)


def test_a_scikit_learn_pipeline():
    texts = ["good fun", "bad mess", "so so", "good cast", "bad plot", "so plain"]
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression()).fit(
        texts, ["up", "down", "flat"] * 2
    )
    e = explain("A good-ish, bad film", pipeline.predict_proba, target="UP")
    assert (e.labels, e.target, e.revision) == (("down", "flat", "up"), "up", None)
    assert e.output == pytest.approx(pipeline.predict_proba(["A good-ish, bad film"])[0, 2])
    assert e.values[1] > 0 > e.values[3] and e.values[4] == pytest.approx(0)


def test_independent_labels():
    def both(texts):
        return np.transpose([linear(texts), linear(texts)])

    with pytest.raises(WordshapError, match="multi_label=True"):
        explain("good film", both)
    e = explain("good film", FunctionClassifier(both, "ab", multi_label=True), scale="log-odds")
    np.testing.assert_allclose(e.values, [2, 0.5])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "magic"}, "choose from auto"),
        ({"target": "happy"}, "classes are negative, positive"),
        ({"budget": 10**6}, "100,000"),
        ({"seed": -1}, "seed"),
        ({"method": "permutation", "budget": 5}, "needs a budget from 41"),
        ({"method": "integrated-gradients", "removal": "delete"}, "mask"),
    ],
)
def test_bad_choices(bert, options, message):
    with pytest.raises(WordshapError, match=message):
        explain(TEXT, bert, **options)


def test_exports(bert):
    e = explain(TEXT, bert, interactions=True)
    assert Explanation.from_dict(json.loads(json.dumps(e.to_dict()))).to_dict() == e.to_dict()
    assert all(hasattr(e, key) for key in e.to_dict() if key != "version")
    assert e.to_frame()[["word", "value"]].values.tolist() == list(
        map(list, zip(e.words, e.values, strict=True))
    )
    assert "".join(e.to_shap().data) == TEXT and "lovely" in shap.plots.text(
        e.to_shap(), display=False
    )
    with pytest.raises(ValueError, match="read-only"):
        e.values[0] = 1


def test_threads_get_what_each_would_alone(bert):
    texts = [review.passage(0, 25) for review in wordshap.load_dataset("sample")[:6]]
    alone = [explain(text, bert, cache=False).values for text in texts]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda text: explain(text, bert).values, texts))
    np.testing.assert_allclose(np.concatenate(together), np.concatenate(alone), atol=1e-6)
