"""The app in Chromium, against a bare Streamlit page in the same run.

An interaction lasts from the user's last click or key to the page's last change. Each is followed
by its yardstick, so that both meet the machine in the same state.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from ..data import read_sample
from ..evaluation import counterfactual
from ..explainers import explain
from .browser import APP, PATIENCE_MS, press, serving, settle, switch
from .interfaces import row, seconds, texts_by_size

Act = Callable[[Any], object]
_BARE = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("bare_page.py")]
_BARE += ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false", "--server.port"]
_WATCH = """
for (const name of ["pointerup", "keydown"])
  addEventListener(name, () => { window.acted = performance.now(); }, true);
new MutationObserver(changes => {
  // A table's canvas holds an unseen copy for screen readers, which a timer fills in later.
  const inPage = ({ target }) => target.closest?.('[data-testid="stMain"], [role="dialog"]')
    && !target.closest("canvas");
  if (changes.some(inPage)) window.changed = performance.now();
  if (!window.painted && document.querySelector(".js-plotly-plot .point, .ws-plot"))
    window.painted = performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def _visitor(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(_WATCH)
    page.goto(url)
    page.wait_for_function("window.painted", polling=200)
    settle(page)
    return page


def _first_paint(browser: Browser, url: str) -> float:
    """Until a new visitor, with nothing in the browser's cache, sees the chart."""
    page = _visitor(browser, url)
    painted = float(page.evaluate("window.painted")) / 1000
    page.close()
    return painted


def _lasts(page: Page, act: Act, each: Any) -> float:
    act(each)
    settle(page)
    lasted = float(page.evaluate("window.changed - window.acted")) / 1000
    assert lasted > 0, f"The page did not change after {each!r}."
    return lasted


def _report(name: str, pairs: Iterable[tuple[float, float]]) -> None:
    ours, yardstick = map(median, zip(*pairs, strict=True))
    row(name, ours, yardstick, ours / yardstick)


def _interactions(page: Page, bare: Page) -> None:
    rerun = partial(_lasts, bare, partial(press, bare), "Again")

    def report(name: str, act: Act, inputs: Iterable[Any]) -> None:
        _report(name, ((_lasts(page, act, each), rerun()) for each in inputs))

    def click(text: str) -> None:
        page.get_by_text(text, exact=True).first.click()

    def enter(text: str) -> None:
        page.get_by_role("textbox", name="Text", exact=True).fill(text)
        settle(page)
        page.keyboard.press("Control+Enter")

    def reopen(name: str) -> None:
        switch(page, "Dataset")
        switch(page, name)

    def open_tab(name: str) -> None:
        page.get_by_role("tab", name="Search").click()
        settle(page)
        page.get_by_role("tab", name=name).click()

    def open_or_close_a_phrase(_: object) -> None:
        close = page.get_by_role("button", name="Close", exact=True)
        (close if close.count() else page.locator('[data-pick^="open"]')).first.click()

    def open_review(id: str) -> None:
        page.locator(f'[data-pick="{id}"]').click()

    def open_sentence(place: int) -> None:
        page.locator(".ws-overview .ws-cell").nth(place).click()

    def api(text: str) -> float:
        return seconds(partial(explain, cache=False), [text])

    sizes = texts_by_size()
    for size, texts in sizes.items():
        _report(f"Fresh: {size}", ((_lasts(page, enter, t), api(t) + rerun()) for t in texts))
        report(f"Cached: {size}", enter, texts)
    _lasts(page, enter, sizes["a sentence"][0])
    report("Another view", click, ["ranked", "bars"] * 2)
    report("What if", click, ["Remove top 2", "Put back"] * 3)
    _lasts(page, click, "phrases")
    report("Between words and phrases", click, ["words", "phrases"] * 2)
    report("Opening a phrase", open_or_close_a_phrase, range(4))
    _lasts(page, click, "words")

    def flip(text: str) -> tuple[float, float]:
        _lasts(page, enter, text)
        search = seconds(partial(counterfactual, cache=False), [text])
        return _lasts(page, click, "Flip it"), search + rerun()

    _report("Fresh: Flip it", map(flip, sizes["a sentence"][1:4]))
    for name in ("Reviews", "Compare", "Study"):
        reopen(name)
        report(f"Opening {name}", reopen, [name] * 3)
        if name == "Reviews":
            ids = [review.id for review in read_sample()[1:4]]
            for id in ids:
                _lasts(page, open_review, id)
            report("A cached review", open_review, ids * 2)
            report("Another sentence of a review", open_sentence, [0, 1, 2, 0])
    for name in ("Scores", "Rankings", "Hyperparameters", "Past the thesis", "Leaderboard"):
        report(f"Study tab: {name}", open_tab, [name] * 3)
    switch(page, "Dataset")
    press(page, "Explain all")
    report("Another ranking of a survey's words", click, ["where present", "over all texts"] * 3)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        explain("Warm up. Load the model.", cache=False)
        with serving(_BARE, Path(folder)) as bare, serving(APP, Path(folder)) as app:
            row("Seconds", "wordshap", "yardstick", "ratio")
            for name, count in (("as the server starts", 1), ("later visits", 5)):
                visits = (
                    (_first_paint(browser, app.url), _first_paint(browser, bare.url))
                    for _ in range(count)
                )
                _report(f"First chart, {name}", visits)
            _interactions(_visitor(browser, app.url), _visitor(browser, bare.url))


if __name__ == "__main__":
    main()
