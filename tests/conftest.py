import json
import os
import re
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import takewhile
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import wordshap
from wordshap.benchmarks.browser import APP, serving
from wordshap.charts import style
from wordshap.openmp import shorten_spinning

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
style.VALIDATE = True
shorten_spinning()


def pytest_configure(config):
    config.addinivalue_line("markers", "hub: downloads a model from the Hugging Face Hub")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("WORDSHAP_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped where no test may be: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDSHAP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("WORDSHAP_TEST_DATA")
    if not folder:
        pytest.skip("needs the real data: set WORDSHAP_TEST_DATA to the folder with movies.tar.gz")
    return Path(folder)


@pytest.fixture(scope="session")
def movies_archive(real_data):
    return real_data / "movies.tar.gz"


@pytest.fixture(scope="session")
def test_reviews(movies_archive):
    return wordshap.load_dataset(movies_archive, "test")


@pytest.fixture(scope="session")
def bert():
    return wordshap.load_model("movies-bert")


@pytest.fixture
def model_inputs(bert, monkeypatch):
    """Every row that movies-bert is asked to score during the test."""
    seen, score = [], type(bert).score

    def spy(model, rows, **more):
        if model.name == bert.name:  # it may have been loaded again since
            seen.extend(tuple(row) for row in rows)
        return score(model, rows, **more)

    monkeypatch.setattr(type(bert), "score", spy)
    return seen


@pytest.fixture
def eraser_folder(tmp_path):
    folder = tmp_path / "tiny"
    (folder / "docs").mkdir(parents=True)
    (folder / "docs" / "a.txt").write_text("it does n't work .\nwhat a dull mess .\n")
    (folder / "docs" / "b.txt").write_text("a fine film .")
    evidence = {"docid": "a.txt", "start_token": 7, "end_token": 9}
    nothing = {"docid": "a.txt", "start_token": 1, "end_token": 1}
    records = {
        "test": {
            "annotation_id": "a.txt",
            "classification": "NEG",
            "evidences": [[evidence], [nothing]],
        },
        "train": {
            "annotation_id": "b.txt",
            "classification": "POS",
            "evidences": [],
            "docids": None,
        },
    }
    for split, record in records.items():
        (folder / f"{split}.jsonl").write_text(json.dumps(record) + "\n")
    return folder


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def url(chromium, tmp_path_factory):
    """The one server that the page tests share. They leave its models and datasets as they are."""
    with serving(APP, tmp_path_factory.mktemp("server")) as server:
        yield server.url


@pytest.fixture
def page(chromium):
    """A fresh visitor, whose browser must log no problem and ask nothing of any other host."""
    context = chromium.new_context(viewport={"width": 1440, "height": 900})
    elsewhere = []
    context.route(
        re.compile(r"^https?://(?!127\.0\.0\.[12]:)"),
        lambda route: (elsewhere.append(route.request.url), route.abort()),
    )
    logged = []
    context.on(
        "console", lambda line: line.type in ("error", "warning") and logged.append(line.text)
    )
    yield context.new_page()
    context.close()
    # Once a test has stopped its server, the browser says that it is gone.
    assert list(takewhile(lambda line: "WebSocket onclose" not in line, logged)) == []
    assert elsewhere == []


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The file that a loopback server offers as ERASER Movies."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    monkeypatch.setenv("WORDSHAP_MOVIES_URL", f"http://127.0.0.1:{server.server_port}/m.tar.gz")
    yield tmp_path / "m.tar.gz"
    server.shutdown()
    server.server_close()
