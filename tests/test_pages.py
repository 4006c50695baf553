"""Each page in Chromium, against the API."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from browser import (
    choose,
    expect,
    heights,
    labels,
    serving,
    settle,
    switch,
    traces,
    type_text,
    visit,
)
from scipy import stats

import wordshap
from wordshap.study import shipped

APP = [sys.executable, "-m", "wordshap.cli", "app", "--port"]


@pytest.fixture(scope="module")
def url(chromium, tmp_path_factory):
    script = Path(wordshap.__file__).with_name("app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.port"]
    with serving(command, tmp_path_factory.mktemp("server")) as address:
        yield address


def test_explain_opens_on_an_example_and_follows_the_users_choices(page, url):
    visit(page, url)
    expect(page.get_by_text("Predicted class: positive")).to_be_visible()
    text = "Not good , not good"
    type_text(page, text)
    assert labels(page) == text.split()
    np.testing.assert_allclose(
        heights(page, "probability"), wordshap.explain(text).values, atol=1e-5
    )

    choose(page, "Models", "tweets-bert")
    page.keyboard.press("Escape")
    choose(page, "Class", "neutral")
    neutral = wordshap.explain(text, "tweets-bert", target="neutral")
    np.testing.assert_allclose(heights(page, "probability", 1), neutral.values, atol=1e-5)

    switch(page, "Study")
    switch(page, "Compare")
    assert labels(page) == text.split()
    switch(page, "Explain")
    np.testing.assert_allclose(heights(page, "probability", 1), neutral.values, atol=1e-5)
    assert "good" not in page.url


def test_advanced_choices_and_refining(page, url):
    visit(page, url)
    before = np.linalg.norm(traces(page, "probability")[0]["error_y"]["array"])
    page.get_by_role("button", name="Refine").click()
    settle(page)
    assert 0 < np.linalg.norm(traces(page, "probability")[0]["error_y"]["array"]) < before
    page.get_by_role("button", name="Advanced").click()
    choose(page, "Method", "partition")
    expect(page.get_by_text("Method partition: Owen values")).to_be_visible()
    page.get_by_label("Add a model").fill("not a/model/id")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("No model is called 'not a/model/id'")).to_be_visible()
    page.keyboard.press("Escape")
    for view in ("ranked", "force"):
        page.get_by_text(view, exact=True).click()
        settle(page)
        assert page.locator(".js-plotly-plot").evaluate("plot => plot.data[0].orientation") == "h"


def test_text_stays_text(page, url):
    visit(page, url)
    text = "<b>Good</b> $1 & $2 *x* :red[y] 👍🏿"
    type_text(page, text)
    assert labels(page) == list(wordshap.data.as_document(text).words)
    expect(page.locator(".wordshap-text")).to_have_text(text)
    type_text(page, " \n ")
    expect(page.get_by_text("Please give some text")).to_be_visible()


def test_a_long_sample_review_by_search_click_and_link(page, url, tmp_path):
    review = max(wordshap.load_dataset("sample"), key=lambda each: len(each.words))
    visit(page, f"{url}/reviews")
    choose(page, "Model", "cnn-intrinsic")
    page.get_by_role("textbox", name="Search").fill(review.id.upper())
    page.keyboard.press("Enter")
    expect(page.get_by_text("Review (1)")).to_be_visible()
    settle(page)
    expect(page.get_by_text("rationales are model-labelled")).to_be_visible()
    page.locator(".js-plotly-plot .trace.bars").first.locator(".point").nth(4).click(force=True)
    settle(page)
    words = slice(*review.sentences[4])
    assert labels(page, 1) == list(review.words[words])
    kept = wordshap.load_model("cnn-intrinsic").rationale(review)[words]
    assert np.count_nonzero(heights(page, "Generator", 1)) == sum(kept)
    assert np.count_nonzero(heights(page, "Model-labelled", 1)) == sum(review.rationale[words])

    shown, link = heights(page, "probability", 1), page.url.removeprefix(url)
    with serving(APP, tmp_path) as fresh:
        visit(page, fresh + link)
        np.testing.assert_allclose(heights(page, "probability", 1), shown, atol=1e-6)


def test_download_then_sort_filter_and_compare_real_reviews(
    page, tmp_path, mirror, movies_archive, test_reviews
):
    with serving(APP, tmp_path) as url:
        visit(page, f"{url}/reviews?model=cnn-intrinsic")
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Could not download")).to_be_visible()
        shutil.copyfile(movies_archive, mirror)
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Review (199)")).to_be_visible()
        settle(page)

        choose(page, "Sort by", "twins disagree most")
        scores = shipped.model_scores("cnn-intrinsic").set_index("id")
        worst = scores["twin_tau"].idxmin()
        assert f"review={worst}" in page.url
        chance = scores.loc[worst, "average_precision_chance"]
        expect(page.get_by_test_id("stMetric").first).to_contain_text(f"chance {chance:.2f}")
        page.get_by_role("button", name="Filters").click()
        choose(page, "The model is", "wrong")
        expect(page.get_by_text(f"Review ({(~scores['correct']).sum()})")).to_be_visible()
        page.keyboard.press("Escape")
        chosen = re.search(r"review=([\w.]+)", page.url)[1]

        switch(page, "Compare")
        choose(page, "On", "a review")
        assert f"review={chosen}" in page.url
        expect(page.get_by_text("Average precision")).to_have_count(2)
        assert traces(page, "Human")


def test_upload(page, tmp_path):
    (tmp_path / "notes.csv").write_text("Text;Label\nA dull $5 *film*;Negative\n")
    with serving(APP, tmp_path) as url:
        visit(page, f"{url}/reviews")
        page.get_by_role("button", name="Add data").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "notes.csv")
        settle(page)
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator(".wordshap-text")).to_have_text("A dull $5 *film*")


def test_compare(page, url):
    visit(page, f"{url}/compare")
    text = "A dull start but a great end"
    type_text(page, text)
    choose(page, "Model", "lstm-intrinsic")
    first = wordshap.explain(text, "lstm-intrinsic")
    second = wordshap.explain(text, "lstm-zero_intrinsic", target=first.target)
    np.testing.assert_allclose(heights(page, "difference"), first.values - second.values, atol=1e-5)
    tau = stats.kendalltau(first.values, second.values).statistic
    expect(page.get_by_test_id("stMetricValue")).to_have_text(f"{tau:.2f}")
    ranges = page.locator(".js-plotly-plot").evaluate(
        "p => [p.layout.yaxis.range, p.layout.yaxis2.range]"
    )
    assert ranges[0] == ranges[1]

    choose(page, "Compare", "removals")
    deleted = wordshap.explain(text, "lstm-intrinsic", removal="delete")
    np.testing.assert_allclose(heights(page, "delete"), deleted.values, atol=1e-5)


def test_study(page, url):
    visit(page, f"{url}/study")
    expect(page.get_by_text("learned from the human rationales")).to_be_visible()
    page.get_by_text("correct", exact=True).click()
    settle(page)
    scores = shipped.model_scores("movies-bert-labels-only")
    expected = scores.loc[scores["correct"], ["top_1", "top_5", "top_10", "top_20"]].mean()
    np.testing.assert_allclose(heights(page, "movies-bert-labels-only", 4), expected)
    assert traces(page, "select everything", 3) and traces(page, "random words, as many", 3)
