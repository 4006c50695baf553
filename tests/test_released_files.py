"""What release 0.2.0 stored opens whole. ``released/write.py`` wrote it with that release."""

import json
import shutil
from itertools import compress
from pathlib import Path

import numpy as np
import pytest

import wordshap
from wordshap.data import read_dataset, store_labels, stored_datasets
from wordshap.models import model_names

RELEASED = Path(__file__).with_name("released")
RECORDED = json.loads((RELEASED / "recorded.json").read_bytes())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(RELEASED / "home", home)


def described(name):
    """As recorded. A pair's second text was left out then."""
    return [
        [each.id, each.texts[0], each.label, each.split, marked(each)]
        for each in read_dataset(name).examples
    ]


def marked(example):
    return "".join(compress(example.words, example.rationale or ()))


def test_datasets_have_the_same_examples_labels_and_rationales(home):
    found = {name: described(name) for name in stored_datasets()}
    # The tabs in this document are read as spaces, so that its evidence still fits.
    found["eraser"][0][1] = found["eraser"][0][1].replace("what a dull", "what\ta\tdull")
    assert found == RECORDED["datasets"]
    assert contents(home) == contents(RELEASED / "home")


def test_what_was_left_out_then_can_be_had_now():
    assert read_dataset("pairs").examples[0].texts == ("A dog runs.", "It moves.")
    examples = wordshap.load_dataset("late_header", header_row=1, text_column="said")
    assert [each.text for each in examples] == ["Hello", "Thanks", "Slow"]


def test_a_new_label_mapping_keeps_the_other_choices():
    for name in ("tickets", "late_header"):
        store_labels(name, {"0": "negative", "7": "other"})
        assert described(name) == RECORDED["datasets"][name]


@pytest.mark.parametrize("name", RECORDED["predictions"])
def test_trained_models_give_the_same_answers(name):
    found = wordshap.load_model(name).predict(RECORDED["texts"])
    np.testing.assert_allclose(found, RECORDED["predictions"][name], rtol=1e-3, atol=1e-9)


def test_trained_and_linked_models_are_listed(home):
    (linked,) = json.loads((home / "models" / "linked.json").read_bytes())["models"]
    assert {linked, *RECORDED["predictions"]} <= set(model_names(downloadable=False))
    assert contents(home) == contents(RELEASED / "home")


def test_an_explanation_keeps_all_its_fields():
    stored = json.loads((RELEASED / "explanation.json").read_bytes())
    explanation = wordshap.Explanation.from_dict(stored)
    now = json.loads(json.dumps(explanation.to_dict()))
    assert {key: now[key] for key in stored} == stored | {"version": now["version"]}
    assert explanation.predicted == "negative" and len(explanation.to_frame()) == 13
