"""The app in Chromium, against a bare Streamlit page in the same run.

An interaction lasts from the user's last click or key to the page's last change.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from ..explainers import explain
from .browser import APP, PATIENCE_MS, press, serving, settle, switch, type_text, visit
from .interfaces import row, seconds, texts_by_size

_BARE = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("bare_page.py")]
_BARE += ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false", "--server.port"]
_WATCH = """
for (const name of ["pointerup", "keydown"])
  addEventListener(name, () => { window.acted = performance.now(); }, true);
new MutationObserver(changes => {
  const inPage = ({ target }) => target.closest?.('[data-testid="stMain"], [role="dialog"]');
  if (changes.some(inPage)) window.changed = performance.now();
  if (!window.painted && document.querySelector(".js-plotly-plot .point"))
    window.painted = performance.now();
}).observe(document, { childList: true, subtree: true });
"""


def _visitor(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(_WATCH)
    visit(page, url)
    return page


def _first_paint(browser: Browser, url: str) -> float:
    """Until a new visitor, with nothing in the browser's cache, sees the chart."""
    page = _visitor(browser, url)
    painted = float(page.evaluate("window.painted")) / 1000
    page.close()
    return painted


def _lasts(page: Page, act: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for each in inputs:
        act(each)
        settle(page)
        times.append(page.evaluate("window.changed - window.acted") / 1000)
    return float(median(times))


def _interactions(page: Page, rerun: float) -> None:
    def report(name: str, act: Callable[[Any], object], inputs: Iterable[Any]) -> None:
        lasted = _lasts(page, act, inputs)
        row(name, lasted, rerun, lasted / rerun)

    def click(text: str) -> None:
        page.get_by_text(text, exact=True).first.click()

    def reopen(name: str) -> None:
        switch(page, "Dataset")
        switch(page, name)

    sizes = texts_by_size()
    type_text(page, "Warm up.")
    for size, texts in sizes.items():
        allowed = seconds(partial(explain, cache=False), texts) + rerun
        fresh = _lasts(page, partial(type_text, page), texts)
        row(f"Fresh: {size}", fresh, allowed, fresh / allowed)
        type_text(page, "Warm up.")
        report(f"Cached: {size}", partial(type_text, page), texts)
    type_text(page, sizes["a sentence"][0])
    report("Another view", click, ["ranked", "bars"] * 3)
    report("What if", click, ["Remove top 2", "Put back"] * 3)
    for name in ("Reviews", "Compare", "Study"):
        reopen(name)
        report(f"Opening {name}", reopen, [name] * 3)
    report("A Study tab", click, ["Scores", "Rankings", "Past the thesis", "Leaderboard"] * 2)
    switch(page, "Dataset")
    started = time.perf_counter()
    press(page, "Explain all")
    row("A survey of the sample, partly cached", time.perf_counter() - started, "", "")
    report("Another ranking of its words", click, ["where present", "over all texts"] * 3)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        explain("Warm up. Load the model.", cache=False)
        with serving(_BARE, Path(folder)) as bare, serving(APP, Path(folder)) as app:
            row("Seconds", "wordshap", "yardstick", "ratio")
            for name, count in (("First chart, first visit", 1), ("First chart, later visits", 5)):
                ours, theirs = (
                    median(_first_paint(browser, server.url) for _ in range(count))
                    for server in (app, bare)
                )
                row(name, ours, theirs, ours / theirs)
            page = _visitor(browser, bare.url)
            rerun = _lasts(page, partial(press, page), ["Again"] * 9)
            page.close()
            _interactions(_visitor(browser, app.url), rerun)


if __name__ == "__main__":
    main()
