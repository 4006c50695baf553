"""One's own data in Chromium: on one's own machine, and as a visitor."""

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

TICKETS = (
    "Tickets\n\nAsk;Mood\nA dull $5 *film*;0\nWonderful <b>cast</b>;1\nDull, so dull;0\nAwful;1\n"
)


def upload(page, path):
    press(page, "Add data")
    page.locator("input[type=file]").set_input_files(path)
    choose(page, "Text column", "Ask")
    choose(page, "Label column", "Mood")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("left out as a title")).to_be_visible()
    settle(page)


@pytest.fixture
def tickets(tmp_path):
    (tmp_path / "*my* $tickets$.csv").write_text(TICKETS)
    return tmp_path / "*my* $tickets$.csv"


@pytest.mark.filterwarnings("ignore:.*a title above")
def test_from_a_spreadsheet_to_a_figure(page, tmp_path, tickets):
    with serving(APP, tmp_path) as (url, _):
        page.goto(f"{url}/dataset")
        page.get_by_role("button", name="Explain all 20").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        settle(page)

        upload(page, tickets)
        expect(page.get_by_text("*my* $tickets$.csv: left out")).to_be_visible()
        press(page, "Match labels")
        choose(page, "0", "negative")
        choose(page, "1", "positive")
        page.keyboard.press("Escape")
        press(page, "Explain all 4")
        expect(page.get_by_text("Right on 3 of 4")).to_be_visible()
        settle(page)
        (name,) = stored_datasets()
        top = wordshap.survey(wordshap.load_dataset(name)).top_words()
        shown = traces(page, "negative")[0]["x"]
        assert shown == pytest.approx(
            top.loc[top["class"] == "negative", "reliance"].tolist(), abs=1e-5
        )

        texts = page.locator(".wordshap-text")
        page.locator(".js-plotly-plot").nth(1).locator(".point").nth(2).click(force=True)
        expect(texts).to_have_text(["Awful"])
        settle(page)
        page.locator(".js-plotly-plot .point").first.click(force=True)
        expect(texts).to_have_count(2)
        assert set(texts.all_text_contents()) == {"A dull $5 *film*", "Dull, so dull"}
        press(page, "Export")
        with page.expect_download() as download:
            page.get_by_role("button", name="SVG").click()
        assert "dull (2)" in download.value.path().read_text()
        page.keyboard.press("Escape")

        first = texts.first.text_content()
        page.locator("[class*=st-key-open-] button").first.click()
        expect(page.get_by_text("labelled negative · ")).to_be_visible()
        expect(texts).to_have_text([first])


def test_a_visitor_names_no_path_starts_no_download_and_sees_no_other_upload(
    page, chromium, tmp_path, tickets
):
    with serving(APP, tmp_path, VISITED) as (url, _):
        visit(page, f"{url}/reviews?model={tmp_path}&removal=infill")
        expect(page.get_by_text("which is not here")).to_be_visible()
        assert "model=movies-bert" in page.url and "infill" not in page.url
        press(page, "Advanced")
        expect(page.get_by_text("Seed")).to_be_visible()
        for control in ("Download ERASER Movies", "Add a model"):
            expect(page.get_by_text(control)).to_have_count(0)
        page.keyboard.press("Escape")
        press(page, "Add data")
        expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_count(0)
        page.get_by_role("button", name="Close").click()
        upload(page, tickets)
        expect(page.locator(".wordshap-text")).to_have_text("A dull $5 *film*")
        assert stored_datasets() == []

        other = chromium.new_page()
        visit(other, page.url)
        expect(
            other.get_by_text("This link asks for your upload, which is not here")
        ).to_be_visible()
        assert "dull $5" not in other.content()
        other.close()
        switch(page, "Study")
        expect(page.get_by_text("Open a folder")).to_have_count(0)
