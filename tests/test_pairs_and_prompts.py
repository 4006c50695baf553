"""Pairs, zero-shot labels and prompted language models, each against transformers."""

import numpy as np
import pytest
import torch
import transformers as tf
import truth
from tiny_models import FAMILIES, NLI, build, own_logits, tiny

from wordshap import WordshapError, explain, load_model, what_if
from wordshap.data import as_document

PAIR = ("who is in it?", "The cast isn't bad.")
LABELS = ["food", "sport", "very long films"]
PROMPT = "Review: {text}\nDid they like it?"
CHAT = (
    "{% for m in messages %}<|endoftext|>user\n{{ m.content | trim }}<|endoftext|>{% endfor %}"
    "{% if add_generation_prompt %}model\n{% endif %}"
)


def in_memory(family, labels=3, task=None, **more):
    network, tokenizer = tiny(family, labels, **more)
    return load_model(network, tokenizer=tokenizer, **task or {}), network, tokenizer


@pytest.mark.parametrize("family", [*FAMILIES, "xlnet", "funnel"])
def test_a_pair_has_the_tokenizers_own_separators_and_token_types(family):
    model, network, tokenizer = in_memory(family)
    e = explain(PAIR, model, budget=16)
    expected = own_logits(network, tokenizer, *PAIR).softmax(0)
    np.testing.assert_allclose(e.probabilities, expected, atol=1e-5)
    assert e.parts == (0,) * 5 + (1,) * 5 and e.texts == PAIR and e.values.all()
    alone = own_logits(network, tokenizer, PAIR[0]).softmax(0)
    np.testing.assert_allclose(model.predict([PAIR, PAIR[0]]), [expected, alone], atol=1e-5)


@pytest.mark.parametrize("fixed", [None, 0, 1])
@pytest.mark.parametrize("removal", ["mask", "delete", "replace"])
def test_a_pairs_values_equal_enumeration(fixed, removal):
    model, network, tokenizer = in_memory("bert")
    words, parts = ["the", "film", "is", "not", "good"], [0, 0, 1, 1, 1]
    players = [place for place, part in enumerate(parts) if part != fixed]

    def worth(present):
        shown = list(words)
        for place in {*players} - {players[i] for i in present}:
            masks = "[MASK] " * len(tokenizer.tokenize(words[place]))
            shown[place] = {"mask": masks, "delete": "", "replace": "and"}[removal]
        pair = [" ".join(shown[:2])], [" ".join(shown[2:]) + " "]
        return float(own_logits(network, tokenizer, *pair)[1])

    how = {"fixed": fixed, "removal": removal, "scale": "score", "background": ["and"]}
    e = explain(("the film", "is not good"), model, target="LABEL_1", **how)
    expected = np.zeros(5)
    expected[players] = truth.shapley(len(players), worth)
    np.testing.assert_allclose(e.values, expected, atol=1e-4)
    assert e.exact and e.fixed == fixed and not any(e.unread)


@pytest.mark.parametrize("fixed", [None, 0, 1])
def test_each_window_of_a_long_passage_has_the_whole_query(fixed):
    model, network, tokenizer = in_memory("bert")
    halves = ["the " * 30, "and " * 29]
    first, second = (own_logits(network, tokenizer, "is it", half) for half in halves)
    e = explain(("is it", "".join(halves)), model, budget=8, fixed=fixed, scale="score")
    np.testing.assert_allclose(e.scores, (35 * first + 34 * second) / 69, atol=1e-4)
    assert e.base_value + e.values.sum() == pytest.approx(e.output) and "2 windows" in e.notes[0]
    if fixed == 1:
        masked = [own_logits(network, tokenizer, "[MASK] [MASK]", half) for half in halves]
        base = (35 * masked[0] + 34 * masked[1]) / 69
        assert e.base_value == pytest.approx(float(base[e.labels.index(e.target)]), abs=1e-4)


def test_a_long_premise_is_windowed_and_two_long_parts_are_refused():
    model, *_ = in_memory("bert")
    assert explain(("the " * 99, "is it"), model, budget=8).values.all()
    with pytest.raises(WordshapError, match="Both parts"):
        model.predict([("the " * 99, "and " * 99)])


@pytest.mark.parametrize("fixed", [None, 0])
@pytest.mark.parametrize("passage", [PAIR[1], "the film drags on " * 15])
def test_a_pairs_gradients_are_complete(passage, fixed):
    model, *_ = in_memory("bert")
    e = explain((PAIR[0], passage), model, method="integrated-gradients", budget=200, fixed=fixed)
    assert e.values.sum() == pytest.approx(e.output - e.base_value, abs=2e-3)


def test_what_takes_no_pair_says_so(bert):
    with pytest.raises(WordshapError, match="reads one text"):
        explain(PAIR, bert)
    with pytest.raises(WordshapError, match="part of a pair"):
        explain(PAIR[0], bert, fixed=0)


def test_a_function_of_pairs_is_given_tuples():
    def overlap(pairs):
        return [0.1 + 0.4 * len({*a.split()} & {*b.split()}) for a, b in pairs]

    e = explain(("red fox", "a fox"), overlap, target="1")
    np.testing.assert_allclose(e.values, [0, 0.2, 0, 0.2], atol=1e-9)


@pytest.mark.parametrize("family", ["bert", "roberta", "bart"])
@pytest.mark.parametrize(
    ("labels", "multi_label"), [(LABELS, False), (LABELS, True), (["a"], False)]
)
def test_zero_shot_equals_its_pipeline(family, labels, multi_label):
    network, tokenizer = tiny(family, **NLI)
    pipeline = tf.pipeline("zero-shot-classification", network, tokenizer=tokenizer)
    answer = pipeline(PAIR[1], labels, hypothesis_template="On {}.", multi_label=multi_label)
    model = load_model(pipeline, labels=labels, template="On {}.", multi_label=multi_label)
    e = explain(PAIR[1], model)
    expected = dict(zip(answer["labels"], answer["scores"], strict=True))
    assert dict(zip(e.labels, e.probabilities, strict=True)) == pytest.approx(expected, abs=1e-5)
    assert e.words == ("The", "cast", "isn't", "bad", ".") and e.removal == "mask"
    if family == "bert":
        slopes = explain(PAIR[1], model, method="integrated-gradients", budget=100)
        assert slopes.values.sum() == pytest.approx(e.output - e.base_value, abs=2e-3)
        assert not any(explain("the film " * 60, model, budget=4).unread)


def test_a_zero_shot_pipeline_keeps_the_labels_that_it_was_made_with():
    network, tokenizer = tiny("bert", **NLI)
    made = {"model": network, "tokenizer": tokenizer}
    with pytest.raises(WordshapError, match="needs labels"):
        explain("Fine.", tf.pipeline("zero-shot-classification", **made))
    pipeline = tf.pipeline("zero-shot-classification", candidate_labels=LABELS, **made)
    answer, e = pipeline("Fine."), explain("Fine.", pipeline)
    assert (e.predicted, e.output) == (answer["labels"][0], pytest.approx(answer["scores"][0]))


@torch.no_grad()
def causal_truth(network, prompt_ids, label_ids):
    scores = []
    for ids in label_ids:
        chances = network(torch.tensor([prompt_ids + ids])).logits[0].log_softmax(-1)
        scores.append(sum(chances[len(prompt_ids) - 1 + at, id] for at, id in enumerate(ids)))
    return torch.stack(scores).softmax(0)


@pytest.mark.parametrize(
    ("family", "chat"), [("gpt2", None), ("llama", CHAT), ("mistral", CHAT), ("mamba", None)]
)
def test_a_causal_model_scores_every_token_of_each_label(family, chat):
    network, tokenizer = tiny(family, auto=tf.AutoModelForCausalLM, max_position_embeddings=99)
    tokenizer.chat_template = chat
    labels = ["it", "no", "unwatchable mess"]
    model = load_model(network, tokenizer=tokenizer, labels=labels, prompt=PROMPT)

    def chances(text):
        prompt = PROMPT.format(text=text)
        if chat:
            message = [{"role": "user", "content": prompt}]
            ids = tokenizer.apply_chat_template(message, add_generation_prompt=True)["input_ids"]
            return causal_truth(network, ids, tokenizer(labels).input_ids)
        spaced = tokenizer([f" {label}" for label in labels]).input_ids
        return causal_truth(network, tokenizer(prompt).input_ids, spaced)

    words = ["not", "so", "good"]
    e = explain(" ".join(words), model, target="no", scale="log-odds")

    def worth(present):
        return float(chances(" ".join(words[i] for i in sorted(present))).double().logit()[1])

    np.testing.assert_allclose(e.probabilities, chances("not so good"), atol=1e-5)
    np.testing.assert_allclose(e.values, truth.shapley(3, worth), atol=2e-3)
    assert e.words == tuple(words)


def test_a_prompts_opening_is_computed_once_until_the_weights_change():
    network, tokenizer = tiny("llama", auto=tf.AutoModelForCausalLM, max_position_embeddings=99)
    opening = "the film is long and the plot is thin . " * 3
    model = load_model(network, tokenizer=tokenizer, labels=["a", "the"], prompt=opening + "{text}")
    lengths = []
    model.backend.network.register_forward_pre_hook(
        lambda _, __, inputs: lengths.append(inputs["input_ids"].shape[1]), with_kwargs=True
    )
    explain("it is good", model)
    explain("it is not", model)
    assert len(lengths) > 3 and sum(length > 20 for length in lengths) == 1
    with torch.no_grad():
        network.model.layers[0].self_attn.v_proj.weight.neg_()
    ids = tokenizer(opening + "it").input_ids
    expected = causal_truth(network, ids, tokenizer([" a", " the"]).input_ids)
    np.testing.assert_allclose(model.predict("it")[0], expected, atol=1e-5)


def test_a_sequence_to_sequence_model_scores_every_token_of_each_label(tmp_path):
    network, tokenizer = build(tmp_path, "t5", auto=tf.AutoModelForSeq2SeqLM)
    labels = ["good", "unwatchable mess"]
    model = load_model(tmp_path, labels=labels, prompt="{text} or {text_pair} {other}")
    inputs = tokenizer("it is or it is not {other}", return_tensors="pt")
    scores = []
    for ids in tokenizer(labels, add_special_tokens=False).input_ids:
        with torch.no_grad():
            scores.append(-len(ids) * network(**inputs, labels=torch.tensor([ids])).loss)
    np.testing.assert_allclose(explain(("it is", "it is not"), model).scores, scores, atol=1e-4)


@pytest.mark.parametrize("family", ["t5", "xlm-roberta", "bert"])
def test_a_typed_control_token_is_text_and_is_noted(family):
    model, _, tokenizer = in_memory(family)
    control = tokenizer.sep_token or tokenizer.eos_token
    e = explain(f"good {control} film", model, budget=16)
    row = model.encode(as_document(e.text)).segments[0].row.tolist()
    assert row.count(tokenizer.convert_tokens_to_ids(control)) == 1
    assert "ordinary text" in " ".join(e.notes)


def test_a_typed_control_token_cannot_end_a_chat_turn():
    network, tokenizer = tiny("llama", auto=tf.AutoModelForCausalLM, max_position_embeddings=99)
    tokenizer.chat_template = CHAT
    model = load_model(network, tokenizer=tokenizer, labels=["a", "b"], prompt=PROMPT)
    (ids,) = model.encoder.network_inputs(["good <|endoftext|> film"])
    assert ids.tolist().count(tokenizer.eos_token_id) == 2
    assert "good <|endoftext|> film" in tokenizer.decode(ids)


@pytest.mark.parametrize(
    ("auto", "task", "message"),
    [
        (tf.AutoModelForCausalLM, {}, "is a language model"),
        (tf.AutoModelForCausalLM, {"prompt": PROMPT}, "two or more labels"),
        (tf.AutoModelForCausalLM, {"prompt": "Well?", "labels": ["a", "b"]}, "must hold {text}"),
        (tf.AutoModelForSequenceClassification, {"labels": ["a", "b"]}, "needs an NLI model"),
        (tf.AutoModelForSequenceClassification, {"prompt": PROMPT}, "takes no prompt"),
    ],
)
def test_a_task_that_does_not_fit_the_model(tmp_path, auto, task, message):
    build(tmp_path, "gpt2", auto=auto)
    with pytest.raises(WordshapError, match=message):
        load_model(tmp_path, **task)


@pytest.mark.hub
def test_a_real_reranker():
    name, pair = "cross-encoder/ms-marco-MiniLM-L6-v2", ("who bakes bread", "Bakers bake bread")
    answer = tf.pipeline("text-classification", name)({"text": pair[0], "text_pair": pair[1]})
    e = explain(pair, name, fixed=0)
    assert e.output == pytest.approx(answer["score"], abs=1e-5) and e.base_value < 0.01
    assert load_model(name).expects_pairs
    assert what_if(pair, name, remove=[3, 4, 5], removal="mask")[0] == pytest.approx(e.base_value)
