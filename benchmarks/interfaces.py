"""One fresh explanation through the API, the command line and the page. Needs Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

from ..data import read_sample
from ..explainers import explain
from .cases import sentences

_PORT = "8591"
_COMMAND = [sys.executable, "-m", "wordshap.cli"]
_WAIT_MS = 120_000


def _median_seconds(run: Callable[[str], object], texts: list[str]) -> str:
    seconds = []
    for text in texts:
        started = time.perf_counter()
        run(text)
        seconds.append(time.perf_counter() - started)
    return f"{median(seconds):.2f} s"


def _command_line(text: str) -> None:
    subprocess.run([*_COMMAND, "explain", text, "--no-cache"], check=True, capture_output=True)


def _typed(page: Page, text: str) -> None:
    page.get_by_role("textbox", name="Text").fill(text)
    page.keyboard.press("Control+Enter")
    shown = "text => document.querySelector('.wordshap-text')?.textContent === text"
    page.wait_for_function(shown, arg=text, timeout=_WAIT_MS)


def main() -> None:
    ranked = [review.text for review in sorted(read_sample(), key=lambda each: len(each.spans))]
    sizes = {
        "a sentence": [sentence.text for sentence in sentences(5)],
        "about 550 words": ranked[-5:-2],
        "about 2,300 words": ranked[-1:],
    }
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ |= {"WORDSHAP_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
        server = subprocess.Popen([*_COMMAND, "app", "--port", _PORT], stdout=subprocess.DEVNULL)
        try:
            explain("Warm up. While the server starts.", cache=False)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{_PORT}")
            expect(page.locator(".js-plotly-plot .bartext").first).to_be_visible(timeout=_WAIT_MS)
            _typed(page, "Warm up.")
            print("| Text | API | Page | Page, cached | Command line, cold |")
            typed = partial(_typed, page)
            for size, texts in sizes.items():
                cells = [_median_seconds(partial(explain, cache=False), texts)]
                for _ in ("fresh", "cached"):
                    cells.append(_median_seconds(typed, texts))
                    typed("Warm up.")
                cells.append(_median_seconds(_command_line, texts[:3]))
                print(f"| {size} | {' | '.join(cells)} |", flush=True)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
