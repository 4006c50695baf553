import csv
import random
from dataclasses import asdict, replace

import numpy as np
import pytest
from safetensors.numpy import load_file

import wordshap
from wordshap import WordshapError
from wordshap.models import Card, model_folders, model_names, twin_of
from wordshap.models.card import Calibration
from wordshap.models.settings import BertSettings, RationaleSettings
from wordshap.models.training.bert_trainer import BertTrainer
from wordshap.models.training.calibration import calibrate
from wordshap.models.training.distillation import soft_labels
from wordshap.models.training.plans import Request, train
from wordshap.models.training.run import train_model
from wordshap.models.training.splits import split_examples
from wordshap.models.training.training_data import TrainingData
from wordshap.progress import silent

CUES = {"billing": "invoice", "bug": "crash", "shipping": "parcel"}
FILLER = ["hello", "please", "today", "our", "team", "with", "the", "about", "again", "we", "saw"]
BASE = str(model_folders()["tweets-bert"])  # any BERT-like folder will do, and needs no download


@pytest.fixture
def tickets(tmp_path):
    rng = random.Random(0)
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Message", "Category"])
        for label in list(CUES) * 60:
            words = rng.choices(FILLER, k=15)
            words.insert(rng.randrange(16), CUES[label])
            writer.writerow([" ".join(words), label])
    return str(tmp_path / "tickets.csv")


def test_a_bert_learns_three_classes_and_joins_the_list(tickets):
    request = Request(["bert"], tickets, "desk", base=BASE, epochs=8)
    ((folder, card),) = train(request)
    assert card.scores["val"]["accuracy"] > 0.9 and "desk" in model_names()
    e = wordshap.explain("please our parcel again", "desk")
    assert (e.target, e.words[e.values.argmax()]) == ("shipping", "parcel")

    stamp = (folder / "model.safetensors").stat().st_mtime_ns
    assert list(train(request)) == [(folder, card)]
    with pytest.raises(WordshapError, match="already called desk"):
        list(train(replace(request, seed=1)))
    assert (folder / "model.safetensors").stat().st_mtime_ns == stamp


def test_a_pair_learns_and_only_the_intrinsic_one_selects(tickets):
    (_, intrinsic), (_, zero) = train(Request(["pair"], tickets, "desk", base=BASE))
    assert twin_of("desk-intrinsic") == "desk-zero_intrinsic"
    assert min(card.scores["val"]["accuracy"] for card in (intrinsic, zero)) > 0.9
    assert intrinsic.scores["val"]["kept_share"] < 0.6 < zero.scores["val"]["kept_share"]


def test_a_teacher_with_other_classes_is_tuned_and_asked_about_training_texts_only(tickets):
    settings = BertSettings(BASE, teacher=BASE, tune_teacher=True)
    splits = split_examples(wordshap.load_dataset(tickets))

    card = Card("bert", "", tuple(CUES), "", asdict(settings))
    taught = soft_labels(card, TrainingData(splits), silent)
    assert taught.logits.shape == (len(taught.texts), 3) and splits["train"][0].text in taught.texts
    assert not {example.text for example in splits["val"]} & set(taught.texts)


def test_a_bert_learns_from_extra_data_that_is_clear_of_held_out_texts(tickets, tmp_path):
    passages = [f"Our parcel {number} is late. Please see to it.,shipping" for number in range(9)]
    rows = ["text,label", "the invoice is wrong,billing", "it is a crash,bug", *passages]
    (tmp_path / "extra.csv").write_text("\n".join(rows))
    (tmp_path / "held.csv").write_text("text\nIt is a crash!\nIt's parcel.")
    splits = split_examples(wordshap.load_dataset(tickets))
    with pytest.warns(UserWarning, match="Left out 1 text"):
        data = TrainingData(splits, "", [str(tmp_path / "extra.csv")], [str(tmp_path / "held.csv")])
    settings = BertSettings(BASE, by_sentence=True, teacher=BASE, tune_teacher=True, epochs=3)
    card = Card("bert", "", tuple(CUES), "", asdict(settings))

    taught = soft_labels(card, data, silent)
    place = taught.texts.index("the invoice is wrong")
    assert taught.logits[place].argmax() == 0 and np.isnan(taught.evidence).sum() == 1
    assert not {"it is a crash", "it 's parcel ."} & set(taught.texts)
    assert any(text.startswith("it 's ") for text in taught.texts)

    trainer = BertTrainer(
        "m", card, data.train, data.validation, silent, taught, data.extra_passages
    )
    rng = np.random.default_rng(0)
    assert trainer.loss(np.array([place]), 0, rng).isfinite()
    batches = [batch for epoch in range(3) for batch in trainer.batches(epoch, rng)]
    texts = [text for batch in batches if isinstance(batch, list) for text in batch]
    extra = [text for text in texts if "late" in text.example.text]
    assert sorted(text.example.words[2] for text in extra) == list("012345678")
    assert {(text.label, len(text.encoding.segments)) for text in extra} == {(2, 2)}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("bert", BertSettings(BASE, by_sentence=True, epochs=3)),
        (
            "rationale",
            RationaleSettings(
                "lstm",
                by_sentence=False,
                embeddings_from=None,
                epochs=5,
                free_epochs=1,
                ramp_epochs=1,
            ).twin(),
        ),
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(tickets, tmp_path, kind, settings):
    card = Card(kind, "", tuple(CUES), "", asdict(settings))
    data = TrainingData(split_examples(wordshap.load_dataset(tickets)))

    def stop(share, doing):
        if share > 0.75:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_model(tmp_path / "resumed", card, data, stop)
    assert not (tmp_path / "resumed").exists()
    steps = []
    train_model(tmp_path / "resumed", card, data, lambda _, doing: steps.append(doing))
    train_model(tmp_path / "whole", card, data)
    assert not any(step.startswith("Epoch 2") for step in steps)
    resumed, whole = (load_file(tmp_path / n / "model.safetensors") for n in ("resumed", "whole"))
    np.testing.assert_equal(resumed, whole)


def test_no_checkpoint_counts_before_the_ramp_has_ended(tickets, tmp_path):
    settings = RationaleSettings(embeddings_from=None, epochs=3, free_epochs=1, ramp_epochs=2)
    card = Card("rationale", "", tuple(CUES), "", asdict(settings))
    with pytest.raises(WordshapError, match="After the penalty's ramp"):
        train_model(
            tmp_path / "m", card, TrainingData(split_examples(wordshap.load_dataset(tickets)))
        )


def test_calibration_recovers_a_known_temperature(monkeypatch):
    model = wordshap.load_model("tweets-bert")
    monkeypatch.setattr(model, "calibration", Calibration(1.0))
    sentences = [r.passage(*s) for r in wordshap.load_dataset("sample") for s in r.sentences] * 8
    rng = np.random.default_rng(0)
    softened = model.predict(sentences) ** 0.5
    labels = [rng.choice(model.labels, p=row / row.sum()) for row in softened]
    documents = map(wordshap.data.as_document, sentences)
    examples = [
        wordshap.Example(d.text, d.spans, d.sentences, id="", label=y)
        for d, y in zip(documents, labels, strict=True)
    ]
    assert calibrate(model, examples) == Calibration(pytest.approx(0.5, abs=0.06), 0)


def test_held_out_texts_do_not_depend_on_row_order_and_never_leak(tickets):
    examples = wordshap.load_dataset(tickets) * 2
    forwards, backwards = (split_examples(rows) for rows in (examples, examples[::-1]))
    held = {example.text for example in forwards["val"]}
    assert held == {example.text for example in backwards["val"]} and len(held) == 18
    assert not held & {example.text for example in forwards["train"]}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("text,label\na,x\nb,\n", "m", "1 of 2 have none"),
        ("text,label\na,x\nb,X\n", "m", "2 to 1,000 classes"),
        ("text,label\na,x\nb,y\n", "m", "too few texts"),
        ("text,label\na,x\nb,y\nc,x\n", "../m", "cannot be a name"),
        ("text,label\na,x\nb,y\nc,x\n", "movies-bert", "shipped model's name"),
    ],
)
def test_refusals(tmp_path, content, name, message):
    (tmp_path / "t.csv").write_text(content)
    with pytest.raises(WordshapError, match=message):
        list(train(Request(["bert"], str(tmp_path / "t.csv"), name)))
