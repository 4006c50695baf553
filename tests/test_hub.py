"""Downloads, against a Hugging Face Hub on loopback."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import hub_stand_in
import pytest
import torch
import transformers as tf
from tiny_models import build, own_logits, tiny

from wordshap.models import BERT_TINY

TEXT = "the film is good"


@pytest.fixture(scope="module")
def hub():
    with hub_stand_in.Hub() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def client(hub, tmp_path_factory):
    where = (hub.server_port, tmp_path_factory.mktemp("client"))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, hub_stand_in.use_hub, where) as pool:
        yield pool


@pytest.fixture
def predict(client):
    return lambda name, **how: client.submit(hub_stand_in.predict, name, TEXT, **how).result()


def answer(network, tokenizer):
    return pytest.approx(own_logits(network, tokenizer, TEXT).softmax(0).tolist(), abs=1e-5)


def test_an_updated_model_gives_its_current_weights_unless_pinned(hub, predict, tmp_path):
    old = answer(*build(tmp_path, "bert"))
    commit = hub.publish("lab/updated", tmp_path)
    assert predict("lab/updated") == old
    new = answer(*build(tmp_path, "bert", seed=1))
    hub.publish("lab/updated", tmp_path)
    assert predict("lab/updated", offline=True) == old
    with hub.down():
        assert predict("lab/updated") == old
    assert predict("lab/updated") == new
    assert predict("lab/updated", revision=commit) == old
    assert "no such revision" in predict("lab/updated", revision="v9")


def test_a_sharded_model_opens_again_without_asking_the_hub(hub, predict, tmp_path):
    network, tokenizer = tiny("bert")
    network.save_pretrained(tmp_path, max_shard_size="50KB")
    tokenizer.save_pretrained(tmp_path)
    hub.publish("lab/sharded", tmp_path)
    hub.requests.clear()
    assert "not on this computer" in predict("lab/sharded", download=False) and not hub.requests
    assert predict("lab/sharded") == answer(network, tokenizer)
    hub.requests.clear()
    assert predict("lab/sharded", offline=True) == answer(network, tokenizer)
    assert predict("lab/sharded", download=False) == answer(network, tokenizer) and not hub.requests


def test_a_wrong_id_a_gated_model_and_another_librarys_model(hub, predict, tmp_path):
    (tmp_path / "model.joblib").write_text("weights")
    hub.publish("lab/other", tmp_path)
    hub.publish("lab/gated", tmp_path)
    hub.gated.add("lab/gated")
    assert "No model is called 'lab/none'" in predict("lab/none")
    assert "gated model" in predict("lab/gated")
    assert "not a transformers model" in predict("lab/other")


def test_an_interrupted_download_is_named_and_can_be_tried_again(hub, predict, tmp_path):
    network, tokenizer = build(tmp_path, "bert", seed=2)
    (tmp_path / "model.safetensors").unlink()
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    hub.publish("lab/old", tmp_path)
    hub.cut_short.add("pytorch_model.bin")
    assert "connection" in predict("lab/old")
    hub.cut_short.clear()
    assert predict("lab/old") == answer(network, tokenizer)


def test_infill_downloads_its_language_model_and_uses_its_guesses(hub, client, tmp_path):
    network, tokenizer = build(tmp_path, "bert", auto=tf.AutoModelForMaskedLM)
    hub.publish(BERT_TINY, tmp_path)
    seen = client.submit(hub_stand_in.texts_seen_with_infill, TEXT).result()
    ranked = own_logits(network, tokenizer, "the film is [MASK]")[4].argsort(descending=True)
    guess = next(filter(str.isalpha, tokenizer.convert_ids_to_tokens(ranked.tolist())))
    assert f"the film is {guess}" in seen and len(set(seen)) > 8
