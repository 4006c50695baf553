"""The values against their definitions."""

import re

import numpy as np
import pytest
import shap
import truth
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, softmax

import wordshap
from wordshap.models import SHIPPED

SHORT = "Not unwatchable, but it's dull."
SPELLED = ["not", "unwatchable", ",", "but", "it 's", "dull", "."]


def toy(players, seed):
    """A function of the words w0, w1, ... with interactions, and its worth by coalition."""
    rng = np.random.default_rng(seed)
    single = rng.normal(size=players) * rng.random(players) ** 2 * 2
    pairs = rng.normal(size=(players, players)) * np.outer(single, single) * 0.3

    def worth(present):
        flags = np.isin(np.arange(players), list(present))
        return expit(flags @ single + flags @ pairs @ flags)

    def predict(texts):
        return [worth([int(word[1:]) for word in re.findall(r"w\d+", text)]) for text in texts]

    return " ".join(f"w{i}" for i in range(players)), predict, worth


@pytest.mark.parametrize("name", SHIPPED)
def test_short_sentences_equal_enumeration(name):
    model = wordshap.load_model(name)
    e = wordshap.explain(SHORT, model)
    logits, target = truth.masked_logits(model, [SPELLED]), model.labels.index(e.target)
    exact = truth.shapley(7, lambda present: softmax(logits(present))[target])
    np.testing.assert_allclose(e.values, exact, atol=1e-5)
    assert (e.kind, e.evaluations, e.errors.any()) == ("shapley", 128, False)


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("scale", ["probability", "log-odds"])
def test_values_of_a_review_add_up_to_the_real_output(name, scale):
    review = next(r for r in wordshap.load_dataset("sample") if 10 < len(r.sentences) < 40)
    model = wordshap.load_model(name)
    e = wordshap.explain(review, model, scale=scale, budget=40)
    chance = model.predict([review])[0].max()
    assert (e.output if scale == "probability" else expit(e.output)) == pytest.approx(
        chance, abs=1e-5
    )
    assert e.base_value + e.values.sum() == pytest.approx(e.output, abs=1e-5)
    assert e.words == review.words and e.evaluations <= 40


def test_several_sentences_give_shapley_values_of_log_odds_and_owen_values_of_probability(bert):
    text, sentences = (
        "Not bad. Dull! I cried.",
        [["not", "bad", "."], ["dull", "!"], ["i", "cried", "."]],
    )
    logits = truth.masked_logits(bert, sentences)
    linear = wordshap.explain(text, bert, scale="log-odds", target="positive")
    exact = truth.shapley(8, lambda present: np.diff(logits(present))[0])
    np.testing.assert_allclose(linear.values, exact, atol=1e-4)
    bent = wordshap.explain(text, bert, target="positive")
    exact = truth.owen([(0, 1, 2), (3, 4), (5, 6, 7)], lambda present: softmax(logits(present))[1])
    np.testing.assert_allclose(bent.values, exact, atol=1e-5)
    assert (linear.kind, bent.kind) == ("shapley", "owen")


def test_sampled_orders_of_many_sentences_are_within_their_errors(bert):
    words = [
        "fine",
        "bad",
        "slow",
        "great",
        "dull",
        "okay",
        "weak",
        "fun",
        "loud",
        "long",
        "warm",
        "thin",
    ]
    e = wordshap.explain("! ".join(words) + "!", bert, unit="sentence", target="positive")
    logits = truth.masked_logits(bert, [[word, "!"] for word in words])
    exact = truth.shapley(12, lambda s: softmax(logits({2 * i + j for i in s for j in (0, 1)}))[1])
    assert e.errors.all() and truth.relative_error(e.values, exact) < 0.1
    assert np.all(np.abs(e.values - exact) < 4 * e.errors)


def test_estimates_are_close_and_their_intervals_cover():
    errors, claimed, covered = [], [], []
    for seed in range(8):
        text, predict, worth = toy(12, seed)
        exact = truth.shapley(12, worth)
        e = wordshap.explain(text, predict, target="1", budget=200, seed=seed)
        errors.append(truth.relative_error(e.values, exact))
        claimed.append(e.relative_error)
        covered += list(np.abs(e.values - exact) <= 1.96 * e.errors)
        assert e.evaluations == 200
    assert max(errors) < 0.1
    assert np.mean(covered) > 0.9 and np.mean(claimed) < 3 * np.mean(errors)


def test_budgets_past_the_surrogates_capacity_keep_converging():
    def chances(flags):
        return expit(3 * np.sin(flags @ np.arange(1, 16) ** 1.5))  # rough on purpose

    def predict(texts):
        return chances(np.array([[f"w{i}" in text.split() for i in range(15)] for text in texts]))

    text = " ".join(f"w{i}" for i in range(15))
    exact = wordshap.explain(text, predict, budget=2**15)
    less, more = (wordshap.explain(text, predict, budget=budget) for budget in (2048, 30_000))
    assert not exact.errors.any()
    missed = [np.linalg.norm(e.values - exact.values) for e in (less, more)]
    assert missed[1] < missed[0] / 1.5
    assert 0.4 < missed[1] / np.linalg.norm(more.errors) < 2


@settings(max_examples=25)
@given(st.integers(1, 40), st.integers(2, 300), st.integers(0, 99))
def test_any_budget_is_kept_and_adds_up(players, budget, seed):
    text, predict, worth = toy(players, seed)
    e = wordshap.explain(text, predict, target="1", budget=budget, seed=seed)
    assert e.evaluations <= budget
    assert e.values.sum() == pytest.approx(worth(range(players)) - worth([]), abs=1e-8)
    assert np.isfinite(e.errors).all() and (budget < 2**players or not e.errors.any())


@pytest.mark.parametrize(("budget", "slack"), [(2**11, 1e-9), (400, 0.1)])
def test_interactions_against_enumeration(budget, slack):
    text, predict, worth = toy(11, 3)
    e = wordshap.explain(text, predict, target="1", budget=budget, interactions=True)
    exact = [truth.interaction(11, worth, first, second) for first, second, _ in e.interactions]
    assert truth.relative_error(np.array([pair.value for pair in e.interactions]), exact) < slack


def test_not_interacts_with_bad(bert):
    strongest = wordshap.explain(
        "It was not bad.", bert, target="positive", interactions=True
    ).interactions[0]
    assert (strongest.first, strongest.second) == (2, 3) and strongest.value > 0


@pytest.mark.parametrize(("method", "slack"), [("kernel", 1e-8), ("permutation", 0.1)])
def test_shaps_estimators_find_the_shapley_values(method, slack):
    text, predict, worth = toy(11, 0)  # more than the ten words that Kernel keeps by default
    e = wordshap.explain(text, predict, target="1", method=method)
    assert truth.relative_error(e.values, truth.shapley(11, worth)) < slack


def test_partition_equals_shaps_own_on_text():
    text, predict, _ = toy(9, 1)
    masker = shap.maskers.Text(" ", mask_token="_")
    theirs = shap.PartitionExplainer(lambda texts: np.array(predict(texts)), masker)([text])
    ours = wordshap.explain(text, predict, target="1", method="partition")
    np.testing.assert_allclose(ours.values, theirs.values[0], atol=1e-9)
    assert ours.kind == "owen"
