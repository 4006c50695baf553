from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, f1_score

import wordshap
from wordshap.evaluation import kendall_tau, plausibility, rationale_scores, subset, summarize
from wordshap.evaluation.eraser import eraser_scores
from wordshap.models import MOVIE_MODELS, model_card
from wordshap.study import shipped

marked_scores = st.lists(
    st.tuples(st.integers(-3, 3), st.booleans()), min_size=1, max_size=30
).filter(lambda rows: any(flag for _, flag in rows))


def columns(rows):
    return np.array([score for score, _ in rows], float), np.array([flag for _, flag in rows])


@given(marked_scores)
def test_against_scikit_learn(rows):
    scores, rationale = columns(rows)
    assert plausibility.average_precision(scores, rationale) == pytest.approx(
        average_precision_score(rationale, scores)
    )
    assert plausibility.f1(scores > 0, rationale) == pytest.approx(f1_score(rationale, scores > 0))


@given(marked_scores)
def test_no_score_depends_on_word_order(rows):
    scores, rationale = columns(rows)
    backwards = plausibility.agreement(scores[::-1], rationale[::-1], scores[::-1])
    for name, score in plausibility.agreement(scores, rationale, scores).items():
        assert name.endswith("_position") or score == pytest.approx(backwards[name])


def test_chance_levels_are_the_mean_over_all_orders():
    rationale = np.array([True, False, False, True, False, False])
    orders = map(np.array, permutations([0.1, 0.2, 0.3, 1.0, 2.0, -1.0]))
    means = pd.DataFrame(plausibility.agreement(o, rationale, o) for o in orders).mean()
    chances = means.filter(like="_chance")
    assert len(chances) == 20
    np.testing.assert_allclose(means[chances.index.str.removesuffix("_chance")], chances)


def test_the_two_readings_of_a_threshold():
    scores = np.array([0.4, -9.0, 0.3, 0.15, 0.15])
    assert plausibility.above_threshold(scores, 20, "share").tolist() == [1, 0, 1, 0, 0]
    assert plausibility.above_threshold(scores, 50, "share").tolist() == [0, 0, 0, 0, 0]
    assert plausibility.above_threshold(scores, 20, "cumulative").tolist() == [1, 0, 0, 0, 0]
    assert plausibility.above_threshold(scores, 80, "cumulative").tolist() == [1, 0, 1, 0.5, 0.5]


def test_scores_count_only_the_words_read(eraser_folder, bert):
    (review,) = wordshap.load_dataset(eraser_folder, "test")
    e = replace(wordshap.explain(review, bert), values=np.array([0, 0, 0, 3, 0, 0, 0, 2, 9, 0.0]))
    cut = replace(e, unread=(False,) * 8 + (True,) * 2)
    assert rationale_scores(e, review)["average_precision"] == pytest.approx((1 + 2 / 3) / 2)
    assert rationale_scores(e, review)["sentence_average_precision"] == pytest.approx(2 / 5)
    assert rationale_scores(cut, review)["average_precision"] == pytest.approx(1 / 2)
    assert rationale_scores(replace(e, unread=(False,) * 5 + (True,) * 5), review) == {}
    other = replace(e, values=np.array([1, 2, 3, 4, 5, 6, 7, 8, -5, -9.0]))
    assert kendall_tau(cut, other) == pytest.approx(
        stats.kendalltau(e.values[:8], range(8)).statistic
    )


def test_summaries_and_subsets():
    table = pd.DataFrame(
        {
            "label": list("aaab"),
            "confidence": [0.9, 0.6, 0.55, 0.7],
            "correct": pd.array([True, False, True, True], dtype="boolean"),
            "top_1": [1.0, 0.0, 0.5, np.nan],
            "top_5": [0.5, 0.55, 0.6, np.nan],
            "top_1_chance": [0.2, 0.3, 0.4, np.nan],
        }
    )
    summary = summarize(table)
    assert summary.loc["top_1"].dropna().tolist() == pytest.approx(
        [0.5, 0, 1, 0.3, 3]
    )  # not past 1
    interval = stats.ttest_1samp([0.5, 0.55, 0.6], 0).confidence_interval()
    assert summary.loc["top_5", ["low", "high"]].tolist() == pytest.approx(list(interval))
    assert summary.loc["accuracy"].dropna().tolist() == pytest.approx(
        [0.75, 0.3006, 0.9544, 0.75, 4], abs=1e-4
    )
    assert [subset(table, s).index.tolist() for s in ("correct", "confident")] == [
        [0, 2, 3],
        [0, 1, 3],
    ]


@pytest.mark.parametrize("name", MOVIE_MODELS)
def test_the_shipped_scores_are_those_of_the_shipped_models(name, test_reviews):
    assert shipped.scored_card(name) == model_card(name)
    assert len(shipped.scores_for(name, test_reviews)) == 199
    reviews = sorted(test_reviews, key=lambda review: len(review.words))[:2]
    fresh, stored = (
        wordshap.evaluate(name, reviews, faithfulness=False),
        shipped.scores_for(name, reviews),
    )
    np.testing.assert_allclose(fresh["confidence"], stored["confidence"], atol=1e-3)
    # Another processor's rounding may steer the sampling elsewhere.
    np.testing.assert_allclose(fresh["average_precision"], stored["average_precision"], atol=0.06)
    assert shipped.scores_for(name, [replace(reviews[0], label="other")]) is None


def test_erasers_figures_on_a_worked_example(tmp_path):
    (tmp_path / "t.csv").write_text("text,rationale\na b c d e f,1 1 0 0 0 1\n")

    def erased(without, alone):
        return {
            "comprehensiveness_classification_scores": {"x": without},
            "sufficiency_classification_scores": {"x": alone},
        }

    spans = [{"start_token": 0, "end_token": 1}, {"start_token": 3, "end_token": 6}]
    rationale = {"hard_rationale_predictions": spans}
    rationale["soft_rationale_predictions"] = [6, 2, 1, 5, 3, 4]  # hit, miss, hit, miss, hit
    result = {"rationales": [rationale], "classification": "x", "classification_scores": {"x": 0.9}}
    result |= erased(0.3, 0.8) | {"thresholded_scores": [erased(0.7, 0.5), erased(0.1, 0.9)]}
    assert eraser_scores([result], wordshap.load_dataset(tmp_path / "t.csv")) == pytest.approx(
        {
            "token_f1": 2 * 2 / (4 + 3),
            "iou_f1": 1 / 2,  # the spans overlap the rationale's by 1/2, a hit, and by 1/3
            "auprc": (1 + (1 / 2 + 2 / 3) / 2 + (2 / 4 + 3 / 5) / 2) / 3,
            "average_precision": (1 + 2 / 3 + 3 / 5) / 3,
            "comprehensiveness": 0.6,
            "comprehensiveness_aopc": 0.5,
            "sufficiency": 0.1,
            "sufficiency_aopc": 0.2,
        }
    )
