"""Gradients and low precision, on tiny networks that claim to be costly."""

import numpy as np
import pytest
import torch
import truth
from tiny_models import NLI, tiny

import wordshap
from wordshap import explain
from wordshap.data import as_document
from wordshap.explainers.game import Game
from wordshap.models.backends.network import NetworkBackend
from wordshap.options import Options

SHORT = "the film is not as bad as it was"
LONG = "the story is good , but the end is not . " * 4


def costly(family="bert", labels=None, **config):
    config = {"max_position_embeddings": 128, "initializer_range": 0.15} | config
    network, tokenizer = tiny(family, **config)
    model = wordshap.load_model(network, tokenizer=tokenizer, labels=labels)
    model.backend.cost = 10**8
    return model


@pytest.mark.parametrize(
    ("family", "text", "options", "more"),
    [
        ("bert", "an unwatchable film , and far too long for me", {}, {}),
        ("distilbert", LONG, {"scale": "score", "target": "LABEL_2"}, {}),
        ("roberta", ("who made it", LONG), {"fixed": 0}, {}),
        ("bert", LONG, {}, {"labels": ["film", "a long story"], **NLI}),
    ],
)
def test_gradients_foresee_what_toggling_a_word_does(family, text, options, more):
    options = Options(**{"scale": "log-odds"} | options)
    game = Game(as_document(text), costly(family, **more), options)
    coalitions = np.random.default_rng(0).random((3, game.size)) < 0.5
    scores, toggled = game.toggles(game.segments[0], coalitions)
    np.testing.assert_allclose(scores, game.scores(coalitions), atol=1e-5)
    real = np.array(
        [game(each ^ np.eye(game.size, dtype=bool)) - game(each) for each in coalitions]
    )
    foreseen = game.readout(toggled) - game.readout(scores)[:, None]
    assert truth.relative_error(foreseen, real) < 0.3


def test_gradients_beat_evaluations_alone_and_evaluations_correct_them():
    model = costly()
    reference = explain(LONG, model, method="kernel", budget=3000).values
    helped, corrected = (explain(LONG, model, budget=budget) for budget in (48, 600))
    model.backend.can_patch = False
    alone = explain(LONG, model, budget=48, cache=False)
    errors = [truth.relative_error(e.values, reference) for e in (alone, helped, corrected)]
    assert errors[0] > 1.5 * errors[1] and errors[1] > 1.5 * errors[2]
    assert helped.evaluations == 48


def test_a_network_that_cannot_be_patched_is_explained_by_evaluations(monkeypatch):
    model = costly()
    monkeypatch.setattr(model.backend, "forward_embedded", lambda *_: [][0])
    e = explain(LONG, model, budget=60)
    assert e.evaluations == 60 and e.base_value + e.values.sum() == pytest.approx(e.output)


def test_low_precision_is_given_up_when_it_matters(monkeypatch):
    monkeypatch.setattr(NetworkBackend, "has_low_precision", True)
    model = costly()
    exact, nearly = (explain(SHORT, model, budget=budget, cache=False) for budget in (512, 511))
    quick = explain(SHORT, model, budget=40, cache=False)
    monkeypatch.setattr(NetworkBackend, "has_low_precision", False)
    plain = explain(SHORT, model, budget=512, cache=False)
    assert exact.exact and not nearly.exact and (exact.values == plain.values).all()
    assert (quick.base_value, quick.output) == (plain.base_value, plain.output)
    assert truth.relative_error(nearly.values, exact.values) < 3 * nearly.relative_error < 0.02


def test_a_network_that_fails_in_low_precision_is_asked_in_full(monkeypatch):
    monkeypatch.setattr(NetworkBackend, "has_low_precision", True)
    model = costly()
    forward = model.backend.forward

    def fragile(batch):
        assert not torch.is_autocast_enabled("cpu")
        return forward(batch)

    monkeypatch.setattr(model.backend, "forward", fragile)
    assert explain(SHORT, model, budget=60).evaluations == 60


def test_a_text_of_several_windows_gets_owen_values_and_its_sentences():
    model, text = costly(max_position_embeddings=12), "it is not bad . it is very good . i like it"
    exact = explain(text, model, budget=2**8)
    e = explain(text, model, budget=50)
    assert exact.exact and e.kind == "owen" and e.evaluations <= 50
    assert truth.relative_error(e.values, exact.values) < 3 * e.relative_error < 1
    assert e.base_value + e.values.sum() == pytest.approx(e.output)
