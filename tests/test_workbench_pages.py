"""One's own data and models in Chromium: on one's own machine, and as a visitor."""

import shutil

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

import wordshap
from wordshap.benchmarks.browser import (
    APP,
    choose,
    press,
    serving,
    settle,
    visit,
)
from wordshap.data import stored_datasets
from wordshap.study import shipped

TICKETS = (
    "Tickets\n\nAsk;Mood\nA dull $5 *film*;0\nWonderful cast;1\nDull, so dull;0\n<b>Awful</b>;1\n"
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
        words = page.locator(".ws-reliance section").first.locator("[data-pick]")
        assert words.evaluate_all(
            "rows => rows.map(r => Number(r.dataset.value))"
        ) == pytest.approx(top.loc[top["class"] == "negative", "reliance"].tolist(), abs=1e-4)

        texts, cells = page.locator(".wordshap-text"), page.locator(".ws-confusion td")
        cells.nth(1).click()
        expect(page.get_by_text("There is no such text")).to_be_visible()
        settle(page)
        cells.nth(2).click()
        expect(texts).to_have_text(["<b>Awful</b>"])
        settle(page)
        page.get_by_role("link", name="Open").click()
        expect(page.get_by_text("labelled positive, wrongly predicted negative")).to_be_visible()
        page.go_back()
        expect(page.get_by_text("Right on 3 of 4")).to_be_visible()
        expect(texts).to_have_text(["<b>Awful</b>"])
        settle(page)

        words.first.click()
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
        visit(page, f"{url}/reviews?dataset=movies&model=lstm-intrinsic&review=negR_100.txt")
        expect(page.get_by_text("This link asks for movies")).to_be_visible()
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("Could not download")).to_be_visible()
        shutil.copyfile(movies_archive, mirror)
        page.get_by_role("button", name="Download ERASER Movies").click()
        expect(page.get_by_text("199 reviews of the test split.")).to_be_visible()
        expect(page.get_by_text("negR_100.txt · labelled negative")).to_be_visible()
        settle(page)

        open_row = page.locator('.ws-row[aria-current="true"]')
        scores = shipped.model_scores("lstm-intrinsic").set_index("id")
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


def test_a_sheet_a_header_row_and_an_encoding_can_be_chosen(page, tmp_path):
    workbook = Workbook()
    for row in (["text"], ["From the first sheet"]):
        workbook.active.append(row)
    second = workbook.create_sheet("Second")
    for row in (["text", "label"], ["Review", "Sentiment"], ["A fine film", "positive"]):
        second.append(row)
    workbook.save(tmp_path / "book.xlsx")
    (tmp_path / "russian.csv").write_bytes("text\nОтличный фильм\n".encode("cp1251"))

    def add():
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)

    with serving(APP, tmp_path) as (url, _):
        page.goto(f"{url}/dataset")
        press(page, "Add data")
        page.locator("input[type=file]").set_input_files(tmp_path / "book.xlsx")
        choose(page, "Sheet", "Second")
        page.get_by_role("spinbutton", name="Header row").fill("2")
        page.keyboard.press("Enter")
        settle(page)
        add()
        press(page, "Add data")
        page.locator("input[type=file]").set_input_files(tmp_path / "russian.csv")
        expect(page.get_by_role("dialog").get_by_text("is not Unicode")).to_be_visible()
        choose(page, "Encoding", "Cyrillic")
        add()
    with pytest.warns(UserWarning, match="book.xlsx"):
        (review,) = wordshap.load_dataset("book")
    assert (review.text, review.label) == ("A fine film", "positive")
    assert [example.text for example in wordshap.load_dataset("russian")] == ["Отличный фильм"]
