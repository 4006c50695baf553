"""Functions and estimators as models."""

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import wordshap
from wordshap import FunctionClassifier, WordshapError, explain

TEXTS = ["good fun", "bad mess", "good cheap", "bad cheap plot"]


def margin(texts):
    return np.array([2.0 * ("good" in text) - 3.0 * ("bad" in text) for text in texts])


def chances(texts):
    return np.column_stack([expit(-margin(texts)), expit(margin(texts))])


@pytest.mark.parametrize(
    "labels", [["neg", "pos"], {"pos": 1, "neg": 0}, {1: "pos", 0: "neg"}, {"1": "pos", "0": "neg"}]
)
def test_labels_as_a_list_or_either_dictionary(labels):
    assert explain("good", FunctionClassifier(chances, labels)).predicted == "pos"


@pytest.mark.parametrize("labels", [{"a", "b"}, {"a": 1, "b": 2}, [], ["a", "a"]])
def test_labels_without_a_clear_order_are_refused(labels):
    with pytest.raises(WordshapError):
        FunctionClassifier(chances, labels)


@pytest.mark.parametrize("shape", ["rows", "a list for each label", "a table for each label"])
@pytest.mark.parametrize("text", ["good", "good cheap", "a good cheap film"])
def test_independent_labels_in_any_layout(shape, text):
    def both(texts):
        table = np.array([[0.1 + 0.8 * ("good" in t), 0.2 + 0.5 * ("cheap" in t)] for t in texts])
        if shape == "a table for each label":
            return [np.column_stack([1 - column, column]) for column in table.T]
        return table if shape == "rows" else table.T.tolist()

    model = FunctionClassifier(both, ["tasty", "price"], multi_label=True)
    e = explain(text, model, target="price")
    np.testing.assert_allclose(e.values, [0.5 * (word == "cheap") for word in e.words], atol=1e-9)
    np.testing.assert_allclose(model.predict(["good", "a"]), [[0.9, 0.2], [0.1, 0.2]])
    assert explain("a", model).predicted is None


def test_scikit_learn_estimators():
    def fitted(estimator, targets):
        return make_pipeline(CountVectorizer(), estimator).fit(TEXTS, targets)

    svm = fitted(LinearSVC(), ["up", "down", "up", "down"])
    e = explain("bad fun mess", svm)
    assert (e.predicted, e.scale, e.probabilities) == ("down", "score", None)
    weights = svm[-1].coef_[0][[svm[0].vocabulary_[word] for word in e.words]]
    np.testing.assert_allclose(e.values, -weights, atol=1e-9)

    ridge = fitted(Ridge(), [5, 1, 4, 2])
    e = explain("good fun", ridge)
    assert (e.predicted, e.output) == (None, pytest.approx(ridge.predict(["good fun"])[0]))

    several = fitted(MultiOutputClassifier(LogisticRegression()), [[1, 0], [0, 0], [1, 1], [0, 1]])
    expected = [table[0, 1] for table in several.predict_proba(["good fun"])]
    np.testing.assert_allclose(explain("good fun", several).probabilities, expected)


def test_logits_are_explained_as_they_are_and_are_not_taken_for_probabilities():
    def logits(texts):
        return np.column_stack([np.zeros(len(texts)), margin(texts)])

    with pytest.raises(WordshapError, match="scores=True"):
        explain("good bad", logits)
    e = explain("good bad", FunctionClassifier(logits, ["no", "yes"], scores=True), target="yes")
    assert e.values.tolist() == [2, -3] and (e.predicted, e.scale) == ("no", "score")


def test_rounded_probabilities_tensors_and_a_single_label():
    assert explain("a", lambda texts: [[0.33, 0.33, 0.33]] * len(texts)).predicted is None
    with_gradients = explain("good", lambda texts: torch.tensor(chances(texts)).requires_grad_())
    assert with_gradients.output == pytest.approx(expit(2))
    toxic = FunctionClassifier(lambda texts: expit(-margin(texts)), ["toxic"])
    assert [explain(text, toxic).predicted for text in ("bad", "good")] == ["toxic", "not toxic"]
    words = wordshap.survey(["good film"], toxic).top_words()
    assert words[["class", "word"]].values.tolist() == [["not toxic", "good"]]


def test_labels_are_taken_from_an_object_such_as_setfits():
    class SetFit:
        labels = ("neg", "pos")

        def predict_proba(self, texts):
            return torch.tensor(chances(texts))

    assert explain("good", SetFit()).predicted == "pos"


def test_a_function_that_cannot_take_the_empty_text():
    def share(texts):
        return [0.1 + 0.8 * text.split().count("good") / len(text.split()) for text in texts]

    e = explain("good film", share, target="1")
    assert e.base_value == pytest.approx(0.1) and "stood in" in " ".join(e.notes)
    np.testing.assert_allclose(e.values, [0.6, -0.2])
    with pytest.raises(KeyError):  # its other errors are its own
        explain("good film", FunctionClassifier(lambda texts: {}["key"], ["a", "b"]))


@pytest.mark.parametrize("model", [torch.nn.Linear(2, 2), {"a": 1}, None, CountVectorizer()])
def test_anything_else_gets_one_line(model):
    with pytest.raises(WordshapError, match="function") as refusal:
        explain("good", model)
    assert "\n" not in str(refusal.value)


def test_only_enumeration_on_a_model_that_repeats_itself_is_exact():
    rng = np.random.default_rng(0)
    noisy = explain("a good film", lambda t: expit(margin(t)) + rng.normal(0, 0.01, len(t)))
    assert not noisy.exact and "varies" in " ".join(noisy.notes)
    assert np.all(np.abs(noisy.values - [0, expit(2) - 0.5, 0]) < 4 * noisy.errors)
    assert explain("a good film", chances).exact
    assert not explain("a " * 30, chances, budget=64).exact  # though no error shows


def test_predict_reads_the_texts_of_a_table(bert):
    expected = bert.predict(TEXTS)
    frame = pd.DataFrame({"stars": range(4), "text": TEXTS}, index=[9, 8, 7, 6])
    for texts in (frame, frame["text"], np.array(TEXTS), tuple(TEXTS), iter(TEXTS)):
        np.testing.assert_allclose(bert.predict(texts), expected)


def test_a_survey_takes_a_function_and_any_collection():
    for texts in (TEXTS, pd.Series(TEXTS), np.array(TEXTS), pd.DataFrame({"text": TEXTS})):
        assert wordshap.Survey(texts, chances).run().texts()["predicted"].tolist() == list("1010")
        assert wordshap.evaluate(chances, texts)["predicted"].tolist() == list("1010")


def test_a_users_own_method_is_given_the_game():
    def alone(game):
        return game(np.eye(game.size)) - game(np.zeros(game.size))

    e = explain("good or bad", chances, method=alone, scale="log-odds", target="1")
    np.testing.assert_allclose(e.values, [2, 0, -3], atol=1e-9)
    assert (e.method, e.kind, e.evaluations) == ("alone", None, 4)
    with pytest.raises(WordshapError, match="3 players"):
        explain("good or bad", chances, method=lambda game: [1])
