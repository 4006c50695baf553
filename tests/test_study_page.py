"""The Study page in Chromium, against the API."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from wordshap.benchmarks.browser import choose, heights, press, settle, visit
from wordshap.study import aggregates, shipped, verdict
from wordshap.study.findings import findings
from wordshap.study.folder import open_study


def test_study_from_its_answer_down_to_a_review(page, url):
    visit(page, f"{url}/study")
    tables = findings(open_study()).tables
    expect(page.get_by_role("heading", name=verdict.answer(tables)[0])).to_be_in_viewport()
    expect(page.get_by_role("heading", name=verdict.QUESTION)).to_be_in_viewport()
    top_5 = aggregates.pairs_behind(open_study(), aggregates.Aggregate("cnn", "top_5")).mean(
        numeric_only=True
    )
    said = f"{top_5['intrinsic']:.3f} picking, {top_5['zero_intrinsic']:.3f} not"
    expect(page.get_by_text(said)).to_be_in_viewport()
    dot = page.locator('[data-pick="lstm top_5 partition all"][title*="significant"]')
    pairs = aggregates.pairs_behind(open_study(), aggregates.Aggregate("lstm", "top_5"))
    assert float(dot.get_attribute("data-value")) == pytest.approx(pairs["difference"].mean())

    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").first.click()
    assert "LSTM, 20 pairs" in download.value.path().read_text()

    page.locator('[data-pick="lstm accuracy partition all"][title*="significant"]').click()
    expect(page.get_by_role("dialog").locator(".js-plotly-plot .point")).to_have_count(20)
    choose(page, "Score", "Top-5 precision")
    np.testing.assert_allclose(heights(page, "pairs", -1), pairs["intrinsic"])
    page.reload()
    expect(page.get_by_role("dialog").locator(".js-plotly-plot .point")).to_have_count(20)
    np.testing.assert_allclose(heights(page, "pairs", -1), pairs["intrinsic"])
    page.get_by_role("button", name="Close").click()
    settle(page)

    for tab in ("Scores", "Rankings", "Hyperparameters", "Past the thesis", "Leaderboard"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
        assert page.locator(".ws-dots").count() > 1
    page.get_by_text("Deletion and insertion curves").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    page.get_by_text("Every text").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").startswith("id,method")

    page.get_by_role("tab", name="Shipped models").click()
    page.get_by_text("correct", exact=True).click()
    settle(page)
    scores = shipped.model_scores("movies-bert-labels-only")
    expected = scores.loc[scores["correct"], ["top_1", "top_5", "top_10", "top_20"]].mean()
    np.testing.assert_allclose(heights(page, "movies-bert-labels-only", 1), expected)


@pytest.mark.parametrize("tab", ["Scores", "Hyperparameters", "Leaderboard", "Shipped models"])
def test_study_fits_a_phone(page, url, tab):
    page.set_viewport_size({"width": 400, "height": 800})
    visit(page, f"{url}/study?section={tab}")
    edges = page.locator(".ws-dot-area, .ws-dot-labels:visible").evaluate_all(
        "all => all.map(part => part.getBoundingClientRect()).flatMap(at => [at.left, at.right])"
    )
    assert len(edges) > 12 and min(edges) >= 0 and max(edges) <= 400


def test_study_opens_an_unfinished_folder(page, url, tmp_path):
    folder = shutil.copytree(open_study().folder, tmp_path / "mine")
    shutil.rmtree(folder / "taus")
    for path in sorted(folder.glob("pairs/*"))[3:]:
        path.unlink()
    visit(page, f"{url}/study")
    press(page, "Open a folder")
    page.get_by_role("textbox", name="A study's folder").fill(str(folder))
    page.keyboard.press("Enter")
    expect(page.get_by_text("43 of 120 pairs are done")).to_be_visible()
    expect(page.get_by_role("button", name="Close this folder")).to_be_visible()
    page.keyboard.press("Escape")
    for tab in ("Scores", "Hyperparameters", "Past the thesis", "Rankings"):
        page.get_by_role("tab", name=tab).click()
        settle(page)
    expect(page.get_by_text("has not come this far")).to_be_visible()
