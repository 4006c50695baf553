"""Ten browsers at once on one server, on loopback, while an eleventh runs a long job.

It fails if a page shows an error, or values other than those that its text gets alone.
"""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from ..data import read_sample
from ..explainers import explain
from .browser import APP, PATIENCE_MS, VISITED, serving, settle, type_text, values, visit
from .samples import sentences

_VISITORS, _ROUNDS = 10, 2
_LONG_JOB = "?budget=3000"


def _peak_megabytes(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def _round(pages: list[Page], texts: list[str]) -> list[float]:
    """Each visitor's wait, from its key press until its own text is shown explained."""
    for page, text in zip(pages, texts, strict=True):
        page.get_by_role("textbox", name="Text", exact=True).fill(text)
        page.evaluate(
            """text => { window.waited = null; let pressed;
              addEventListener("keydown", () => { pressed = performance.now(); }, true);
              const timer = setInterval(() => {
                const done = document.querySelectorAll("[data-picks] .ws-label");
                const shown = [...done].map(label => label.textContent).join("");
                if (shown !== text.replace(/\\s/g, "")) return;
                window.waited = performance.now() - pressed; clearInterval(timer);
              }, 50); }""",
            text,
        )
    for page in pages:
        page.keyboard.press("Control+Enter")
    waits = (
        page.wait_for_function("window.waited", polling=500, timeout=PATIENCE_MS) for page in pages
    )
    return [wait.json_value() / 1000 for wait in waits]


def main() -> None:
    texts = [sentence.text for sentence in sentences(_VISITORS * _ROUNDS)]
    alone = {text: explain(text, cache=False).values for text in texts}
    reviews = " ".join(review.text for review in read_sample())
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(APP, Path(folder), VISITED) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        busy, *pages = (browser.new_page() for _ in range(_VISITORS + 1))
        for page in (busy, *pages):
            visit(page, server.url + _LONG_JOB * (page is busy))
        print(f"With every visitor in: {_peak_megabytes(server.pid)} MB")
        for number, situation in enumerate(("Ten at once", "Ten at once, beside a long job")):
            if number:
                type_text(busy, reviews, wait=False)
                time.sleep(2)
            own = texts[number * _VISITORS :][:_VISITORS]
            waits = _round(pages, own)
            assert not number or busy.get_by_role("progressbar").count(), "the long job ended early"
            for page, text in zip(pages, own, strict=True):
                settle(page)
                np.testing.assert_allclose(values(page), alone[text], atol=1e-5)
                expect(page.get_by_test_id("stAlert")).to_have_count(0)
            print(f"{situation}: median wait {median(waits):.1f} s, longest {max(waits):.1f} s")
        print(f"All values are those of each text alone. Peak: {_peak_megabytes(server.pid)} MB")


if __name__ == "__main__":
    main()
