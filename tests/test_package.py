"""The wheel holds all that the app needs, and works away from the checkout."""

import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from wordshap.benchmarks.browser import serving, switch, visit

ROOT = Path(__file__).parents[1]
NOT_SHIPPED = ("tests/", "benchmarks/", "docs/", ".ci/")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The tracked files' names, and a folder with their wheel unpacked in it."""
    folder = tmp_path_factory.mktemp("wheel")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    for name in tracked:
        (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, folder / "source" / name)
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run(
        [sys.executable, "-c", build], cwd=folder / "source", check=True, capture_output=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return tracked, folder / "site"


def test_the_wheel_adds_one_name_and_omits_nothing(installed):
    tracked, site = installed
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"wordshap"}
    wanted = [
        n for n in tracked if not n.startswith(NOT_SHIPPED) and ("/" in n or n.endswith(".py"))
    ]
    assert [name for name in wanted if not (site / "wordshap" / name).exists()] == []
    assert sum((ROOT / name).stat().st_size for name in tracked) < 50_000_000


def test_the_wheel_explains_and_serves(installed, tmp_path, page, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed[1]))
    code = "import wordshap.cli as c; assert '/site/' in c.__file__; c.main()"
    command = [sys.executable, "-c", code]
    printed = subprocess.check_output([*command, "explain", "Awful.", "--json"], cwd=tmp_path)
    assert json.loads(printed)["target"] == "negative"
    with serving([*command, "app", "--port"], tmp_path) as (url, _):
        visit(page, url)
        switch(page, "Study")
        expect(page.get_by_role("heading", name="The thesis's finding")).to_be_visible()
    assert f"URL: {url}" in next(tmp_path.glob("server-*.log")).read_text()


def test_the_server_is_private_by_default():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
