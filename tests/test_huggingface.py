"""Each family's real architecture and tokenizer class, tiny and random, against transformers."""

import json

import numpy as np
import pytest
import transformers as tf
import truth
from tiny_models import FAMILIES, build, own_logits

import wordshap
from wordshap import WordshapError, explain
from wordshap.models import BERT_TINY, DISTILBERT_SST2, link_model, model_names

TEXT = 'It isn\'t  "bad" (really).\nUnwatchable café 😍!'


@pytest.mark.parametrize("family", FAMILIES)
def test_the_explained_output_is_the_models_own(tmp_path, family):
    network, tokenizer = build(tmp_path, family)
    e = explain(TEXT, tmp_path, budget=64)
    np.testing.assert_allclose(
        e.probabilities, own_logits(network, tokenizer, TEXT).softmax(0), atol=1e-5
    )
    assert e.base_value + e.values.sum() == pytest.approx(e.probabilities.max())
    assert e.removal == ("delete" if family == "gpt2" else "mask")
    assert e.words[:3] == ("It", "isn't", '"') and e.values.all()


@pytest.mark.parametrize("family", FAMILIES)
def test_long_texts_are_read_whole_in_windows(tmp_path, family):
    build(tmp_path, family)
    e = explain("the film drags on and on " * 30 + "a" * 90, tmp_path, budget=20)
    assert not any(e.unread) and e.values.all() and "windows" in e.notes[0]
    assert e.base_value + e.values.sum() == pytest.approx(e.output)


def test_windows_are_averaged_by_length(tmp_path):
    network, tokenizer = build(tmp_path, "bert")
    halves = ["the " * 30, "and " * 29]
    first, second = (own_logits(network, tokenizer, half) for half in halves)
    expected = ((32 * first + 31 * second) / 63).softmax(0)
    np.testing.assert_allclose(
        wordshap.load_model(tmp_path).predict(["".join(halves)])[0], expected, atol=1e-5
    )


def test_masking_hides_every_piece_of_a_word(tmp_path):
    network, tokenizer = build(tmp_path, "bert")
    words = ["unwatchable", "yet", "isn't"]

    def worth(present):
        masks = [" ".join(["[MASK]"] * len(tokenizer.tokenize(word))) for word in words]
        text = " ".join(words[i] if i in present else masks[i] for i in range(3))
        return float(own_logits(network, tokenizer, text).softmax(0)[0])

    e = explain(" ".join(words), tmp_path, target="LABEL_0")
    np.testing.assert_allclose(e.values, truth.shapley(3, worth), atol=1e-5)


@pytest.mark.parametrize(("labels", "problem"), [(3, "multi_label_classification"), (1, None)])
def test_sigmoid_heads(tmp_path, labels, problem):
    network, tokenizer = build(tmp_path, "roberta", labels, problem_type=problem)
    logits = own_logits(network, tokenizer, TEXT)
    e = explain(TEXT, tmp_path, target="LABEL_0", scale="log-odds", budget=32)
    np.testing.assert_allclose(e.probabilities, logits.sigmoid(), atol=1e-5)
    assert e.base_value + e.values.sum() == pytest.approx(float(logits[0]), abs=1e-4)


def test_a_folders_code_never_runs(tmp_path):
    build(tmp_path, "bert")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((tmp_path / "config.json").read_text())
    code = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (tmp_path / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": code})
    )
    with pytest.raises(WordshapError, match="custom code"):
        wordshap.load_model(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_linked_folder_is_listed_and_a_broken_one_is_named(tmp_path):
    build(tmp_path / "mine", "bert")
    assert link_model(str(tmp_path / "mine")) == model_names()[-1] == "mine"
    (tmp_path / "mine" / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(WordshapError, match="mine could not be loaded"):
        wordshap.load_model(tmp_path / "mine")


def test_a_name_that_cannot_be_an_id():
    with pytest.raises(WordshapError, match="No model is called"):
        wordshap.load_model("no such/model/here")


@pytest.mark.hub
def test_a_base_without_a_head_is_refused():
    with pytest.raises(WordshapError, match="no trained classification head"):
        wordshap.load_model(BERT_TINY)


@pytest.mark.hub
def test_distilbert_agrees_with_its_pipeline():
    e = explain(TEXT, DISTILBERT_SST2, budget=32)
    (answer,) = tf.pipeline("text-classification", DISTILBERT_SST2)(TEXT)
    assert (e.target, e.output) == (answer["label"], pytest.approx(answer["score"], abs=1e-5))
