"""Lists, arrays, DataFrames and Hugging Face datasets, and examples that split their words late."""

import pickle
import subprocess
import sys
from dataclasses import replace
from itertools import compress

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordshap import WordshapError, load_dataset
from wordshap.data import Document, as_document, as_examples
from wordshap.data.document import paired

TEXTS = ["Lovely soup.", "NA", "text", "Lovely soup."]
PAIRS = [("A dog runs.", "An animal moves."), ("A dog runs.", "It sleeps.")]


@pytest.mark.parametrize(
    "make",
    [
        list,
        tuple,
        iter,
        np.array,
        pd.Series,
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: np.array(texts)[:, None],
        lambda texts: pd.DataFrame({"Utterance": texts}),
        lambda texts: pd.DataFrame({"n": range(4), "Review": texts}),
        lambda texts: {"text": texts},
        lambda texts: [{"text": text} for text in texts],
        lambda texts: pa.table({"text": texts}),
        lambda texts: datasets.Dataset.from_dict({"text": texts}),
        lambda texts: datasets.Dataset.from_dict({"text": texts})["text"],
        lambda texts: datasets.Dataset.from_dict({"text": texts}).to_iterable_dataset(),
        lambda texts: [as_document(texts[0]), *texts[1:]],
    ],
)
def test_every_row_comes_back_in_its_order(make):
    for read in (as_examples, load_dataset):
        assert [example.text for example in read(make(TEXTS))] == TEXTS


@pytest.mark.parametrize(
    "source",
    [
        PAIRS,
        np.array(PAIRS),
        pd.Series(PAIRS),
        [as_document(pair) for pair in PAIRS],
        pd.DataFrame(PAIRS, columns=["premise", "hypothesis"]),
        pd.DataFrame(PAIRS, columns=["question", "sentence"]),
    ],
)
def test_pairs(source):
    examples = as_examples(source)
    assert [example.texts for example in examples] == PAIRS
    assert examples[1].parts == (0, 0, 0, 0, 1, 1, 1)


def test_pair_columns_can_be_chosen_or_declined():
    frame = pd.DataFrame(PAIRS)
    assert load_dataset(frame, text_column=1, pair_column=0)[0].texts == PAIRS[0][::-1]
    frame.columns = ["text_a", "text_b"]
    assert load_dataset(frame, pair_column="")[0].texts == PAIRS[0][:1]
    with pytest.warns(UserWarning, match="text_b is left out"):
        assert not load_dataset(frame, text_column="text_a")[0].is_pair


def test_a_frame_keeps_its_index_as_ids_and_is_left_as_it_was():
    frame = pd.DataFrame(
        {
            "text": ["so very dull", "fine"],
            "label": [0, None],
            "rationale": [np.array([0, 0, 1]), None],
        },
        index=[17, 3],
    )
    before = frame.copy()
    first, second = load_dataset(frame, labels={0: "negative"})
    assert (first.id, first.label, first.rationale) == ("17", "negative", (False, False, True))
    assert (second.id, second.label, second.rationale) == ("3", None, None)
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("missing", [None, np.nan, "", " \u200b"])
def test_no_row_is_dropped_in_silence(missing):
    for source in (["a", missing, "b"], pd.DataFrame({"text": ["a", missing, "b"]})):
        with pytest.raises(WordshapError, match="row 1: There is no text"):
            as_examples(source)
        with pytest.warns(UserWarning, match="no text: row 1"):
            assert [each.id for each in as_examples(source, skip_empty=True)] == ["0", "2"]


def test_hugging_face_class_names_splits_and_order(tmp_path):
    features = datasets.Features(
        {"sentence": datasets.Value("string"), "label": datasets.ClassLabel(names=["neg", "pos"])}
    )
    dataset = datasets.Dataset.from_dict({"sentence": list("abc"), "label": [1, 0, -1]}, features)
    expected = [("c", None), ("a", "pos"), ("b", "neg")]
    shuffled = dataset.select([2, 0, 1])
    shuffled.to_parquet(tmp_path / "t.parquet")
    splits = datasets.DatasetDict(train=dataset, validation=shuffled)
    for arguments in ([shuffled], [tmp_path / "t.parquet"], [splits, "dev"]):
        assert [(each.text, each.label) for each in load_dataset(*arguments)] == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (7, "not int"),
        ([], "no texts"),
        ([1, 2], "Row 0 is not a text"),
        ([("good", 1)], "use a DataFrame"),
        (pd.DataFrame({"q": ["Why"], "y": [1]}), r"'q' \('Why'\); 'y' \('1'\)"),
        (pd.DataFrame({"text": []}), "no texts"),
        (["a " * 30_001], "row 0.*30,000"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(WordshapError, match=message):
        as_examples(source)


def test_examples_are_passed_on_as_they_are():
    sample = load_dataset("sample")
    assert all(a is b for a, b in zip(as_examples(sample), sample, strict=True))
    assert as_examples("sample") == sample


def test_a_list_needs_neither_pandas_nor_datasets():
    code = (
        "import sys, wordshap; wordshap.load_dataset(['a']);"
        "sys.exit('pandas' in sys.modules or 'datasets' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_words_are_split_only_when_they_are_needed():
    rows = [{"text": "A dull film.", "label": 0, "rationale": "dull"}]
    (example,) = load_dataset(rows, labels={0: "negative"})
    copy = pickle.loads(pickle.dumps(example))
    assert example.has_rationale and not {"spans", "sentences", "rationale"} & set(vars(example))
    assert list(compress(copy.words, copy.rationale)) == ["dull"]
    assert replace(example, id=copy.id) == copy and hash(example) == hash(copy)
    assert not replace(example, rationale=None).has_rationale


@given(*[st.text('ab .!\n"。', max_size=12).map("a".__add__)] * 2)
def test_a_pair_is_split_as_its_two_texts_are(first, second):
    assert as_document((first, second)) == paired(Document(first), Document(second))
