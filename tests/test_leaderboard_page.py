"""The Leaderboard page in Chromium, against the API."""

import pytest
from playwright.sync_api import expect

import wordshap
from wordshap.benchmarks.browser import press, settle


def test_a_run_gives_the_apis_verdict_and_survives_a_reload(page, url):
    methods = ["occlusion", "auto-by-sentence"]
    query = "&".join(f"entrants={name}" for name in methods)
    page.goto(f"{url}/leaderboard?dataset=sample&most-texts=3&{query}")
    expect(page.get_by_role("button", name="Rank the methods")).to_be_visible()
    press(page, "Rank the methods on 3 texts")
    heading = page.get_by_role("heading", name="Which method to trust on movies-bert, from 3 texts")
    expect(heading).to_be_visible()
    board = wordshap.leaderboard("sample", "movies-bert", methods, limit=3)
    for sentence in board.verdict():
        expect(page.get_by_text(sentence, exact=True)).to_be_visible()

    page.get_by_text("equal for all").click()
    settle(page)
    page.reload()
    expect(heading).to_be_visible()
    settle(page)
    dots = page.locator(".ws-dots").first.locator("[data-value]").all()
    shown = [float(dot.get_attribute("data-value")) for dot in dots]
    expected = board.table("equal")["comprehensiveness_aopc"].tolist()
    assert shown == pytest.approx(expected, abs=1e-3)
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert wordshap.Leaderboard.load(download.value.path()).methods == methods
