"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from wordshap.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
DOWNLOADING = ("your-model.md",)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def examples():
    """A tutorial is one program. Elsewhere, each block stands by itself."""
    for page in PAGES:
        code = blocks(page, "python")
        marks = [pytest.mark.hub] if page.name in DOWNLOADING else []
        for index, program in enumerate(["".join(code)] if "tutorials" in page.parts else code):
            yield pytest.param(program, id=f"{page.stem}-{index}", marks=marks)


COMMANDS = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.mark.parametrize("code", list(examples()))
def test_examples_run_and_explain_something(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert names["e"].values.any()


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_run_and_write_their_files(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(command)[1:]) == 0 and capsys.readouterr().out
    assert all((tmp_path / name).stat().st_size for name in re.findall(r"--out (\S+)", command))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page, page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
    ]
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert links and broken == []
