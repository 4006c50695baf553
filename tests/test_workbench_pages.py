"""One's own data and models in Chromium: on one's own machine, and as a visitor."""

import shutil

import pytest
from playwright.sync_api import expect

import wordshap
from wordshap.benchmarks.browser import (
    APP,
    VISITED,
    choose,
    press,
    serving,
    settle,
    switch,
    traces,
    visit,
)
from wordshap.data import stored_datasets
from wordshap.study import shipped

TICKETS = (
    "Tickets\n\nAsk;Mood\nA dull $5 *film*;0\nWonderful <b>cast</b>;1\nDull, so dull;0\nAwful;1\n"
)


def upload(page, path):
    press(page, "Add data")
    page.locator("input[type=file]").set_input_files(path)
    choose(page, "Text column", "Ask")
    choose(page, "Label column", "Mood")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def match_labels(page):
    press(page, "Match labels")
    choose(page, "0", "negative")
    choose(page, "1", "positive")
    page.keyboard.press("Escape")


@pytest.fixture
def tickets(tmp_path):
    (tmp_path / "*my* $tickets$.csv").write_text(TICKETS)
    return tmp_path / "*my* $tickets$.csv"


@pytest.mark.filterwarnings("ignore:.*title")
def test_from_a_spreadsheet_to_a_survey_that_outlives_a_restart(page, tmp_path, tickets):
    with serving(APP, tmp_path) as (url, _):
        page.goto(f"{url}/dataset")
        page.get_by_role("button", name="Explain all 20").click()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        settle(page)

        upload(page, tickets)
        expect(page.get_by_text("*my* $tickets$.csv: left out")).to_be_visible()
        match_labels(page)
        press(page, "Explain all 4")
        expect(page.get_by_text("Right on 3 of 4")).to_be_visible()
        expect(page.get_by_text("too small to rank words")).to_be_visible()

    (name,) = stored_datasets()
    examples = wordshap.load_dataset(name)
    assert examples[0].label == "negative"
    with serving(APP, tmp_path) as (url, _):
        visit(page, f"{url}/dataset")
        expect(page.get_by_text("Right on 3 of 4")).to_be_visible()
        top = wordshap.survey(examples).top_words()
        assert traces(page, "negative")[0]["x"] == pytest.approx(
            top.loc[top["class"] == "negative", "reliance"].tolist(), abs=1e-4
        )

        texts, cells = page.locator(".wordshap-text"), page.locator(".js-plotly-plot").nth(1)
        cells.locator(".point").nth(1).click(force=True)
        expect(page.get_by_text("There is no such text")).to_be_visible()
        settle(page)
        cells.locator(".point").nth(2).click(force=True)
        expect(texts).to_have_text(["Awful"])
        settle(page)
        page.get_by_role("link", name="Open").click()
        expect(page.get_by_text("labelled positive, wrongly predicted negative")).to_be_visible()
        page.go_back()
        expect(page.get_by_text("Right on 3 of 4")).to_be_visible()
        expect(texts).to_have_text(["Awful"])
        settle(page)

        page.locator(".js-plotly-plot .point").first.click(force=True)
        expect(texts).to_have_count(2)
        assert set(texts.all_text_contents()) == {"A dull $5 *film*", "Dull, so dull"}
        press(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("button", name="SVG").click()
        assert "dull (2)" in download.value.path().read_text()


def test_a_link_waits_for_the_download_then_sort_filter_and_search(
    page, tmp_path, mirror, movies_archive
):
    with serving(APP, tmp_path) as (url, _):
        visit(page, f"{url}/reviews?dataset=movies&model=cnn-intrinsic&review=negR_100.txt")
        expect(page.get_by_text("This link asks for movies")).to_be_visible()
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Could not download")).to_be_visible()
        shutil.copyfile(movies_archive, mirror)
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("199 reviews of the test split.")).to_be_visible()
        expect(page.get_by_text("negR_100.txt · labelled negative")).to_be_visible()
        settle(page)

        open_row = page.locator('.ws-row[aria-current="true"]')
        scores = shipped.model_scores("cnn-intrinsic").set_index("id")
        choose(page, "Sort by", "most agreement")
        best = (scores["average_precision"] - scores["average_precision_chance"]).idxmax()
        expect(open_row).to_contain_text(best)
        page.get_by_role("button", name="Filters").click()
        choose(page, "The model is", "wrong")
        wrong = scores["correct"].eq(False).sum()
        said = page.get_by_text(f"{wrong} reviews of the test split where the model is wrong.")
        expect(said).to_be_visible()
        page.keyboard.press("Escape")
        press(page, "Clear")

        page.get_by_role("textbox", name="Search").fill("NEGR_101")
        page.keyboard.press("Enter")
        expect(open_row).to_contain_text("negR_101.txt")


def test_a_visitor_names_no_path_starts_no_download_and_sees_no_other_upload(
    page, chromium, tmp_path, tickets
):
    with serving(APP, tmp_path, VISITED) as (url, _):
        visit(page, f"{url}/reviews?model={tmp_path}&removal=infill")
        expect(page.get_by_text("which is not here")).to_be_visible()
        press(page, "Advanced")
        expect(page.get_by_role("combobox", name="Removal")).to_have_value("mask")
        for control in ("Download ERASER Movies", "Add a model"):
            expect(page.get_by_text(control)).to_have_count(0)
        page.keyboard.press("Escape")
        press(page, "Add data")
        expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_count(0)
        page.get_by_role("button", name="Close").click()
        upload(page, tickets)
        expect(page.locator(".wordshap-text")).to_have_text("A dull $5 *film*")
        assert stored_datasets() == []

        match_labels(page)
        expect(page.get_by_text("labelled negative")).to_be_visible()
        upload(page, tickets)  # in another file, 0 may mean something else
        expect(page.get_by_text("movies-bert has no class 0, 1")).to_be_visible()

        other = chromium.new_page()
        visit(other, page.url)
        expect(other.get_by_text("This link asks for your upload")).to_be_visible()
        assert "dull $5" not in other.content()
        other.close()
        switch(page, "Study")
        expect(page.get_by_text("Open a folder")).to_have_count(0)
