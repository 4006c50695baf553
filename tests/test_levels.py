"""Sentences and phrases: the coarser levels of an explanation."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import wordshap
from wordshap import Explanation, explain
from wordshap.explainers.phrases import phrase_ranges
from wordshap.explainers.sums import errors_of_sums

REVIEW = "The film is not bad at all, but the ending is far too long. I liked the songs."


def dear_function():
    def predict(texts):
        return [expit(np.sin(len(text)) + text.count("good") - text.count("bad")) for text in texts]

    model = wordshap.load_model(predict)
    model.backend.cost = 10**9
    return model


def test_a_long_text_leads_with_the_game_of_its_sentences():
    text = " ".join(f"It was {word}{', and so on' * 12}." for word in ("good", "bad", "good good"))
    e, sentences = (explain(text, dear_function(), unit=unit) for unit in ("word", "sentence"))
    assert not e.is_trusted and e.finest_trusted is e.by_sentence is e.coarse
    assert e.coarse.exact and e.coarse.words == sentences.words
    np.testing.assert_allclose(e.coarse.values, sentences.values)
    again = Explanation.from_dict(json.loads(json.dumps(e.to_dict())))
    assert again.to_dict() == e.to_dict() and again.finest_trusted.unit == "sentence"
    assert explain(text, dear_function(), budget=100).coarse is None


def test_a_model_that_reads_by_sentence_has_exact_sentences_from_rough_words(bert):
    e = explain(REVIEW, bert, budget=12)
    exact = explain(REVIEW, bert, unit="sentence")
    assert e.coarse is None and e.errors.all() and e.by_sentence.spans == exact.spans
    np.testing.assert_allclose(e.by_sentence.values, exact.values, atol=1e-6)
    np.testing.assert_allclose(e.by_sentence.errors, 0, atol=1e-8)


def test_errors_of_sums_against_simulation():
    rng = np.random.default_rng(0)
    free = rng.normal(size=(20_000, 2, 6)) * [[1.0], [3.0]]
    totals = rng.normal(size=(20_000, 2, 1)) * [[0.0], [2.0]]
    draws = (free - free.mean(axis=2, keepdims=True) + totals / 6).reshape(-1, 12)
    ranges = [(0, 1), (1, 4), (4, 9), (9, 12)]
    found = errors_of_sums(draws.std(axis=0), ranges, [(0, 6), (6, 12)], np.array([0.0, 2.0]))
    np.testing.assert_allclose(found, [draws[:, a:b].sum(axis=1).std() for a, b in ranges], 0.03)


def test_only_an_interval_across_zero_leaves_the_sign_unknown(bert):
    e = explain("A fine film", bert)
    e = replace(e, values=np.array([0.3, -0.1, 0.0]), errors=np.array([0.1, 0.1, 0.0]))
    assert e.sign_unknown.tolist() == [False, True, False]
    assert not replace(e, errors=None).sign_unknown.any()


@pytest.mark.parametrize("method", ["auto", "occlusion"])
def test_phrases_are_the_sums_of_their_words(bert, method):
    e, words = (explain(REVIEW, bert, unit=unit, method=method) for unit in ("phrase", "word"))
    assert (e.unit, e.inner.unit, e.inner.words) == ("phrase", "word", words.words)
    np.testing.assert_allclose(e.values, [words.values[a:b].sum() for a, b in e.inner_ranges])
    assert 2 < len(e.words) < 8 and " ".join(e.words) == REVIEW
    assert e.by_sentence.words == words.by_sentence.words
    assert Explanation.from_dict(e.to_dict()).inner_ranges == e.inner_ranges
    assert method != "auto" or (
        any("not bad at all" in each for each in e.words) and e.errors.any()
    )


def test_words_that_interact_stay_together():
    values, words = np.array([0, 0, 3, -2, 0, 0.0]), list("abcdef")
    bonds = np.array([0, 0, 0, 9, 0, 0.0])
    starts = [
        [first for first, _ in phrase_ranges(words, [(0, 6)], values, each)]
        for each in (0 * bonds, bonds)
    ]
    assert 3 in starts[0] and 3 not in starts[1]


@given(st.lists(st.floats(-9, 9), min_size=2, max_size=60), st.data())
def test_phrases_cover_the_words_and_stay_inside_sentences(values, data):
    count = len(values)
    cut = data.draw(st.integers(1, count - 1))
    ranges = phrase_ranges(
        ["a"] * count, [(0, cut), (cut, count)], np.array(values), np.zeros(count)
    )
    edges = [0] + [stop for _, stop in ranges]
    assert ranges == list(pairwise(edges)) and {cut, count} <= set(edges)
    assert all(0 < stop - first <= 16 for first, stop in ranges)


@pytest.mark.parametrize("fixed", [0, 1])
def test_phrases_of_a_pair_with_one_part_fixed(fixed):
    def predict(pairs):
        return [expit(first.count("o") - second.count("e")) for first, second in pairs]

    e = explain(
        ("Who wrote the good book", "She wrote the best one"), predict, unit="phrase", fixed=fixed
    )
    parts = np.array(e.parts)
    assert not e.values[parts == fixed].any() and not e.errors[parts == fixed].any()
    assert e.base_value + e.values.sum() == pytest.approx(e.output)
