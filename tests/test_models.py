"""The shipped models, and the rationale network's promises."""

import hashlib
import json
import shutil

import numpy as np
import pytest
import torch

import wordshap
from wordshap import WordshapError
from wordshap.models import BODIES, MOVIE_MODELS, PAIRS, SHIPPED, model_card, model_folders
from wordshap.models.settings import RationaleSettings
from wordshap.models.training.recipes import RECIPES


@pytest.mark.parametrize("name", MOVIE_MODELS)
def test_cards_tell_the_truth_and_the_targets_hold(name, test_reviews):
    model = wordshap.load_model(name)
    labels = [model.label_index(review.label) for review in test_reviews]
    accuracy = np.mean(model.predict(test_reviews)[range(len(labels)), labels] > 0.5)
    assert accuracy == pytest.approx(model.card.scores["test"]["accuracy"], abs=0.006)
    assert accuracy >= (0.9 if name == "movies-bert" else 0.88)
    if name.endswith("-intrinsic"):
        assert 0.15 < np.concatenate([model.rationale(r) for r in test_reviews]).mean() < 0.5


@pytest.mark.parametrize("name", SHIPPED)
def test_each_model_came_from_its_recipe(name):
    settings = RECIPES[name].settings
    assert type(settings)(**model_card(name).settings) == settings


@pytest.mark.parametrize("body", BODIES)
def test_twins_differ_in_their_penalties_alone(body):
    intrinsic, zero = (model_card(name).settings for name in PAIRS[body])
    assert intrinsic["selection"] > 0 < intrinsic["continuity"]
    assert zero == intrinsic | {"selection": 0, "continuity": 0}


@pytest.mark.parametrize("body", BODIES)
@torch.no_grad()
def test_the_mask_is_hard_and_the_encoder_sees_only_kept_words(body):
    model = wordshap.load_model(PAIRS[body][0])
    review = wordshap.load_dataset("sample")[-1]
    embeddings = (
        model.backend.embed(torch.from_numpy(s.row)[None]) for s in model.encode(review).segments
    )
    embedded = next(each for each in embeddings if 0 < model.network(each)[1].mean() < 1)
    logits, kept, _ = model.network(embedded)
    assert set(kept[0].tolist()) == {0, 1}
    scrambled = torch.where(kept[..., None] > 0, embedded, torch.randn_like(embedded))
    assert torch.equal(model.network.encode(scrambled, kept, None), logits)


@pytest.mark.parametrize("body", BODIES)
@torch.no_grad()
def test_padding_changes_nothing(body):
    model = wordshap.load_model(PAIRS[body][1])
    ids = torch.from_numpy(model.encoder.phrase_row("a dull and awful mess"))[None]
    padded = torch.nn.functional.pad(ids, (0, 4))
    torch.testing.assert_close(
        model.backend.forward(padded, padded > 0), model.backend.forward(ids), atol=1e-4, rtol=1e-4
    )


def test_words_past_the_input_size_are_marked_as_not_read():
    size = RationaleSettings(**model_card("cnn-intrinsic").settings).input_size
    e = wordshap.explain("Dull stuff. " * (size // 3) + "Great fun", "cnn-intrinsic", budget=8)
    assert e.unread == (False,) * size + (True,) * 2 and not e.values[size:].any()
    assert "2 were not read" in " ".join(e.notes)


def test_typed_text_reaches_a_model_as_it_was_trained(bert):
    typed, trained = (
        bert.encode(wordshap.data.as_document("It Doesn’t WORK")),
        bert.encoder.phrase_row("it does n't work"),
    )
    assert typed.segments[0].row.tolist() == trained.tolist()


@pytest.mark.parametrize("name", [name for names in PAIRS.values() for name in names])
def test_the_pairs_read_single_sentences(name, real_data):
    model = wordshap.load_model(name)
    sentences = wordshap.load_dataset(real_data / "sst2_dev.tsv")
    labels = [int(sentence.label) for sentence in sentences]
    assert np.mean(model.predict(sentences)[range(len(labels)), labels] > 0.5) >= 0.82
    if name.endswith("-intrinsic"):
        shares = [np.mean(model.rationale(sentence)) for sentence in sentences]
        assert min(shares) > 0 and 0.15 < np.mean(shares) < 0.5


@pytest.mark.parametrize("name", MOVIE_MODELS)
def test_negation_and_contrast(name):
    positive = ["Not bad at all.", "I LOVED it!", "It starts slowly, but the ending is great."]
    negative = ["This isn't good.", "I didn't like it.", "Nice music, but the story is awful."]
    answers = wordshap.load_model(name).predict(positive + negative)
    assert answers.argmax(axis=1).tolist() == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("card.json", b"{", "mine has a damaged card"),
        ("card.json", json.dumps({"version": 3}).encode(), "newer wordshap"),
        ("model.safetensors", hashlib.sha256().digest(), "mine is damaged"),
    ],
)
def test_a_damaged_model_is_named(tmp_path, file, content, message):
    folder = shutil.copytree(model_folders()["cnn-intrinsic"], tmp_path / "mine")
    (folder / file).write_bytes(content)
    with pytest.raises(WordshapError, match=message):
        wordshap.load_model(folder)
