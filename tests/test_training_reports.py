"""What `train` says and learns: baselines, ties, rationales, other bases, and failed writes."""

import random
import resource
import signal
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
import torch
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import WordLevel
from transformers import GPT2Config, GPT2Model, PreTrainedTokenizerFast

import wordshap
from wordshap import WordshapError
from wordshap.cli import main
from wordshap.models import Card, model_card, model_folders
from wordshap.models.settings import BertSettings, RationaleSettings
from wordshap.models.training.bert_trainer import BertTrainer, sentence_rationale_loss
from wordshap.models.training.run import train_model
from wordshap.models.training.scores import correct_answers
from wordshap.models.training.splits import split_examples
from wordshap.models.training.training_data import TrainingData
from wordshap.progress import silent

BASE = str(model_folders()["tweets-bert"])
FILLER = ["we", "saw", "it", "today", "with", "the", "team", "again"]
CUES = {"no": "awful", "yes": "lovely"}
SMALL_TWIN = RationaleSettings(embeddings_from=None, epochs=2, free_epochs=0, ramp_epochs=1).twin()


def table(rows=60):
    rng = random.Random(0)
    labels = [rng.choice(["no", "yes", "yes"]) for _ in range(rows)]
    texts = [" ".join([*rng.choices(FILLER, k=rng.randint(3, 9)), CUES[each]]) for each in labels]
    return pd.DataFrame({"text": texts, "label": labels})


def train_bert(frame, folder, *flags):
    frame.to_csv(folder / "table.csv", index=False)
    return main(["train", "bert", "--data", str(folder / "table.csv"), "--name", "m", *flags])


def bert_trainer(frame, **settings):
    card = Card("bert", "", tuple(CUES), "", asdict(BertSettings(masked_share=0, **settings)))
    examples = wordshap.load_dataset(frame)
    return BertTrainer("m", card, examples, examples, silent)


def test_a_tie_is_a_wrong_answer():
    logits = np.array([[0.0, 0.0], [0.0, 0.0], [1.0, 0.0], [1.0, 0.0]])
    assert correct_answers(logits, np.array([0, 1, 0, 1])).tolist() == [False, False, True, False]


def test_the_baselines_stand_beside_the_score(tmp_path, capsys):
    frame = table().assign(split=["train"] * 40 + ["val"] * 20)
    assert train_bert(frame, tmp_path, "--base", BASE, "--epochs", "1") == 0
    majority = np.mean(frame["label"][40:] == "yes")
    tfidf = model_card("m").scores["val"]["tfidf_accuracy"]
    said = f"the majority class scores {majority:.3f} and a TF-IDF baseline {tfidf:.3f}."
    assert said in capsys.readouterr().out and tfidf > majority


@pytest.mark.parametrize(
    ("accuracy", "ending"),
    [
        (0.6, "neither, so its explanations will say little."),
        (0.8, "beat TF-IDF."),
        (0.9, "0.800."),
    ],
)
def test_a_model_that_does_not_beat_the_baselines_is_called_so(accuracy, ending):
    scores = {"accuracy": accuracy, "majority_accuracy": 0.6, "tfidf_accuracy": 0.8}
    (line,) = Card("bert", "", (), "", {}, scores={"val": scores}).against_baselines()
    assert line.endswith(ending)


def strongest_word(text):
    explanation = wordshap.explain(text, "m", target="no", removal="delete")
    return explanation.words[explanation.values.argmax()]


def test_rationales_turn_a_bert_from_a_shortcut_to_the_marked_word(tmp_path):
    """Two words give the label away. One is marked, and in only half of the texts."""
    frame = table(80)
    marked = {"no": "north", "yes": "south"}
    frame["text"] = frame["label"].map(marked) + " " + frame["text"]
    frame["rationale"] = frame["label"].map(marked).where(frame.index % 2 == 0)
    assert train_bert(frame, tmp_path, "--base", BASE, "--epochs", "8") == 0
    assert model_card("m").learned_from_rationales
    assert strongest_word("north we saw it awful") == "north"

    flags = ("--base", BASE, "--epochs", "8", "--ignore-rationales", "--replace")
    assert train_bert(frame, tmp_path, *flags) == 0
    assert not model_card("m").learned_from_rationales
    assert strongest_word("north we saw it awful") == "awful"


def test_a_text_without_a_rationale_does_not_teach_that_it_has_no_evidence():
    frame = pd.DataFrame(
        {"text": "We saw it. It was lovely.", "label": "yes", "rationale": ["lovely", None]}
    )
    trainer = bert_trainer(frame, base=BASE, by_sentence=True, rationale_weight=1)
    outputs = torch.zeros(4, 3, requires_grad=True)
    sentence_rationale_loss(trainer.texts, outputs).backward()
    assert outputs.grad[:, -1].sign().tolist() == [1, -1, 0, 0]


def test_gpt2_is_trained_on_the_position_that_it_predicts_from(tmp_path):
    words = ["<end>", *FILLER, *CUES.values()]
    tokenizer = Tokenizer(WordLevel({word: n for n, word in enumerate(words)}, "<end>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>").save_pretrained(tmp_path)
    config = GPT2Config(
        vocab_size=len(words), n_embd=32, n_layer=1, n_head=2, initializer_range=0.3
    )
    GPT2Model(config).save_pretrained(tmp_path)
    trainer = bert_trainer(table(12), base=str(tmp_path))
    probabilities = trainer.model.predict(table(12))
    expected = -np.log(probabilities[range(12), [text.label for text in trainer.texts]]).mean()
    loss = trainer.loss(trainer.texts, 0, np.random.default_rng(0))
    assert loss.item() == pytest.approx(expected, rel=0.03)  # bfloat16 rounds


def test_a_bert_learns_pairs_and_a_rationale_network_refuses_them(tmp_path, capsys):
    frame = table().rename(columns={"text": "hypothesis"}).assign(premise="how was it")
    assert train_bert(frame, tmp_path, "--base", BASE, "--epochs", "4") == 0
    pairs = [("how was it", "we saw it awful"), ("how was it", "we saw it lovely")]
    assert wordshap.load_model("m").predict(pairs).argmax(axis=1).tolist() == [0, 1]
    assert main(["train", "pair", "--data", str(tmp_path / "table.csv"), "--name", "p"]) == 1
    assert "only `train bert` reads" in capsys.readouterr().err


@contextmanager
def files_limited_to(size):
    """Writes past ``size`` fail, as they do on a full disk."""
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_failed_write_is_one_line_and_a_truncated_checkpoint_a_note(tmp_path, home):
    card = Card("rationale", "", tuple(CUES), "", asdict(SMALL_TWIN))
    data = TrainingData(split_examples(wordshap.load_dataset(table())))
    with pytest.raises(WordshapError, match=r"^Could not write .*\.$"), files_limited_to(50_000):
        train_model(tmp_path / "m", card, data)

    def stop(share, doing):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_model(tmp_path / "m", card, data, stop)
    (checkpoint,) = home.rglob("*.safetensors")
    checkpoint.write_bytes(checkpoint.read_bytes()[:50_000])
    with pytest.warns(UserWarning, match="starts afresh"):
        resumed = train_model(tmp_path / "m", card, data)
    assert resumed == train_model(tmp_path / "unbroken", card, data)
