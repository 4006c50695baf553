"""What is written keeps its permissions, and what is stored keeps its labels."""

import os
import stat
import tempfile
from pathlib import Path

import pytest

from wordshap import WordshapError, load_dataset
from wordshap.cli import main
from wordshap.data import (
    add_dataset,
    read_dataset,
    store_labels,
    stored_datasets,
    stored_folder,
    stored_labels,
)
from wordshap.storage import replacing, whole_folders, write_text


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize(
    ("file_mode", "folder_mode", "copy_mode"),
    [(0o600, 0o755, 0o600), (0o644, 0o700, 0o600), (0o644, 0o755, 0o644)],
)
def test_a_stored_copy_is_as_private_as_its_source(file_mode, folder_mode, copy_mode):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # pytest's own folders are private
        path = Path(folder, "t.csv")
        path.write_text("text\nfine\n")
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        assert main(["data", "add", str(path)]) == 0
    assert mode(stored_folder("t") / "t.csv") == copy_mode


def test_an_export_keeps_its_files_permissions_and_follows_a_link(tmp_path):
    target, link = tmp_path / "private", tmp_path / "link.csv"
    target.touch(0o600)
    link.symlink_to(target)
    assert main(["explain", "Dull.", "--model", "cnn-intrinsic", "--out", str(link)]) == 0
    assert link.is_symlink() and "Dull" in target.read_text() and mode(target) == 0o600


def test_an_export_never_replaces_the_label_file(tmp_path, capsys):
    (texts := tmp_path / "x.txt").write_text("fine\n")
    (labels := tmp_path / "y.csv").write_text("positive\n")
    command = ["survey", "--data", texts, "--label-file", labels, "--out", labels]
    assert main(list(map(str, command))) == 1 and "is the input" in capsys.readouterr().err


def test_a_replaced_folder_stays_private(tmp_path):
    (tmp_path / "model").mkdir(0o700)
    with replacing(tmp_path / "model") as draft:
        draft.mkdir()
    assert mode(tmp_path / "model") == 0o700 and list(tmp_path.iterdir()) == [tmp_path / "model"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_text(tmp_path / "pipe", "result")
    assert os.read(reader, 10) == b"result" and (tmp_path / "pipe").is_fifo()
    os.close(reader)


def test_listing_finds_a_half_replaced_folder_and_renames_nothing(tmp_path):
    (old := tmp_path / ".replaced-mine").mkdir()
    assert whole_folders(tmp_path) == {"mine": old} and list(tmp_path.iterdir()) == [old]
    with replacing(tmp_path / "mine") as draft:
        draft.mkdir()
    assert list(tmp_path.iterdir()) == list(whole_folders(tmp_path).values()) == [tmp_path / "mine"]


def test_a_label_mapping_is_kept_with_one_dataset_and_can_be_undone(tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.csv").write_text(f"text,label\n{name},0\nb,1\n")
        add_dataset(tmp_path / f"{name}.csv")

    def labels(name, **options):
        return [each.label for each in read_dataset(name, **options).examples]

    store_labels("first", {0: "good", 1: "good"})
    assert labels("first") == ["good", "good"]
    assert labels("first", renamed=False) == labels("second") == ["0", "1"]
    store_labels("first", {"1": "bad"})
    assert (labels("first"), stored_labels("first")) == (["0", "bad"], {"1": "bad"})
    assert add_dataset(tmp_path / "first.csv")[0] == "first"
    with pytest.raises(WordshapError, match="no stored dataset"):
        store_labels("third", {})


def test_the_sample_can_keep_a_mapping_too():
    store_labels("sample", {"positive": "LABEL_1"})
    assert {each.label for each in load_dataset("sample")} == {"negative", "LABEL_1"}
    assert stored_datasets() == []
