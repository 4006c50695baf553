"""The error of auto keeps falling and its intervals cover, on games that can be enumerated."""

import zlib

import numpy as np
import pytest
import truth
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import wordshap
from wordshap import explain
from wordshap.explainers.methods.auto.gaussian import inverse
from wordshap.models import DISTILBERT_SST2

PLAYERS = 12
TEXT = " ".join(f"w{player}" for player in range(PLAYERS))
SEVERAL = "The cast is not bad but the plot never works . I hardly laughed , yet it is never dull ."


def rough(seed, costly=False):
    """A model whose logit is additive but for a term of its own for each text, and its worth."""
    weights = np.random.default_rng(seed).normal(size=PLAYERS) * 1.5

    def worth(present):
        flags = np.isin(np.arange(PLAYERS), list(present))
        own = zlib.crc32(flags.tobytes() * 3, seed) * 0.618034 % 1 - 0.5
        return expit((flags - 0.5) @ weights + 3 * own)

    def predict(texts):
        return [worth([int(word[1:]) for word in text.split()]) for text in texts]

    model = wordshap.load_model(predict, labels=["0", "1"])
    if costly:
        model.backend.cost = 10**8
    return model, worth


def scores(explanations, truths):
    """The mean relative error, and the share of intervals that hold the truth."""
    pairs = list(zip(explanations, truths, strict=True))
    error = np.mean([truth.relative_error(e.values, exact) for e, exact in pairs])
    inside = np.concatenate([np.abs(e.values - exact) <= 1.96 * e.errors for e, exact in pairs])
    return error, inside.mean()


@pytest.mark.parametrize("costly", [False, True])
def test_rough_games_converge_and_are_covered(costly):
    models = [rough(seed, costly)[0] for seed in range(8)]
    truths = [explain(TEXT, model, target="1", budget=2**PLAYERS).values for model in models]
    np.testing.assert_allclose(truths[0], truth.shapley(PLAYERS, rough(0)[1]), atol=1e-9)
    errors = []
    for budget in (150, 450, 1350):
        found = [explain(TEXT, model, target="1", budget=budget) for model in models]
        error, coverage = scores(found, truths)
        claimed = np.mean([e.relative_error for e in found])
        assert coverage >= 0.88 and 0.7 < claimed / error < 1.6
        errors.append(error)
    assert errors[1] < errors[0] / 1.7 and errors[2] < errors[1] / 1.7


@pytest.mark.parametrize("costly", [False, True])
def test_interactions_of_a_rough_game_converge(costly):
    model, worth = rough(0, costly)
    e = explain(TEXT, model, target="1", budget=1500, interactions=True)
    exact = [
        truth.interaction(PLAYERS, worth, first, second) for first, second, _ in e.interactions
    ]
    assert truth.relative_error(np.array([pair.value for pair in e.interactions]), exact) < 0.12


@pytest.mark.hub
def test_distilbert_converges_and_is_covered():
    # These are the values toward POSITIVE, times 10,000, from all 8,192 coalitions in float32.
    texts = [
        "I did not expect much, but the ending was absolutely wonderful.",
        "Nobody could call this mess boring although it never makes much sense either",
    ]
    enumerated = [
        [-160, -173, -531, -407, -822, 124, 457, -79, -278, -83, 3011, 5237, -201],
        [-586, -304, -288, -200, -627, -639, -240, -251, -554, 468, -133, -116, -429],
    ]
    model, truths = wordshap.load_model(DISTILBERT_SST2), np.array(enumerated) / 1e4
    (before, covered), (after, still_covered) = (
        scores([explain(text, model, target="positive", budget=n) for text in texts], truths)
        for n in (200, 600)
    )
    assert after < min(before / 2, 0.04) and (covered + still_covered) / 2 >= 0.88


@pytest.mark.parametrize("name", ["movies-bert", "transformer-intrinsic"])
def test_texts_of_several_sentences_converge_and_are_covered(name):
    model = wordshap.load_model(name)
    exact = explain(SEVERAL, model, budget=2**11)
    assert exact.exact and len(exact.sentences) == 2
    errors = []
    for budget in (60, 240):
        found = [explain(SEVERAL, model, budget=budget, seed=seed) for seed in range(5)]
        error, coverage = scores(found, [exact.values] * 5)
        assert coverage >= 0.88
        errors.append(error)
    assert errors[1] < errors[0] / 2


def test_a_word_that_matters_only_rarely_is_not_said_to_be_surely_zero():
    def predict(texts):
        return [0.9 if text == "w3 w7 w11" else 0.5 for text in texts]

    e = explain(" ".join(f"w{player}" for player in range(30)), predict)
    assert not e.exact and e.errors.all() and e.sign_unknown.all() and e.relative_error == 1


@settings(max_examples=20)
@given(st.integers(1, PLAYERS), st.integers(2, 200), st.sampled_from(["probability", "log-odds"]))
def test_a_costly_model_keeps_any_budget_and_adds_up(players, budget, scale):
    text = " ".join(TEXT.split()[:players])
    e = explain(text, rough(0, costly=True)[0], budget=budget, scale=scale, interactions=True)
    assert e.evaluations <= budget and np.isfinite(e.errors).all()
    assert e.base_value + e.values.sum() == pytest.approx(e.output, abs=1e-8)
    assert e.exact == (budget >= 2**players)


@pytest.mark.parametrize("slope", [0, 1e-9, 1e6])
def test_a_costly_model_on_any_scale_of_scores(slope):
    def predict(texts):
        return [slope * (len(text.split()) + 5 * ("w3" in text)) for text in texts]

    model = wordshap.FunctionClassifier(predict, ["size"], scores=True)
    model.backend.cost = 10**8
    expected = slope * (1 + 5 * (np.arange(PLAYERS) == 3))
    np.testing.assert_allclose(explain(TEXT, model).values, expected, rtol=0.03, atol=1e-15)


def test_a_matrix_that_cannot_be_inverted_is_not_passed_over():
    with pytest.raises(np.linalg.LinAlgError):
        inverse(np.array([[1.0, 2.0], [2.0, 1.0]]))
    singular = np.ones((3, 3))
    np.testing.assert_allclose(singular @ inverse(singular) @ singular, singular, atol=1e-3)


def test_quick_is_unbiased_and_a_large_survey_uses_it():
    model, worth = rough(1)
    runs = [explain(TEXT, model, target="1", method="quick", seed=seed) for seed in range(150)]
    values = np.array([e.values for e in runs])
    missed = np.abs(values.mean(axis=0) - truth.shapley(PLAYERS, worth))
    assert np.all(missed < 4 * values.std(axis=0) / 150**0.5) and runs[0].evaluations == 24
    methods = [
        wordshap.Survey([TEXT] * count, model, **options).settings["method"]
        for count, options in ((200, {}), (199, {}), (200, {"budget": 100}))
    ]
    assert methods == ["quick", "auto", "auto"]
