"""The rationale trainer's penalties, its extra data and phrases, and models that 0.2.0 stored."""

import json
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import WordLevel

import wordshap
from wordshap import WordshapError
from wordshap.data import as_document
from wordshap.models.networks.rationale import ABSENT, UNKNOWN, RationaleNetwork
from wordshap.models.settings import BODIES, RationaleSettings
from wordshap.models.training.extra_data import HeldOut, SpelledText, load_extra_texts
from wordshap.models.training.rationale_trainer import Batch, EncodedText, RationaleTrainer
from wordshap.models.training.recipes import NETWORKS
from wordshap.models.training.sentiment_phrases import sentiment_phrases

LABELS = ("negative", "positive")
ANSWERS_OF_0_2_0 = {
    "cnn": [0.5, 0.485792, 0.5, 0.464839],
    "lstm": [0.371512, 0.266099, 0.444368, 0.377108],
    "transformer": [0.374237, 0.25163, 0.36389, 0.376397],
}


def store_version_1_model(folder, body):
    """Its weights follow a formula, so that any version can write the same ones."""
    settings = {"body": body, "embedding_size": 8, "hidden_size": 6, "kept_target": 0.25}
    words = [ABSENT, UNKNOWN, "a", "dull", "fine", "film", "not", "."]
    tokenizer = Tokenizer(WordLevel({word: n for n, word in enumerate(words)}, UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    shapes = RationaleNetwork(RationaleSettings(**settings), len(words), 2).state_dict()
    weights = {
        name: (torch.arange(value.numel()).double() ** 2 + len(name)).sin().view(value.shape).half()
        / 2
        for name, value in shapes.items()
    }
    weights["selector.bias"].fill_(0.5 if body == "lstm" else 0)
    save_file(weights, folder / "model.safetensors")
    card = {"version": 1, "kind": "rationale", "description": "", "labels": LABELS, "data": ""}
    card |= {"settings": settings, "calibration": {"scale": 0.5, "exponent": 0.5}}
    (folder / "card.json").write_text(json.dumps(card))


OLD_TEXTS = ["A fine film.", "Not a dull film. Dull, dull, not fine at all.", "dull", "film not a"]


@pytest.mark.parametrize("body", BODIES)
def test_a_model_stored_by_0_2_0_gives_the_answers_that_it_gave(body, tmp_path):
    store_version_1_model(tmp_path, body)
    answers = wordshap.load_model(tmp_path).predict(OLD_TEXTS)[:, 1]
    np.testing.assert_allclose(answers, ANSWERS_OF_0_2_0[body], atol=1e-5)


def test_the_penalty_is_on_each_texts_own_share(monkeypatch):
    """One text keeps every word and the other none, so the batch as a whole is on target."""
    settings = RationaleSettings(selection=3, continuity=0, free_epochs=0, ramp_epochs=1)
    network = RationaleNetwork(settings, 4, 2).eval()
    mask = torch.tensor([[1.0] * 6, [0.0] * 6])
    monkeypatch.setattr(network, "generate", lambda *_: (mask, torch.zeros(2, 6)))
    texts = [EncodedText([np.full(6, 2)], np.array([1.0, 0.0]))] * 2
    loss = RationaleTrainer(network, texts, []).loss(Batch(texts, 0.5), 1, None)
    assert loss.item() == pytest.approx(np.log(2) + 3 * 0.5**2)


@pytest.mark.parametrize("body", BODIES)
def test_a_generator_that_wants_nothing_keeps_one_real_word(body):
    torch.manual_seed(0)
    network = RationaleNetwork(NETWORKS[body], 9, 2).eval()
    torch.nn.init.constant_(network.selector.bias, -5)
    ids = torch.tensor([[2, 3, 4, 5], [6, 7, 0, 0]])
    kept = network.generate(network.embedding(ids), ids > 0)[0]
    assert kept.sum(dim=1).tolist() == [1, 1] and not kept[ids == 0].any()


def test_each_extra_text_is_seen_once_and_each_phrase_in_every_epoch():
    network = RationaleNetwork(replace(NETWORKS["cnn"], epochs=3), 4, 2)
    own, extra, phrases = (
        [EncodedText([np.full(3 + number, 2)], (kind, number)) for number in range(10)]
        for kind in ("own", "extra", "phrase")
    )
    trainer, rng = RationaleTrainer(network, own, [], extra, phrases), np.random.default_rng(0)
    batches = [batch for epoch in range(3) for batch in trainer.batches(epoch, rng)]
    seen = Counter(text.target for batch in batches for text in batch.texts)
    assert len(seen) == 30
    assert {(kind, count) for (kind, _), count in seen.items()} == {
        ("own", 3),
        ("extra", 1),
        ("phrase", 3),
    }


def test_extra_texts_that_overlap_a_held_out_text_are_left_out(tmp_path):
    held_out = HeldOut(
        map(as_document, ["I didn't like it.", "one two three four five six seven eight nine"])
    )
    rows = [
        "i DIDN'T like it!,Negative",
        "Well. Two three four five; six seven eight nine ten,positive",
        "two three four five six seven eight<br />Fine,positive",
    ]
    (tmp_path / "extra.csv").write_text("\n".join(["text,label", *rows]))
    texts, left_out = load_extra_texts(str(tmp_path / "extra.csv"), LABELS, held_out)
    assert left_out == 2 and [text.label for text in texts] == [1]
    assert " ".join(texts[0].sentences) == "two three four five six seven eight fine"
    with pytest.raises(WordshapError, match="--rename"):
        load_extra_texts(str(tmp_path / "extra.csv"), ("0", "1"), held_out)


def test_built_phrases_follow_their_rules():
    def logits(texts):
        margins = [
            9 * (("good" in text) - ("bad" in text)) * (-1) ** ("n't" in text or "not" in text)
            for text in texts
        ]
        return np.array([[0, margin] for margin in margins])

    texts = [
        SpelledText([f"the part{number} is {word} .", "it rained today ."], label)
        for number in range(60)
        for label, word in enumerate(("bad", "good"))
    ]
    phrases = dict(sentiment_phrases(texts, SimpleNamespace(logits=logits)))
    negated = {text: share for text, share in phrases.items() if " not " in text}
    assert {(share > 0.5, "bad" in text) for text, share in negated.items()} == {
        (True, True),
        (False, False),
    }
    assert "it rained today ." not in phrases
    contrasts = {text: share for text, share in phrases.items() if " but " in text}
    assert len(contrasts) > 20
    assert all(
        (share > 0.5) == ("good" in text.split(" but ")[1]) for text, share in contrasts.items()
    )
