import json
import shutil
import tarfile
from collections import Counter
from itertools import compress

import pytest

from wordshap import WordshapError, load_dataset
from wordshap.data import add_dataset, find_example, stored_datasets
from wordshap.data.download import download_movies


def pack(folder):
    return shutil.make_archive(folder, "gztar", folder.parent, folder.name)


def test_folder_and_archive_keep_the_datasets_tokens_and_lines(eraser_folder):
    (review,) = load_dataset(eraser_folder, "test")
    assert (review.id, review.label, review.sentences) == ("a.txt", "negative", ((0, 5), (5, 10)))
    assert list(compress(review.words, review.rationale)) == ["dull", "mess"]
    assert load_dataset(eraser_folder, "train")[0].rationale is None
    assert load_dataset(pack(eraser_folder)) == load_dataset(eraser_folder)


def test_the_real_archive(movies_archive):
    reviews = {review.id: review for review in load_dataset(movies_archive)}
    assert Counter(r.split for r in reviews.values()) == {"train": 1600, "val": 200, "test": 199}
    with tarfile.open(movies_archive) as archive:
        for split in ("train", "val", "test"):
            for record in map(json.loads, archive.extractfile(f"movies/{split}.jsonl")):
                review, marked = reviews[record["annotation_id"]], set()
                for evidence in (each for group in record["evidences"] for each in group):
                    start, stop = evidence["start_token"], evidence["end_token"]
                    assert " ".join(review.words[start:stop]) == evidence["text"]
                    marked |= set(range(start, stop))
                assert {i for i, flag in enumerate(review.rationale or ()) if flag} == marked


def test_broken_datasets_name_the_cause(eraser_folder, tmp_path):
    with pytest.raises(WordshapError, match="no 'val' split, only train, test"):
        load_dataset(eraser_folder, "val")
    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / pack(eraser_folder)).read_bytes()[:150])
    with pytest.raises(WordshapError, match=r"cut\.tar\.gz is damaged"):
        load_dataset(tmp_path / "cut.tar.gz")
    (eraser_folder / "docs" / "a.txt").write_text("too short")
    with pytest.raises(WordshapError, match=r"test\.jsonl line 1: the evidence at tokens 7 to 9"):
        load_dataset(eraser_folder)
    with pytest.raises(WordshapError, match="wordshap data download"):
        load_dataset("movies")


def test_an_added_dataset_outlives_its_source_and_is_never_overwritten(eraser_folder):
    name, dataset = add_dataset(eraser_folder)
    examples = dataset.examples
    assert add_dataset(eraser_folder)[0] == name == "tiny"
    (eraser_folder / "docs" / "b.txt").write_text("another film .")
    assert add_dataset(eraser_folder)[0] == "tiny-2"
    shutil.rmtree(eraser_folder)
    assert load_dataset("tiny") == examples
    assert find_example("b").text == "a fine film ."


def test_the_sample_is_varied_and_says_that_it_is_model_labelled():
    sample = load_dataset("sample")
    assert Counter(review.label for review in sample) == {"negative": 10, "positive": 10}
    assert all(r.model_labelled and any(r.rationale) and "{{" not in r.text for r in sample)
    assert max(len(review.words) for review in sample) > 2000


def test_download(mirror, movies_archive):
    shutil.copyfile(movies_archive, mirror)
    shares = []
    download_movies(lambda share, _: shares.append(share))
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] == 1
    assert len(load_dataset("movies", "test")) == 199


@pytest.mark.parametrize(("content", "cause"), [(None, "not found"), (b"<html>", "checksum")])
def test_a_failed_download_says_why_and_leaves_nothing(mirror, home, content, cause):
    if content:
        mirror.write_bytes(content)
    with pytest.raises(WordshapError, match=cause):
        download_movies()
    assert stored_datasets() == [] and not any(path.is_file() for path in home.rglob("*"))


def test_a_users_own_movies_file_does_not_pass_for_eraser(tmp_path):
    (tmp_path / "movies.csv").write_text("text\nfine\n")
    assert add_dataset(tmp_path / "movies.csv")[0] == "my-movies"
