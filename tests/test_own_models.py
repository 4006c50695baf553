"""Models as users bring them: in memory, in unusual files, or made for another task."""

import json
import logging
import os

import numpy as np
import peft
import pytest
import sentencepiece
import torch
import transformers as tf
from captum.attr import LayerIntegratedGradients
from tiny_models import SIZE, build, own_logits, tiny

import wordshap
from wordshap import WordshapError, explain, load_model
from wordshap.models import link_model, linked_models, model_names, unlink_model

TEXT = "The cast isn't bad."


def pipeline_of(network, tokenizer, **more):
    return tf.pipeline("text-classification", network, tokenizer=tokenizer, **more)


def assert_own_answer(model, network, tokenizer):
    expected = own_logits(network.eval(), tokenizer, TEXT).softmax(0)
    np.testing.assert_allclose(explain(TEXT, model, budget=4).probabilities, expected, atol=1e-5)


@pytest.mark.parametrize("method", ["auto", "integrated-gradients"])
def test_a_network_in_memory_is_explained_as_a_saved_one_and_left_as_it_was(tmp_path, method):
    network, tokenizer = build(tmp_path, "roberta")
    network.train()

    def state():
        modules = [(type(m), m.training, len(m._forward_pre_hooks)) for m in network.modules()]
        weights = [(w.requires_grad, w.grad, w.sum().item()) for w in network.parameters()]
        return modules, weights, network.config.to_dict(), tokenizer.backend_tokenizer.to_str()

    before = state()
    e = explain(TEXT, load_model(network, tokenizer=tokenizer), method=method)
    assert state() == before
    np.testing.assert_allclose(e.values, explain(TEXT, tmp_path, method=method).values, atol=1e-6)


def test_integrated_gradients_equal_captums():
    network, tokenizer = tiny("bert")
    ids = tokenizer("the film is good", return_tensors="pt").input_ids
    masked = tokenizer("[MASK] " * 4, return_tensors="pt").input_ids
    layer = LayerIntegratedGradients(lambda x: network(x).logits, network.get_input_embeddings())
    expected = layer.attribute(ids, masked, target=2).sum(dim=-1)[0, 1:-1]
    how = {"method": "integrated-gradients", "scale": "score", "target": "LABEL_2"}
    e = explain("the film is good", pipeline_of(network, tokenizer), **how)
    np.testing.assert_allclose(e.values, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("config", "made_with"),
    [
        ({}, {}),
        ({}, {"function_to_apply": "sigmoid"}),
        ({}, {"function_to_apply": "none"}),
        ({"labels": 1}, {}),
        ({"labels": 1, "problem_type": "regression"}, {}),
        ({"problem_type": "multi_label_classification"}, {}),
        ({}, {"truncation": True, "max_length": 8}),
    ],
)
def test_a_pipeline_gives_its_own_answer(config, made_with):
    pipeline = pipeline_of(*tiny("bert", **config), **made_with)
    text = "It is an unwatchable and endless mess of a film."
    expected = {each["label"]: each["score"] for each in pipeline(text, top_k=None)}
    e = explain(text, pipeline, budget=8)
    assert dict(zip(e.labels, e.outputs, strict=True)) == pytest.approx(expected, abs=1e-5)
    assert e.output == pytest.approx(max(expected.values()), abs=1e-5)
    assert any(e.unread) == ("truncation" in made_with)


def test_a_subclass_that_pools_its_own_way():
    class MeanPooled(tf.BertForSequenceClassification):
        def forward(self, **inputs):
            states = self.bert(**inputs).last_hidden_state
            return tf.modeling_outputs.SequenceClassifierOutput(
                logits=self.classifier(states.mean(dim=1))
            )

    network, tokenizer = tiny("bert")
    network.__class__ = MeanPooled
    assert_own_answer(load_model(network, tokenizer=tokenizer), network, tokenizer)


@pytest.mark.parametrize("saved", [False, True])
def test_weights_changed_in_memory_are_not_served_old_results(tmp_path, saved):
    network, tokenizer = build(tmp_path, "bert")
    model = load_model(tmp_path) if saved else load_model(network, tokenizer=tokenizer)
    before = explain(TEXT, model)
    head = (model.backend.network if saved else network).classifier
    head.weight.data.copy_(head.weight.data.flip(0))
    np.testing.assert_allclose(explain(TEXT, model).scores, before.scores[::-1], atol=1e-6)


def test_another_version_of_transformers_is_not_served_old_results(bert, monkeypatch):
    before = bert.revision
    monkeypatch.setattr(
        "wordshap.models.backends.sequence_classifier.transformers.__version__", "9"
    )
    assert bert.revision != before


def test_a_one_logit_head_says_when_its_label_does_not_hold():
    network, tokenizer = tiny("bert", 1, id2label={0: "toxic"}, label2id={"toxic": 0})
    network.classifier.bias.data.fill_(-20)
    model = load_model(network, tokenizer=tokenizer)
    assert explain(TEXT, model).predicted == "not toxic"
    rows = [{"text": TEXT, "label": label} for label in ("toxic", "not toxic")]
    table = wordshap.evaluate(model, rows)
    assert table["correct"].tolist() == [False, True] and (table["confidence"] > 0.99).all()


def test_a_regression_is_on_its_own_scale(tmp_path, capsys):
    network, tokenizer = tiny("bert", 1, problem_type="regression")
    network.classifier.bias.data += 5.56 - own_logits(network, tokenizer, TEXT)
    model = load_model(network, tokenizer=tokenizer)
    e = explain(TEXT, model)
    assert (e.scale, e.predicted, e.probabilities) == ("score", None, None)
    assert e.output == pytest.approx(5.56, abs=1e-4) == e.base_value + e.values.sum()
    assert "5.56" in e.plot().layout.title.text and "%" not in e.plot().layout.title.text
    assert wordshap.Explanation.from_dict(json.loads(json.dumps(e.to_dict()))).output == e.output
    survey = wordshap.survey([TEXT, "A fine film."], model)
    assert survey.settings["scale"] == "score" and survey.texts()["score"][0] == pytest.approx(5.56)
    assert len(survey.top_words()) and survey.confusion().empty
    with pytest.raises(WordshapError, match="no scale probability"):
        explain(TEXT, model, scale="probability")


@pytest.mark.parametrize(
    ("auto", "message"),
    [
        (tf.AutoModelForTokenClassification, "labels each token"),
        (tf.AutoModelForMultipleChoice, "several answers"),
        (tf.AutoModelForQuestionAnswering, "span"),
        (tf.AutoModelForMaskedLM, "classification head"),
        (tf.AutoModel, "classification head"),
    ],
)
def test_a_network_for_another_task_is_named(tmp_path, auto, message):
    network, tokenizer = build(tmp_path, "bert", auto=auto)
    with pytest.raises(WordshapError, match=message):
        load_model(tmp_path)
    with pytest.raises(WordshapError, match=message):
        load_model(network, tokenizer=tokenizer)


def test_weights_or_code_that_would_be_ignored_are_refused(tmp_path):
    network, tokenizer = tiny("bert")
    network.second_head = torch.nn.Linear(3, 3)
    for part in (network, tokenizer):
        part.save_pretrained(tmp_path / "weights")
    for architectures, message in ((None, "such as second_head"), (["TwoHeads"], "class TwoHeads")):
        network.config.architectures = architectures
        network.config.save_pretrained(tmp_path / "weights")
        with pytest.raises(WordshapError, match=message):
            load_model(tmp_path / "weights")
    build(tmp_path / "code", "bert", auto_map={"AutoModelForSequenceClassification": "own.Model"})
    with pytest.raises(WordshapError, match="custom code"):
        load_model(tmp_path / "code")


@pytest.mark.parametrize("where", ["alone", "beside", "memory"])
def test_a_peft_adapter(tmp_path, where):
    auto = tf.AutoModelForMaskedLM if where == "alone" else tf.AutoModelForSequenceClassification
    _, tokenizer = build(tmp_path / "base", "roberta", 2 if where == "alone" else 3, auto=auto)
    base = tf.AutoModelForSequenceClassification.from_pretrained(tmp_path / "base", num_labels=3)
    settings = peft.LoraConfig(task_type="SEQ_CLS", init_lora_weights=False)
    tuned = peft.get_peft_model(base, settings)
    for weight in filter(lambda weight: weight.requires_grad, tuned.parameters()):
        weight.data.normal_(0, 0.3)
    folder = tmp_path / ("base" if where == "beside" else "adapter")
    tuned.save_pretrained(folder)
    model = load_model(tuned, tokenizer=tokenizer) if where == "memory" else load_model(folder)
    assert_own_answer(model, tuned, tokenizer)


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_old_weights_files_load_but_no_pickle_runs(tmp_path):
    network, tokenizer = build(tmp_path, "bert")
    (tmp_path / "model.safetensors").unlink()
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    assert_own_answer(tmp_path, network, tokenizer)
    torch.save({"weight": Payload(tmp_path / "ran")}, tmp_path / "pytorch_model.bin")
    with pytest.raises(WordshapError, match="never opened"):
        load_model(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_tokenizer_with_only_a_sentencepiece_file(tmp_path):
    lines = [line for review in wordshap.load_dataset("sample") for line in review.text.split(". ")]
    with (tmp_path / "sentencepiece.bpe.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines), model_writer=file, vocab_size=400, minloglevel=2
        )
    network, _ = tiny("xlm-roberta")
    network.save_pretrained(tmp_path)
    assert_own_answer(tmp_path, network, tf.AutoTokenizer.from_pretrained(tmp_path))


def test_a_tokenizer_written_in_python():
    network, _ = tiny("t5")
    assert_own_answer(
        load_model(network, tokenizer=tf.ByT5Tokenizer()), network, tf.ByT5Tokenizer()
    )


def test_a_network_whose_text_settings_are_nested():
    _, tokenizer = tiny("gpt2")
    text = SIZE | {
        "vocab_size": 900,
        "head_dim": 16,
        "num_key_value_heads": 1,
        "pad_token_id": None,
    }
    vision = SIZE | {"image_size": 8, "patch_size": 4}
    config = tf.Gemma3Config(text_config=text, vision_config=vision, mm_tokens_per_image=4)
    network = tf.AutoModelForSequenceClassification.from_config(config)
    assert_own_answer(load_model(network, tokenizer=tokenizer), network, tokenizer)


@pytest.mark.parametrize(
    ("family", "how"),
    [("longformer", {"method": "integrated-gradients"}), ("funnel", {"removal": "delete"})],
)
def test_awkward_architectures_give_values_or_one_plain_line(family, how):
    network, tokenizer = tiny(family)
    try:
        e = explain(TEXT, load_model(network, tokenizer=tokenizer), **how)
    except WordshapError as error:
        assert "\n" not in str(error) and "The network failed on" in str(error)
    else:
        assert e.values.sum() == pytest.approx(e.output - e.base_value, abs=0.01)


def test_a_device_is_chosen_when_a_model_loads(monkeypatch):
    with pytest.raises(WordshapError, match="device cuda:99 cannot be used"):
        load_model("cnn-intrinsic", device="cuda:99")
    if not torch.cuda.is_available():  # as with a GPU that this build has no code for
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        assert wordshap.models.backends.devices.choose_device().type != "cuda"


def test_a_link_keeps_its_task_and_hides_its_path(tmp_path):
    folder = tmp_path / "secret" / "mine"
    build(folder, "gpt2", auto=tf.AutoModelForCausalLM)
    name = link_model(str(folder), labels=["good", "bad"], prompt="{text} It is")
    assert name == "mine (good, bad)" == model_names()[-1] == explain("Fine", name).model
    assert load_model(name).labels == ("good", "bad")
    (folder / "model.safetensors").unlink()
    with pytest.raises(WordshapError) as broken:
        load_model(name)
    folder.rename(tmp_path / "elsewhere")
    with pytest.raises(WordshapError, match="has moved") as moved:
        load_model(name)
    assert "secret" not in f"{broken.value} {moved.value}"
    unlink_model(name)
    assert linked_models() == {}


def test_a_name_that_is_too_long_for_a_path():
    with pytest.raises(WordshapError, match="No model is called"):
        load_model("a" * 300)


def test_loading_leaves_transformers_logging_as_it_was(tmp_path):
    build(tmp_path, "bert")
    before = tf.logging.get_verbosity(), tf.logging.is_progress_bar_enabled()
    load_model(tmp_path)
    assert (tf.logging.get_verbosity(), tf.logging.is_progress_bar_enabled()) == before
    assert before[0] == logging.WARNING


def test_a_revision_does_not_depend_on_the_folder(tmp_path):
    for name in ("here", "there"):
        build(tmp_path / name, "bert")
    assert load_model(tmp_path / "here").revision == load_model(tmp_path / "there").revision
