"""Each page in Chromium, against the API."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

import wordshap
from wordshap.benchmarks.browser import (
    APP,
    choose,
    heights,
    labels,
    press,
    serving,
    settle,
    switch,
    traces,
    type_text,
    visit,
)
from wordshap.study import aggregates, shipped, verdict
from wordshap.study.findings import findings
from wordshap.study.folder import open_study


@pytest.fixture(scope="module")
def url(chromium, tmp_path_factory):
    script = Path(wordshap.__file__).with_name("app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.port"]
    with serving(command, tmp_path_factory.mktemp("server")) as server:
        yield server.url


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
    with serving(APP, tmp_path) as (fresh, _):
        visit(page, fresh + link)
        np.testing.assert_allclose(heights(page, "probability", 1), shown, atol=1e-6)


def test_download_then_sort_filter_and_compare_real_reviews(
    page, tmp_path, mirror, movies_archive, test_reviews
):
    with serving(APP, tmp_path) as (url, _):
        visit(page, f"{url}/reviews?model=cnn-intrinsic")
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Could not download")).to_be_visible()
        shutil.copyfile(movies_archive, mirror)
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Review (199)")).to_be_visible()
        settle(page)

        table = page.get_by_test_id("stDataFrame")
        table.hover()
        page.mouse.wheel(0, 30 * 40)
        settle(page)
        for place in (1, 2):  # the table stays where it was scrolled to
            table.click(position={"x": 50, "y": 50 + 30 * place}, delay=50)
            expect(page).to_have_url(re.compile(f"review=negR_94{place}"))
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

        settle(page)
        press(page, "Compare with its twin")
        assert f"review={chosen}" in page.url
        expect(page.get_by_text("Average precision")).to_have_count(2)
        assert traces(page, "Human") and "second=cnn-zero_intrinsic" in page.url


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


def test_what_if_by_bar_word_button_keyboard_and_edit(page, url):
    visit(page, url)
    text, models = "not a good film", ["movies-bert", "tweets-bert"]
    type_text(page, text)
    choose(page, "Models", "tweets-bert")
    page.keyboard.press("Escape")
    answers = page.locator(".wordshap-changes")

    def expect_without(*places):
        for name in models:
            chance = wordshap.what_if(text, name, remove=places)[0]
            expect(answers.locator("div", has_text=name)).to_contain_text(f"→ {chance:.1%}")
        settle(page)

    page.locator(".bartext").first.click(force=True)
    expect_without(0)
    page.locator(".wordshap-text > span").nth(2).click()
    expect_without(0, 2)
    page.locator(".js-plotly-plot .point").first.click(force=True)
    expect_without(2)
    press(page, "Pick words")
    choose(page, "Words to remove", "4. film")
    expect_without(2, 3)
    page.get_by_text("What if").click()
    page.get_by_role("button", name=re.compile("Keep top")).click()
    values = wordshap.explain(text).values
    expect_without(*(i for i in range(4) if values[i] <= 0 or values[i] < sorted(values)[-2]))
    press(page, "Put back")
    expect(answers).to_have_count(0)

    page.get_by_text("Edit", exact=True).click()
    page.get_by_role("textbox", name="Edited text").fill("a very good film")
    page.keyboard.press("Control+Enter")
    expect(answers).to_contain_text("now predicts positive")
    settle(page)
    assert labels(page, 1) == ["not", "a", "very", "good", "film"]
    after = wordshap.explain("a very good film", target="negative").values
    np.testing.assert_allclose(heights(page, "after", 1), [0, *after], atol=1e-5)


def test_exports_and_a_link_on_request(page, url):
    visit(page, f"{url}?removal=delete")
    text = "50% <i>fun</i> & more?"
    type_text(page, text)
    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    stored = json.loads(download.value.path().read_bytes())
    assert (stored["text"], stored["settings"]["removal"]) == (text, "delete")
    press(page, "Make a link")
    link = page.get_by_test_id("stCode").last.text_content()
    assert "fun" in link and "fun" not in page.url
    visit(page, link)
    np.testing.assert_allclose(heights(page, "probability"), stored["values"], atol=1e-6)
    assert "fun" not in page.url


def test_study_from_its_answer_down_to_a_review(page, url):
    visit(page, f"{url}/study")
    tables = findings(open_study()).tables
    expect(page.get_by_role("heading", name=verdict.answer(tables)[0])).to_be_in_viewport()
    expect(page.locator(".js-plotly-plot").first).to_be_in_viewport(ratio=1)
    dots = traces(page, "significant") + traces(page, "not significant")
    shown = {
        key: x for dot in dots for key, x in zip(dot.get("customdata", ()), dot["x"], strict=True)
    }
    pairs = aggregates.pairs_behind(open_study(), aggregates.Aggregate("lstm", "top_5"))
    assert shown["lstm top_5 partition all"] == pytest.approx(pairs["difference"].mean())

    page.locator(".js-plotly-plot").first.locator(".subplot.x2y .trace").last.locator(
        ".point"
    ).last.click(force=True)
    expect(page.get_by_role("dialog").locator(".js-plotly-plot .point")).to_have_count(20)
    choose(page, "Score", "Top-5 precision")
    np.testing.assert_allclose(heights(page, "pairs", -1), pairs["intrinsic"])
    page.get_by_role("button", name="Close").click()

    for tab in ("Scores", "Rankings", "Hyperparameters", "Past the thesis", "Leaderboard"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
        assert page.locator(".js-plotly-plot").count() > 1
    page.get_by_text("This model's reviews").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").startswith("id,method")

    page.get_by_role("tab", name="Shipped models").click()
    page.get_by_text("correct", exact=True).click()
    settle(page)
    scores = shipped.model_scores("movies-bert-labels-only")
    expected = scores.loc[scores["correct"], ["top_1", "top_5", "top_10", "top_20"]].mean()
    np.testing.assert_allclose(heights(page, "movies-bert-labels-only", 5), expected)


def test_study_opens_an_unfinished_folder(page, url, tmp_path):
    folder = shutil.copytree(open_study().folder, tmp_path / "mine")
    shutil.rmtree(folder / "taus")
    for path in sorted(folder.glob("pairs/*"))[3:]:
        path.unlink()
    visit(page, f"{url}/study")
    press(page, "Open a folder")
    page.get_by_role("textbox", name="A study's folder").fill(str(folder))
    page.keyboard.press("Enter")
    expect(page.get_by_text("3 of 80 pairs are done")).to_be_visible()
    page.keyboard.press("Escape")
    for tab in ("Scores", "Hyperparameters", "Past the thesis", "Rankings"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
    expect(page.get_by_text("has not come this far")).to_be_visible()


def test_a_links_choices_outlive_a_page_switch(page, url):
    visit(page, f"{url}/reviews?scale=log-odds")
    switch(page, "Explain")
    assert traces(page, "log odds")
