"""Plain text, forms of rationale, chosen columns, label names, limits, and what is stored."""

import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from itertools import compress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordshap
from wordshap import WordshapError, load_dataset
from wordshap.data import (
    Choices,
    Limits,
    add_dataset,
    as_document,
    preview_table,
    read_dataset,
    stored_datasets,
)
from wordshap.data.rationales import Unreadable, read_marks
from wordshap.models import model_folders

TEXT = "Slow, dull and long."


def read_rationale(document, cell):
    flags = document.covered_by(read_marks(document.text, cell))
    return flags if any(flags) else None


@pytest.mark.parametrize(
    "cell",
    [
        '["dull", "LONG"]',
        "[[6, 10], [15, 19]]",
        "[(6, 10), (15, 19)]",
        "6-10; 15-19",
        '[[6.0, 10.0], ["15", "19"]]',
        '[{"start": 6, "end": 10}, {"start": 15, "end": 19, "label": "x"}]',
        "[0, 0, 1, 0, 1, 0]",
        "[0 0 1 0 1 0]",
        "0,0,1,0,1,0",
        "[False, False, True, False, True, False]",
    ],
)
def test_forms_of_a_rationale(cell):
    document = as_document(TEXT)
    assert list(compress(document.words, read_rationale(document, cell))) == ["dull", "long"]


def test_flags_may_follow_white_space_and_may_mark_nothing():
    document = as_document(TEXT)
    assert list(compress(document.words, read_rationale(document, "1 0 0 0"))) == ["Slow", ","]
    assert read_rationale(document, "[0, 0, 0, 0]") is read_rationale(document, "[]") is None


@pytest.mark.parametrize(
    ("rationale", "cause"),
    [([0, 1, 1], "one 0 or 1 for each word"), ([[3, 99]], "outside the text"), ("fun", "not part")],
)
def test_a_rationale_that_does_not_fit_is_reported_with_its_row(tmp_path, rationale, cause):
    (tmp_path / "t.jsonl").write_text("\n" + json.dumps({"text": TEXT, "rationale": rationale}))
    with pytest.warns(UserWarning, match=f"{cause}.*row 2"):
        assert load_dataset(tmp_path / "t.jsonl")[0].rationale is None


@given(st.text('01 9,-:[](){}"start'))
def test_any_cell_gives_a_flag_a_word_or_a_cause(cell):
    try:
        flags = read_rationale(as_document(TEXT), cell)
    except Unreadable as cause:
        assert str(cause)
    else:
        assert flags is None or (len(flags) == 6 and any(flags))


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20))))
def test_covered_words_are_those_that_overlap_a_span(marks):
    document = as_document(TEXT)
    expected = [any(max(a, c) < min(b, d) for c, d in marks) for a, b in document.spans]
    assert list(document.covered_by(marks)) == expected


def test_plain_text_is_a_text_a_line(tmp_path):
    lines = ['Well, "fine; I guess', "NA", "café"]
    (tmp_path / "t.txt").write_bytes("\r\n\r\n".join(lines).encode("cp1252"))
    assert [example.text for example in load_dataset(tmp_path / "t.txt")] == lines
    lines = ["Hello", "Thanks, message, received", "Fine", "Good"]
    (tmp_path / "t.txt").write_text("\n".join(lines))
    assert [example.text for example in load_dataset(tmp_path / "t.txt")] == lines
    (tmp_path / "t.txt").write_text("fine\t1\ndull\t0\n")
    with pytest.raises(WordshapError, match="no text column"):
        load_dataset(tmp_path / "t.txt")


def test_chosen_columns_and_label_names_are_stored_with_the_dataset(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("Tickets, May\n\nAsk;Mood;Why\nWell, it is, I think, slow;0;slow\nGood;1;\n")
    table = preview_table(path)
    assert (table.header, table.columns, len(table.rows)) == (["Ask", "Mood", "Why"], {}, 2)
    name, dataset = add_dataset(path, choices=Choices("ask", "mood", "why", {"0": "negative"}))
    assert dataset.notes == ["t.csv: left out as a title above the header: row 1."]
    path.unlink()
    with pytest.warns(UserWarning, match="title"):
        first, second = load_dataset(name, labels={"1": "positive"})
    assert (first.label, second.label, sum(first.rationale)) == ("negative", "positive", 1)


def test_a_dataset_stored_without_choices_opens_and_a_damaged_one_is_named(home):
    folder = home / "datasets" / "v1" / "mine"
    folder.mkdir(parents=True)
    (folder / "t.csv").write_text("text,label\nfine,a\n")
    assert load_dataset("mine")[0].label == "a"
    for damage in (lambda: (folder / "t.csv").write_bytes(b"\0\1"), (folder / "t.csv").unlink):
        damage()
        with pytest.raises(WordshapError, match="dataset mine"):
            load_dataset("mine")


def test_eraser_documents_in_one_file(eraser_folder):
    expected = load_dataset(eraser_folder)
    records = [{"docid": p.name, "document": p.read_text()} for p in eraser_folder.glob("docs/*")]
    (eraser_folder / "docs.jsonl").write_text("\n".join(map(json.dumps, records)))
    shutil.rmtree(eraser_folder / "docs")
    found = load_dataset(add_dataset(eraser_folder)[0])
    assert [(e.words, e.rationale) for e in found] == [(e.words, e.rationale) for e in expected]


def limited(limit, size, *command):
    """Run a command under a limit on its memory or on the files that it writes."""
    code = (
        "import resource, sys; from wordshap.cli import main; import wordshap.data;"
        f"resource.setrlimit(resource.{limit}, ({size}, {size})); sys.exit(main(sys.argv[1:]))"
    )
    # NumPy reserves 40 MB for each core as it is imported, which would use up a memory limit.
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    arguments = [sys.executable, "-c", code, *map(str, command)]
    return subprocess.run(arguments, capture_output=True, text=True, env=one_thread)


def test_what_is_too_large_is_refused_under_a_memory_cap(tmp_path, eraser_folder):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(100_000_001)
    member = tarfile.TarInfo("x/docs/a.txt")
    member.size = 2_000_000_000
    (tmp_path / "bomb.tar.gz").write_bytes(gzip.compress(member.tobuf() + bytes(10_000)))
    (tmp_path / "long.csv").write_text("text\n" + "a " * 30_001)
    for document in (eraser_folder / "docs").iterdir():
        document.write_text("a " * 30_001)
    limits = {"large.csv": "100 MB", "bomb.tar.gz": "1 GB", "long.csv": "30,000", "tiny": "30,000"}
    for name, limit in limits.items():
        result = limited("RLIMIT_DATA", 100_000_000, "data", "add", tmp_path / name)
        assert (
            result.returncode == 1 and limit in result.stderr and "Traceback" not in result.stderr
        )
    assert stored_datasets() == []


def test_a_full_disk_or_a_kill_while_storing_loses_nothing(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("text\nfine\n")
    add_dataset(path)
    path.write_text("text\n" + "another text\n" * 1000)
    result = limited("RLIMIT_FSIZE", 2_000, "data", "add", path)
    assert result.returncode == 1 and "Could not write" in result.stderr
    die = "import os, pathlib, sys; pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9);"
    add = "from wordshap.cli import main; main(sys.argv[1:])"
    assert subprocess.run([sys.executable, "-c", die + add, "data", "add", path]).returncode == -9
    assert stored_datasets() == ["t"] and [each.text for each in load_dataset("t")] == ["fine"]
    assert add_dataset(path)[0] == "t-2"


def test_a_model_that_a_kill_caught_while_it_was_replaced_comes_back(home):
    shutil.copytree(model_folders()["cnn-intrinsic"], home / "models" / "mine")
    code = (
        "import os, pathlib, sys; from wordshap.storage import replacing\n"
        "pathlib.Path.replace = lambda *_: os.kill(os.getpid(), 9)\n"
        "with replacing(pathlib.Path(sys.argv[1])) as draft: draft.mkdir()"
    )
    assert subprocess.run([sys.executable, "-c", code, home / "models" / "mine"]).returncode == -9
    assert wordshap.load_model("mine").labels == ("negative", "positive")


@pytest.mark.parametrize("name", ["cnn-intrinsic", "movies-bert"])
def test_a_model_with_any_file_damaged_is_named(home, name):
    for number, file in enumerate(sorted(model_folders()[name].iterdir())):
        folder = shutil.copytree(model_folders()[name], home / "models" / f"mine{number}")
        (folder / file.name).write_bytes(file.read_bytes()[:40])
        with pytest.raises(WordshapError, match=f"mine{number}"):
            wordshap.load_model(f"mine{number}")


def test_an_archive_writes_nothing(tmp_path, eraser_folder):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(eraser_folder, "tiny")
        outside = tarfile.TarInfo("../../outside.txt")
        outside.size = 1
        archive.addfile(outside, io.BytesIO(b"x"))
    before = set(tmp_path.rglob("*"))
    assert len(load_dataset(tmp_path / "a.tar")) == 2 and set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "content", "texts", "note"),
    [
        ("t.csv", "text\nGood, really\nBad\n", ["Good, really", "Bad"], None),
        ("t.txt", "Hello\nComment\nBye\n", ["Hello", "Comment", "Bye"], None),
        ("t.csv", "text,label\na,x\ntext,label\nb,y\n", ["a", "b"], "repeating the header: row 3"),
        ("t.csv", "text,label\nbroken\nline,x\n", ["broken", "line"], "line break, in row 2"),
        ("t.csv", 'text,label\n"a,x\n15",y\nb,x\n', ["a,x\n15", "b"], "several rows into row 2"),
        ("t.csv", "text,label,\na,x,\nb, c,y\n", ["a", "b"], "unquoted separator, in row 3"),
        ("t.jsonl", '{"text": "a"}\n{"text": NaN, "id": 2}', ["a"], "no text: row 2"),
    ],
)
def test_no_row_is_misread_in_silence(tmp_path, name, content, texts, note):
    (tmp_path / name).write_text(content)
    dataset = read_dataset(tmp_path / name)
    assert [example.text for example in dataset.examples] == texts
    assert [note in each for each in dataset.notes] == [True] * bool(note)


def test_a_cell_that_reads_comment_is_no_header(tmp_path):
    (tmp_path / "t.csv").write_text("ticket,type\nBroken,bug\nNice work,comment\nSlow,bug\n")
    assert preview_table(tmp_path / "t.csv").header == ["ticket", "type"]
    with pytest.raises(WordshapError, match="no text column"):
        load_dataset(tmp_path / "t.csv")


@pytest.mark.parametrize("repeats", [1, 30])
def test_one_stray_byte_garbles_no_other_text(tmp_path, repeats):
    (tmp_path / "t.csv").write_bytes(
        ("text\n" + "A “nice” café\n" * repeats).encode() + b"caf\xe9\n"
    )
    try:
        assert load_dataset(tmp_path / "t.csv")[0].text == "A “nice” café"
    except WordshapError as error:
        assert "mixed encoding" in str(error)


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    (tmp_path / "t.txt").write_text("fine\t1\ndull\t0\n")
    examples = load_dataset(tmp_path / "t.txt", text_column="column 1", label_column="column 2")
    assert [(each.text, each.label) for each in examples] == [("fine", "1"), ("dull", "0")]


def test_other_sheets_and_files_are_reported(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet()):
        sheet.append(["text"])
        sheet.append(["two_x000D_\nlines"])
    book.save(tmp_path / "train.xlsx")
    (tmp_path / "test_set.csv").write_text("text\na\n")
    dataset = read_dataset(tmp_path)
    assert dataset.examples[0].words == ("two", "lines")
    assert "test_set.csv" in dataset.notes[0] and "To read 'Sheet1' instead" in dataset.notes[1]


def test_a_missing_value_or_a_span_is_not_looked_for_inside_words():
    document = as_document("Rated 10-45  BANANA")
    assert read_rationale(document, "NA") is None
    assert read_rationale(document, "0-4") == (True, False, False)
    assert read_rationale(document, "45 bana") == (False, True, True)


def test_a_small_file_cannot_describe_a_vast_dataset(tmp_path, eraser_folder):
    (tmp_path / "t.jsonl").write_text("\n".join(f'{{"text": "a", "k{i}": 1}}' for i in range(3000)))
    (eraser_folder / "docs" / "b.txt").write_text("a " * 30_000)
    (eraser_folder / "train.jsonl").write_text((eraser_folder / "train.jsonl").read_text() * 500)
    for path, cause in ((tmp_path / "t.jsonl", "empty cells"), (eraser_folder, "more text")):
        with pytest.raises(WordshapError, match=cause):
            read_dataset(path, limits=Limits(unpacked_bytes=1_000_000))


def test_a_text_given_as_a_list_of_words(tmp_path):
    record = {"text": ["so", "very", "dull"], "rationale": [0, 0, 1]}
    (tmp_path / "t.jsonl").write_text(json.dumps(record))
    (example,) = load_dataset(tmp_path / "t.jsonl")
    assert (example.text, example.rationale) == ("so very dull", (False, False, True))


@pytest.mark.parametrize(
    "content",
    [
        "text,spans\n   a is so bad,8-10",
        'text,spans\n"   a is so bad",8-10',
        "spans, text\n5-7, a is so bad",
    ],
)
def test_spans_count_a_texts_leading_spaces(tmp_path, content):
    (tmp_path / "t.csv").write_text(content)
    assert load_dataset(tmp_path / "t.csv")[0].rationale == (False, False, True, False)


def test_what_is_stored_opens_even_if_it_would_now_be_refused(tmp_path, eraser_folder, monkeypatch):
    monkeypatch.setenv("WORDSHAP_HOME", str(tmp_path / "home"))
    stored = tmp_path / "home" / "datasets" / "v1"
    shutil.copytree(eraser_folder, stored / "long" / "dataset")
    (stored / "long/dataset/docs/a.txt").write_text("word " * 30_001)
    (stored / "odd").mkdir()
    (stored / "odd" / "t.csv").write_bytes(b"text\nfine\nodd \x81\x8d bytes\n")
    assert len(read_dataset("long").examples) == len(read_dataset("odd").examples) == 2
    with pytest.warns(UserWarning, match="left out 1 of the examples, such as a.txt"):
        assert len(load_dataset(stored / "long" / "dataset")) == 1
    with pytest.raises(WordshapError, match="encoding"):
        load_dataset(stored / "odd" / "t.csv")
