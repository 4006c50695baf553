"""Starts the app on loopback, and drives it as a user would."""

import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def serving(command, folder, **environment):
    """Yield the URL of the server that ``command`` and a port start. It must log no traceback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log, url = folder / f"server-{port}.log", f"http://127.0.0.1:{port}"
    settings = {"WORDSHAP_HOME": str(folder / "home"), "STREAMLIT_SERVER_HEADLESS": "true"}
    with log.open("w") as output:
        server = subprocess.Popen(
            [*map(str, command), str(port)],
            cwd=folder,
            env=os.environ | settings | environment,
            stdout=output,
            stderr=output,
        )
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health"):
                break
            time.sleep(0.1)
        yield url
    finally:
        server.kill()
        server.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def settle(page):
    """Wait until the page has stayed idle for a moment."""
    app, idle = page.get_by_test_id("stApp"), 0
    while idle < 4:
        page.wait_for_timeout(120)
        idle += 1
        if app.get_attribute("data-test-script-state") != "notRunning":
            expect(app).to_have_attribute("data-test-script-state", "notRunning")
            idle = 0
    expect(page.get_by_test_id("stException")).to_have_count(0)


def visit(page, url):
    page.goto(url)
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    settle(page)


def switch(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def type_text(page, text):
    page.get_by_role("textbox", name="Text").fill(text)
    page.get_by_role("button", name="Explain").click()
    settle(page)


def box(page, label):
    widgets = page.locator("[data-testid=stSelectbox], [data-testid=stMultiSelect]")
    return widgets.filter(has=page.get_by_text(label, exact=isinstance(label, str))).first


def choose(page, label, option):
    field = box(page, label).get_by_role("combobox")
    field.click()
    field.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def traces(page, name, chart=0):
    """The traces called ``name``, as the browser's own Plotly holds them."""
    figure = page.locator(".js-plotly-plot").nth(chart)
    return figure.evaluate("(plot, name) => plot.data.filter(trace => trace.name === name)", name)


def heights(page, name, chart=0):
    return [y for trace in traces(page, name, chart) for y in trace["y"]]


def labels(page, chart=0):
    return page.locator(".js-plotly-plot").nth(chart).locator(".bartext").all_text_contents()
