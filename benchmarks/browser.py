"""Starts the app on loopback, and drives it as a user would. The page tests use this too."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Locator, Page, expect

_SCRIPT = str(Path(__file__).parents[1] / "app.py")
APP = [sys.executable, "-m", "wordshap.cli", "app", "--port"]
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", _SCRIPT, "--server.port"]
VISITED = "127.0.0.2"
"""A loopback address on which the app treats everyone as a visitor from elsewhere."""
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)

# This waits inside the page: Playwright's polling would take a core from the work under way.
_IDLE = """patience => new Promise((resolve, reject) => {
  const app = document.querySelector('[data-testid="stApp"]');
  let timer;
  const restart = () => {
    clearTimeout(timer);
    if (app.dataset.testScriptState === "notRunning") timer = setTimeout(resolve, 480);
  };
  new MutationObserver(restart).observe(app, { attributeFilter: ["data-test-script-state"] });
  restart();
  setTimeout(reject, patience, new Error("The page is still working."));
})"""


class Server(NamedTuple):
    url: str
    pid: int


@contextmanager
def serving(
    command: Sequence[Any], folder: Path, host: str | None = None, base: str = ""
) -> Iterator[Server]:
    """The server that ``command`` and a port start. It must log no traceback or warning.

    ``host`` and ``base`` are its address and its base path, if they are not the default ones.
    """
    with socket.socket() as probe:
        probe.bind((host or "127.0.0.1", 0))
        address, port = probe.getsockname()
    log, url = folder / f"server-{port}.log", f"http://{address}:{port}{base}"
    settings = {"WORDSHAP_HOME": str(folder / "home"), "STREAMLIT_SERVER_HEADLESS": "true"}
    arguments = [*map(str, command), str(port)]
    if host:
        arguments += ["--server.address" if "streamlit" in arguments else "--host", host]
    if base:
        settings["STREAMLIT_SERVER_BASE_URL_PATH"] = base
    with log.open("w") as output:
        server = subprocess.Popen(
            arguments, cwd=folder, env=os.environ | settings, stdout=output, stderr=output
        )
    try:
        while True:
            assert server.poll() is None, log.read_text()
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health"):
                break
            time.sleep(0.03)
        yield Server(url, server.pid)
    finally:
        server.kill()
        server.wait()
    assert not any(word in log.read_text() for word in ("Traceback", "Warning")), log.read_text()


def settle(page: Page) -> None:
    """Wait until the page has stayed idle for a moment."""
    page.get_by_test_id("stApp").wait_for()
    page.evaluate(_IDLE, PATIENCE_MS)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def visit(page: Page, url: str) -> None:
    page.goto(url)
    expect(page.locator(".ws-chart, .ws-reliance, .ws-dots, .js-plotly-plot").first).to_be_visible()
    settle(page)


def switch(page: Page, name: str) -> None:
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).first.click()
    settle(page)


def type_text(page: Page, text: str, wait: bool = True) -> None:
    page.get_by_role("textbox", name="Text", exact=True).fill(text)
    page.keyboard.press("Control+Enter")
    if wait:
        settle(page)


def choose(page: Page, label: str, option: str) -> None:
    widgets = page.locator("[data-testid=stSelectbox], [data-testid=stMultiSelect]")
    field = widgets.filter(has=page.get_by_text(label, exact=True)).first.get_by_role("combobox")
    field.click()
    field.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def traces(page: Page, name: str, chart: int = 0) -> Any:
    """The traces called ``name``, as the browser's own Plotly holds them."""
    figure = page.locator(".js-plotly-plot").nth(chart)
    return figure.evaluate("(plot, name) => plot.data.filter(trace => trace.name === name)", name)


def heights(page: Page, name: str, chart: int = 0) -> list[float]:
    return [y for trace in traces(page, name, chart) for y in trace["y"]]


def bars(page: Page, chart: int = 0) -> Locator:
    """The cells of a chart of word bars."""
    return page.locator(".ws-bars").nth(chart).locator(".ws-cell")


def values(page: Page, chart: int = 0, panel: int = 0) -> list[float]:
    """The values that a chart of word bars shows."""
    plots = bars(page, chart).locator(f".ws-plot:nth-child({panel + 1})")
    return list(plots.evaluate_all("plots => plots.map(plot => Number(plot.dataset.value))"))


def labels(page: Page, chart: int = 0) -> list[str]:
    return bars(page, chart).locator(".ws-label").all_text_contents()
