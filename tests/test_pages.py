"""Whole journeys through the app in Chromium, checked against the API."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

import wordshap
from wordshap.benchmarks.browser import (
    bars,
    choose,
    labels,
    press,
    settle,
    switch,
    type_text,
    values,
    visit,
)
from wordshap.evaluation import rationale_scores
from wordshap.pages import compare
from wordshap.pages.widgets import opening
from wordshap.pages.widgets.opening import EXAMPLE

NOISY_BUDGET = 60
SONGS = (
    "The plot makes very little sense, but the songs are so good that I left the cinema smiling."
)


def assert_shows(page, explanation, chart=0, panel=0):
    np.testing.assert_allclose(values(page, chart, panel), explanation.values, atol=1e-4)


def screen(page):
    """What the user sees: every bar, every sentence and what is in every control."""
    expect(page.locator(".ws-bars").first).to_be_visible()
    settle(page)
    expect(page.locator('[data-testid^="stSkeleton"]')).to_have_count(0)  # widgets load lazily
    main = page.get_by_test_id("stMain")
    fields = main.locator("input:visible, textarea").evaluate_all("all => all.map(f => f.value)")
    return main.inner_text(), fields, values(page), page.locator(".ws-struck").count()


def make_link(page):
    press(page, "Export")
    press(page, "Make a link")
    link = page.get_by_test_id("stCode").first.text_content()
    page.keyboard.press("Escape")
    return link


def advanced(page, label, option):
    page.get_by_role("button", name="Advanced").click()
    choose(page, label, option)
    page.keyboard.press("Escape")


def search(page, words):
    page.get_by_role("textbox", name="Search").fill(words)
    page.keyboard.press("Enter")
    settle(page)


def test_each_action_is_one_step_that_back_forward_and_reload_restore(page, url):
    visit(page, url)
    actions = [
        lambda: type_text(page, SONGS),
        lambda: press(page, "Refine"),
        lambda: bars(page).nth(12).click(),
        lambda: advanced(page, "Scale", "log-odds"),
        lambda: switch(page, "Reviews"),
        lambda: search(page, "film"),
        lambda: press(page, "Next"),
        lambda: switch(page, "Compare"),
    ]
    screens = [screen(page)]
    for act in actions:
        entries = page.evaluate("history.length")
        act()
        screens.append(screen(page))
        assert screens[-1] != screens[-2]
        assert page.evaluate("history.length") == entries + 1
        assert "songs" not in page.url and "film" not in page.url

    page.reload()  # a new session on the server, which knows nothing of the steps before
    assert screen(page) == screens[-1]
    for earlier in reversed(screens[:-1]):
        page.go_back()
        assert screen(page) == earlier
    for later in screens[1:5]:
        page.go_forward()
        assert screen(page) == later

    # The control in the closed popover must not bring its value back with the next action.
    page.go_back()
    settle(page)
    advanced(page, "Scale", "log-odds")
    page.go_back()
    settle(page)
    press(page, "Put back")
    assert screen(page) == screens[2]


def test_a_link_holds_refine_and_what_if_and_typed_text_only_on_request(page, chromium, url):
    visit(page, f"{url}?removal=delete")
    text = "50% <b>Good</b> $1 & $2 *x* :red[y] 👍🏿 fun?"
    type_text(page, text)
    assert labels(page) == list(wordshap.data.as_document(text).words)
    press(page, "Refine")
    bars(page).nth(1).click()
    seen = screen(page)
    link = make_link(page)
    assert "fun" in link and "fun" not in page.url

    other = chromium.new_page()
    visit(other, link)
    assert screen(other) == seen and "fun" not in other.url
    other.reload()
    assert screen(other) == seen
    other.close()

    other = chromium.new_page()
    visit(other, page.url)
    expect(other.get_by_text("copied without what was typed")).to_be_visible()
    expect(other.get_by_role("textbox", name="Text")).to_have_value(EXAMPLE)
    expect(other.locator(".ws-struck")).to_have_count(0)
    other.close()

    switch(page, "Reviews")
    assert "fun" not in make_link(page)


def test_several_models_explain_one_class_or_say_that_they_lack_it(page, url):
    text = "Not good , not good"
    visit(page, f"{url}?text={text}&models=movies-bert&models=tweets-bert&class=as+predicted")
    first = wordshap.explain(text)
    assert_shows(page, first)
    assert_shows(page, wordshap.explain(text, "tweets-bert", target=first.target), chart=1)
    choose(page, "Class", "neutral")
    expect(page.get_by_text("movies-bert has no class neutral")).to_be_visible()
    expect(page.locator(".ws-bars")).to_have_count(1)
    assert_shows(page, wordshap.explain(text, "tweets-bert", target="neutral"))

    press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert json.loads(download.value.path().read_bytes())["target"] == "neutral"
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="ranked").click()
    expect(page.locator(".js-plotly-plot .point")).to_have_count(5)
    type_text(page, " \n ")
    expect(page.get_by_text("Please give some text")).to_be_visible()


def test_what_if_on_a_phone_by_keyboard(page, url, bert):
    page.set_viewport_size({"width": 400, "height": 700})
    visit(page, f"{url}?text={SONGS}")
    for cell in bars(page).all():
        box = cell.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 400

    page.get_by_role("button", name="Export").focus()
    page.keyboard.press("Tab")
    for _ in range(12):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    answer = page.locator(".wordshap-changes")
    deleted = bert.predict([SONGS.replace(" good", "")])[0, 1]
    masked = wordshap.what_if(SONGS, remove=[12], removal="mask")[1]
    target = wordshap.explain(SONGS).target
    if target == "negative":
        deleted, masked = 1 - deleted, 1 - masked
    expect(answer).to_contain_text(re.compile(f"deleted.*→ {deleted:.1%}.*masked.*{masked:.1%}"))
    expect(answer).to_be_in_viewport(ratio=1)
    settle(page)
    page.keyboard.press("Space")  # the focus has stayed on the word
    expect(answer).to_have_count(0)

    page.get_by_role("button", name="Export").press("Enter")
    expect(page.get_by_role("button", name="Make a link")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("stPopoverBody").locator(":focus")).to_have_count(1)
    page.keyboard.press("Escape")

    edit = page.get_by_text("Edit", exact=True)
    edit.click()
    page.get_by_role("textbox", name="Edited text").fill("The plot is awful.")
    page.keyboard.press("Control+Enter")
    expect(answer).to_contain_text("predicts negative")
    for count in (0, 1):  # the rewrite outlives the switch
        edit.click()
        expect(answer).to_have_count(count)
    after = wordshap.explain("The plot is awful.", target=target).values
    settle(page)
    assert [value for value in values(page, 1, panel=1) if value] == pytest.approx(after, abs=1e-4)


def test_what_is_struck_by_sentence_is_what_is_removed(page, url, bert):
    visit(page, f"{url}?text=The cast is wonderful. It rained.&unit=sentence&class=positive")
    press(page, "Remove top 1 sentence")
    expect(page.locator(".ws-struck .ws-label")).to_have_text(["The cast is wonderful."])
    left = bert.predict(["It rained."])[0, 1]
    expect(page.locator(".wordshap-changes")).to_contain_text(f"→ {left:.1%}")


def test_reading_a_review_and_comparing_the_twins_on_it(page, url):
    review = max(wordshap.load_dataset("sample"), key=lambda each: len(each.words))
    visit(page, f"{url}/reviews?model=cnn-intrinsic")
    page.locator(f'.ws-row[data-pick="{review.id}"]').click()
    open_row = page.locator('.ws-row[aria-current="true"]')
    expect(open_row).to_contain_text(review.text[:20])
    settle(page)
    expect(page.locator(".ws-passage").first).to_be_in_viewport()
    page.locator(".ws-passage").nth(4).click()
    settle(page)
    words = slice(*review.sentences[4])
    assert labels(page) == list(review.words[words])
    expect(bars(page).first).to_be_in_viewport()
    kept = wordshap.load_model("cnn-intrinsic").rationale(review)
    marked = '.ws-bars [data-mark="{}"][style*="width:100%"]'
    expect(page.locator(marked.format("Generator"))).to_have_count(sum(kept[words]))

    entries = page.evaluate("history.length")
    switch(page, "Compare with its twin")
    assert page.evaluate("history.length") == entries + 1
    expect(page.get_by_test_id("stMetric").first).to_contain_text(f"True label{review.label}")
    page.locator(".ws-overview .ws-cell").nth(4).click()
    settle(page)
    expect(page.locator(marked.format("First generator"))).to_have_count(sum(kept[words]))
    first, second = (
        wordshap.explain(review, name, target=review.label)
        for name in ("cnn-intrinsic", "cnn-zero_intrinsic")
    )
    gap = first.values - second.values
    np.testing.assert_allclose(values(page, panel=2), gap[words], atol=1e-4)
    tau = stats.kendalltau(first.values, second.values).statistic
    expect(page.get_by_test_id("stMetricValue").last).to_have_text(f"{tau:.2f}")

    choose(page, "Review", wordshap.load_dataset("sample")[0].id)
    switch(page, "Reviews")
    expect(open_row).to_contain_text(review.id)


def test_a_wrong_prediction_has_one_class_for_chart_scores_and_export(page, url):
    model = wordshap.load_model("cnn-intrinsic")
    sample = wordshap.load_dataset("sample")
    guesses = [model.labels[row.argmax()] for row in model.predict(sample)]
    review, guess = next(
        pair for pair in zip(sample, guesses, strict=True) if pair[0].label != pair[1]
    )
    visit(page, f"{url}/reviews?model=cnn-intrinsic&review={review.id}")
    for choice, target in (("Prediction", guess), ("Label", review.label)):
        page.get_by_role("radio", name=choice).click()
        e = wordshap.explain(review, model, target=target)
        precision = rationale_scores(e, review)["average_precision"]
        expect(page.locator(".wordshap-scores")).to_contain_text(
            re.compile(f"for {target} .*Average precision {precision:.2f}")
        )
        expect(page.get_by_text(f"against {target}", exact=True)).to_be_visible()
        press(page, "Export")
        expect(page.get_by_test_id("stCode")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="JSON").click()
        assert json.loads(download.value.path().read_bytes())["target"] == target
        page.keyboard.press("Escape")
        settle(page)


def test_comparing_methods_leaves_the_method_out_of_advanced(page, url):
    text = "A dull start but a great end"
    visit(page, f"{url}/compare?text={text}&two=methods&first=lstm-intrinsic&method2=occlusion")
    assert_shows(page, wordshap.explain(text, "lstm-intrinsic", method="occlusion"), panel=1)
    press(page, "Advanced")
    expect(page.get_by_test_id("stPopoverBody").get_by_text("Removal")).to_be_visible()
    expect(page.get_by_test_id("stPopoverBody").get_by_text("Method")).to_have_count(0)


def test_phrases_open_into_their_words(page, url):
    visit(page, url)
    page.get_by_role("radio", name="phrases").click()
    e = wordshap.explain(EXAMPLE, unit="phrase", interactions=True)
    expect(bars(page)).to_have_count(len(e.words))
    assert_shows(page, e)
    place, (first, stop) = max(enumerate(e.inner_ranges), key=lambda item: np.ptp(item[1]))
    bars(page).nth(place).click()
    expect(page.locator(".ws-inside .ws-label")).to_have_text(e.inner.words[first:stop])
    shown = values(page)[place : place + stop - first]
    np.testing.assert_allclose(shown, e.inner.values[first:stop], atol=1e-4)
    press(page, "Strike all")
    expect(page.locator(".wordshap-changes")).to_contain_text(f"With {stop - first} words deleted")
    press(page, "Close")
    assert labels(page) == list(e.words)

    switch(page, "Compare")
    sums = [sum(values(page, panel=panel)) for panel in range(3)]
    assert sums[0] - sums[1] == pytest.approx(sums[2], abs=1e-4)
    expect(page.get_by_text("These are the phrases of")).to_be_visible()


def test_compare_opens_on_twins_that_differ():
    first = wordshap.explain(compare.EXAMPLE, "cnn-intrinsic")
    second = wordshap.explain(compare.EXAMPLE, "cnn-zero_intrinsic", target=first.target)
    assert sum(first.kept) < 0.7 * sum(second.kept)
    assert stats.kendalltau(first.values, second.values).statistic < 0.6


def test_noise_is_not_shown_as_a_result(page, url):
    review = max(wordshap.load_dataset("sample"), key=lambda each: len(each.words))
    e = wordshap.explain(review, budget=NOISY_BUDGET, removal="delete")
    assert e.finest_trusted.unit == "sentence"
    visit(page, f"{url}/reviews?review={review.id}&budget={NOISY_BUDGET}&removal=delete")
    expect(page.get_by_text("so this shows sentences")).to_be_visible()
    expect(bars(page)).to_have_count(1)
    bars(page).click()
    expect(page.get_by_role("button", name="Close", exact=True)).to_be_visible()
    first, stop = e.sentences[np.abs(e.by_sentence.values).argmax()]
    assert labels(page) == list(e.words[first:stop])
    faded = e.sign_unknown[first:stop].sum()
    assert page.locator(".ws-bars .ws-unsure").count() == faded > 0


def test_one_button_finds_the_smallest_flip(page, url):
    visit(page, url)
    press(page, "Flip it")
    found = wordshap.counterfactual(EXAMPLE)
    expect(page.locator(".ws-struck .ws-label")).to_have_text([edit.word for edit in found.edits])
    answer = page.locator(".wordshap-changes")
    for part in (found.describe(), found.text, f"now predicts {found.predicted}"):
        expect(answer).to_contain_text(part)
    bars(page).first.click()  # from here on the user strikes words again
    expect(answer).to_contain_text(f"With {len(found.edits) + 1} words deleted")
    page.go_back()
    expect(answer).to_contain_text(found.describe())


def test_a_long_explanation_can_be_stopped(page, url):
    review = max(wordshap.load_dataset("sample"), key=lambda each: len(each.words))
    page.goto(f"{url}/reviews?review={review.id}&budget=20000")
    page.get_by_test_id("stMain").get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    settle(page)
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_the_stored_opening_example_is_what_the_model_gives():
    """If this fails, run `python -m wordshap.pages.widgets.opening`."""
    stored, computed = opening.stored(), opening.computed()
    for name in ("values", "errors", "probabilities", "base_value"):
        np.testing.assert_allclose(getattr(stored, name), getattr(computed, name), atol=1e-3)
    assert (stored.settings, stored.revision) == (computed.settings, computed.revision)


def test_the_opening_page_imports_no_heavy_library():
    program = (
        "import sys, wordshap.app, wordshap.pages.explain as page;"
        "page.results.opening.stored();"
        "print(*{'torch', 'pandas', 'scipy', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
