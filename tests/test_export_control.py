"""The app's Export control, in Chromium."""

import re

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import average_precision_score

import wordshap
from wordshap.benchmarks.browser import choose, press, settle, visit


def download(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value


def test_a_reviews_table_gives_the_score_on_the_screen(page, url):
    review = wordshap.load_dataset("sample")[0]
    visit(page, f"{url}/reviews?model=cnn-intrinsic&review={review.id}")
    press(page, "Export")
    file = download(page, "CSV")
    assert file.suggested_filename == f"{review.id}_cnn-intrinsic.csv"
    table = pd.read_csv(file.path())
    precision = average_precision_score(table["rationale"], table["value"])
    expect(page.locator(".wordshap-scores")).to_contain_text(f"Average precision {precision:.2f}")


def test_the_python_lines_write_the_figure_that_was_chosen(page, url, tmp_path, monkeypatch):
    visit(page, f"{url}/compare?text=A dull start. A great end. We left.")
    press(page, "Export")
    control = page.get_by_test_id("stPopoverBody")
    control.get_by_role("radio", name="text").click()
    settle(page)
    choose(page, "Width", "column")
    control.get_by_role("slider").last.press("ArrowLeft")
    code = control.get_by_test_id("stCode")
    expect(code).to_contain_text("view='text', width='column', sentences=(1, 2)")
    settle(page)
    expect(control.locator("img")).to_be_visible()
    file = download(page, "SVG")
    monkeypatch.chdir(tmp_path)
    exec(code.text_content().replace(".pdf", ".svg"), {})
    figures = [path.read_text() for path in (file.path(), tmp_path / file.suggested_filename)]
    assert re.findall(">([^<]+)</text>", figures[0]) == re.findall(">([^<]+)</text>", figures[1])
    assert 'width="216pt"' in figures[0] and ">great<" in figures[0] and ">left<" not in figures[0]
    assert pd.read_csv(download(page, "CSV").path())["explanation"].nunique() == 2
