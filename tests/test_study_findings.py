"""The study's statistics and sentences, and the shipped results."""

import itertools
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, f1_score

from wordshap.data import load_dataset
from wordshap.evaluation import pair_agreement
from wordshap.evaluation.plausibility import top
from wordshap.models import ARMS, load_model
from wordshap.models.networks.rationale import ABSENT_ID
from wordshap.models.training.splits import digest
from wordshap.study import aggregates, verdict
from wordshap.study.baselines import describe_rationales, f1_ceilings, shipped_rationales
from wordshap.study.beyond import beyond
from wordshap.study.build import twin_tau
from wordshap.study.findings import analyse, findings
from wordshap.study.folder import open_study
from wordshap.study.pipeline.glove import centred
from wordshap.study.protocol import PRESETS
from wordshap.study.statistics import holm, importance, paired, regression, unpaired


def test_a_paired_test_is_scipys():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    ours, theirs = (
        paired(pd.Series([*first, np.nan]), pd.Series([*second, 1])),
        stats.ttest_rel(first, second),
    )
    assert (ours["p"], ours["low"], ours["high"]) == pytest.approx(
        (theirs.pvalue, *theirs.confidence_interval())
    )
    assert ours["effect_size"] == pytest.approx(theirs.statistic / 12**0.5) and ours["n"] == 12
    assert np.isnan(paired(pd.Series([1.0, 2]), pd.Series([1.0, 2]))["p"])


def test_welchs_test_on_a_worked_example():
    # Both variances are 1, so t = 3 / sqrt(2 / 3) with 4 degrees of freedom.
    found = unpaired(pd.Series([4.0, 5, 6, np.nan]), pd.Series([1.0, 2, 3]))
    assert (found["difference"], found["p"], found["low"]) == pytest.approx(
        (3, 0.0213, 0.733), abs=1e-3
    )
    assert np.isnan(unpaired(pd.Series([1.0]), pd.Series([1.0, 2]))["p"])


@pytest.mark.parametrize("marked", [1, 3, 7])
def test_the_f1_ceiling_is_the_best_of_all_allowed_selections(marked):
    rationale = np.arange(7) < marked
    table = pd.DataFrame({"input_size": [7], "words": 7, "rationale_words": marked})
    picks = np.array(list(itertools.product([False, True], repeat=7)))
    scores = f1_score(np.tile(rationale, (len(picks), 1)).T, picks.T, average=None)
    for row in f1_ceilings(table).itertuples():
        most = min(100 // row.threshold, 7)
        assert row.ceiling == pytest.approx(scores[picks.sum(axis=1) <= most].max())
        assert row.chance == pytest.approx(scores[picks.sum(axis=1) == most].mean())


def test_the_shipped_baselines_are_those_of_the_test_reviews(test_reviews):
    pd.testing.assert_frame_equal(
        shipped_rationales(), describe_rationales(test_reviews), atol=1e-4
    )
    read = [each.rationale[:500] for each in test_reviews if any(each.rationale[:500])]
    expected = np.mean([average_precision_score(marks, range(len(marks))) for marks in read])
    tests = verdict.chosen(findings(open_study()).tables["tests"]).set_index(["body", "metric"])
    assert tests.loc[("cnn", "average_precision"), "position"] == pytest.approx(expected, abs=1e-4)


def test_the_pairs_of_equal_accuracy_from_the_pairs_own_files():
    study, gaps = open_study(), []
    for number in study.pair_numbers("lstm"):
        arms = study.pair("lstm", number).query("variant == 'partition'").groupby("arm")
        if np.ptp(arms["correct"].sum()) <= 4:  # of 199 reviews
            gaps.append(np.subtract(*arms["top_5"].mean()))
    tests = verdict.chosen(findings(study).tables["tests"], "equal_accuracy")
    row = tests.set_index(["body", "metric"]).loc["lstm", "top_5"]
    assert (row["n"], row["difference"]) == pytest.approx((len(gaps), np.mean(gaps)))


def test_holm_on_a_worked_example():
    adjusted = holm(pd.Series([0.01, 0.04, np.nan, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.03, 0.06, np.nan, 0.06, 0.02])


def test_a_regression_is_scipys_and_passes_over_what_did_not_vary():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"fixed": 3, "x": rng.normal(size=30)}).assign(twice=lambda t: 2 * t["x"])
    outcome = table["x"] + rng.normal(size=30)
    ours, theirs = (
        regression(table, outcome).set_index("predictor"),
        stats.linregress(table["x"], outcome),
    )
    expected = [theirs.slope, theirs.stderr, theirs.pvalue, theirs.rvalue**2]
    assert ours.loc[
        "x", ["coefficient", "standard_error", "p", "r_squared"]
    ].tolist() == pytest.approx(expected)
    assert ours.loc[["fixed", "twice"], "coefficient"].isna().all()
    ranked = importance(table.assign(twice=rng.normal(size=30)), outcome).set_index("parameter")
    assert ranked["importance"].idxmax() == "x" and "fixed" not in ranked.index


@pytest.mark.parametrize(
    ("gaps", "headline"),
    [
        ({("cnn", "top_5"): -1}, "replicates."),
        ({("cnn", "top_5"): -1, ("lstm", "top_5"): -1}, "replicates in part."),
        ({("cnn", "top_5"): -1, ("cnn", "accuracy"): -1}, "replicates in part."),
        ({("cnn", "top_5"): 1}, "does not replicate."),
        ({("cnn", "top_5"): -1, ("cnn", "top_1"): 1}, "does not replicate."),
        ({("lstm", "top_5"): -1}, "does not replicate."),
        ({("cnn", "f1_cumulative_50"): -1}, "does not replicate."),
    ],
)
def test_the_answer_follows_the_tests(gaps, headline):
    rows = [
        (body, metric, gaps.get((body, metric), -1), 0.01 if (body, metric) in gaps else 0.06)
        for body in aggregates.BODY_NAMES
        for metric in ("accuracy", "top_1", "top_5", "f1_cumulative_50")
    ]
    tests = pd.DataFrame(rows, columns=["body", "metric", "difference", "p_holm"])
    searches = pd.DataFrame({"body": list(aggregates.BODY_NAMES), "pairs": 20, "finished": True})
    tables = {"tests": tests.assign(variant="partition", subset="all"), "searches": searches}
    assert verdict.answer(tables)[0] == f"The thesis's finding {headline}"


def test_the_shipped_study_is_the_whole_standard_preset_and_its_findings_are_current():
    study = open_study()
    trainable = {body: replace(own, glove=()) for body, own in study.protocol.searches.items()}
    assert trainable == PRESETS["standard"].searches
    stored, fresh = findings(study).tables, analyse(study).tables
    assert stored["searches"]["finished"].all() and stored.keys() == fresh.keys()
    assert stored["searches"]["pairs"].tolist() == [40, 20, 20]
    assert stored["searches"]["glove_pairs"].tolist() == [20, 10, 10]
    assert study.glove_arm.protocol == PRESETS["glove"]
    for name, table in fresh.items():
        pd.testing.assert_frame_equal(stored[name], table, check_dtype=False, atol=1e-9)


def test_the_reviews_have_the_digest_that_stored_studies_resume_by(movies_archive):
    stored = json.loads((open_study().folder / "study.json").read_text())
    assert digest(load_dataset(movies_archive)) == stored["data"]


def test_the_twins_tau_is_toward_one_class_although_they_disagree():
    pair = [load_model("movies-bert"), load_model("cnn-zero_intrinsic")]
    words = ["table", "rain", "long", "loud", "quiet", "old", "strange", "simple", "dark", "odd"]
    texts = load_dataset(
        [f"it was {first} and {second}" for first, second in itertools.pairwise(words * 2)]
    )
    disagree = np.not_equal(*(model.predict(texts).argmax(axis=1) for model in pair))
    assert disagree.any()
    taus = [twin_tau(pair, text) for text in texts]
    assert taus == pytest.approx(pair_agreement(pair, texts))


def test_a_shipped_figure_leads_back_to_its_pairs_reviews_and_word_values(test_reviews):
    study, figure = open_study(), aggregates.Aggregate("cnn", "top_20", "partition", "correct")
    tests = findings(study).tables["tests"].set_index(list(figure._fields))
    pairs = aggregates.pairs_behind(study, figure)
    assert tests.loc[figure, "p"] == pytest.approx(
        stats.ttest_rel(*(pairs[a] for a in ARMS)).pvalue
    )

    pair = pairs.iloc[0]
    reviews = aggregates.reviews_behind(study, figure, pair["pair"]).set_index("id")
    assert reviews["intrinsic"].mean() == pytest.approx(pair["intrinsic"])
    for review in [each for each in test_reviews if each.id in reviews.dropna().index][:20]:
        for arm, values in aggregates.word_values(study, "cnn", pair["pair"], review.id).items():
            assert len(values) == min(pair["input_size"], len(review.words))
            share = top(values, 20) @ review.rationale[: len(values)] / 20
            assert share == pytest.approx(reviews.loc[review.id, arm], abs=0.03)


def test_the_noise_floor_from_the_pairs_own_files():
    study, across, within = open_study(), [], []
    for number in study.pair_numbers("cnn"):
        runs = study.pair("cnn", number).query("variant == 'partition'").groupby(["arm", "seed"])
        if 0.05 <= runs["validation_kept_share"].first()["intrinsic", 1] <= 0.6:
            a0, a1, b0, b1 = runs["f1_share_1"].mean()
            across.append((abs(a0 - b1) + abs(b0 - a1)) / 2)
            within.append((abs(a0 - a1) + abs(b0 - b1)) / 2)
    noise = findings(study).tables["noise"].set_index(["distance", "arm"])
    assert noise.loc[("F1 at 1%", "either"), ["across_arms", "p"]].tolist() == (
        pytest.approx([np.mean(across), stats.ttest_rel(across, within).pvalue], rel=1e-3)
    )


def test_the_other_questions_are_answered_without_a_second_seed():
    tables = findings(open_study()).tables
    whole = beyond(tables)
    without = beyond({name: table for name, table in tables.items() if name != "noise"})
    assert [q for q in whole if whole[q] != without[q]] == ["Is it more than retraining noise?"]


def test_centred_vectors_add_up_to_nothing_over_the_texts():
    vectors = np.random.default_rng(0).normal(size=(5, 3))
    ids = np.array([[2, 2, 3, ABSENT_ID], [4, 2, ABSENT_ID, ABSENT_ID]])
    np.testing.assert_allclose(centred(vectors, ids)[[2, 2, 3, 4, 2]].sum(axis=0), 0, atol=1e-12)
