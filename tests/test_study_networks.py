"""The study's shortcuts, against the networks themselves and against enumeration."""

import itertools

import numpy as np
import pytest
import torch
from scipy.special import expit
from scipy.stats import kendalltau
from truth import shapley

from wordshap.data import as_document
from wordshap.evaluation.comparison import counterpart_percentiles, kendall_matrix
from wordshap.explainers import explain
from wordshap.models.networks.bodies import Transformer
from wordshap.models.settings import RationaleSettings
from wordshap.study.pipeline.corpus import Corpus
from wordshap.study.pipeline.network import Design, StudyNetwork
from wordshap.study.pipeline.reader import Reader
from wordshap.study.pipeline.tables import converged_shapley

LABELS = ("negative", "positive")


def random_reader(body, words, window=100, seed=0):
    settings = RationaleSettings(
        body,
        dropped_positions_vote=True,
        text_scale=4,
        input_size=100,
        embedding_size=6,
        hidden_size=4,
        seed=seed,
    )
    design = Design(settings, window, None)
    network = StudyNetwork(design, Corpus(("",) * 50, LABELS, None, None))
    ids = np.random.default_rng(seed).integers(1, 50, words)
    with torch.no_grad():
        network.embedding.weight *= 20
        network.head.weight.normal_(0, 0.3)
        network.selector.weight.normal_()
        mask_logits = network.generate(network.embedding(torch.tensor(ids[None])), None)[1]
        network.selector.bias -= mask_logits.mean()
    return Reader(network, design, LABELS, ids)


@torch.inference_mode()
def direct(reader, present, mask=None):
    """Margins and masks straight from the network."""
    embedded = reader.network.embedding(torch.tensor(present * reader.ids))
    logits, masks = 0, []
    for start in range(0, len(reader.ids), reader.window):
        part = slice(start, start + reader.window)
        kept = reader.network.generate(embedded[:, part], None)[0]
        masks.append(kept.numpy() > 0)
        if mask is not None:
            kept = torch.tensor(mask[None, part])
        logits = logits + reader.network.encode(embedded[:, part], kept, None).numpy()
    return 4 / len(reader.ids) ** 0.5 * (logits[:, 1] - logits[:, 0]), np.hstack(masks)


def through(reader, present):
    reading = reader.encode(as_document("word " * len(reader.ids)))
    logits = sum(
        weight * reader.score(reader.encoder.masked(part, present[:, part.first : part.stop]))
        for part, weight in zip(reading.segments, reading.weights, strict=True)
    )
    return logits[:, 1] - logits[:, 0]


@pytest.mark.parametrize(
    ("body", "words", "window"),
    [("cnn", 43, 100), ("cnn", 7, 100), ("lstm", 43, 100), ("transformer", 43, 20)],
)
def test_a_reader_answers_as_its_network_does_and_counts_the_masks_drift(body, words, window):
    reader = random_reader(body, words, window)
    assert (reader.tables is not None) == (body == "cnn")
    present = np.random.default_rng(1).random((60, words)) < 0.7
    margins, masks = direct(reader, present)
    (whole,) = direct(reader, np.ones((1, words), dtype=bool))[1]
    np.testing.assert_allclose(through(reader, present), margins, atol=1e-4)
    changed = masks != whole
    assert changed.any() or words < 10
    assert reader.drift() == pytest.approx(
        {"drift": changed[present].mean(), "kept_lost": changed[present & whole].mean()}
    )
    reader.frozen = True
    frozen = direct(reader, present, whole)[0]
    np.testing.assert_allclose(through(reader, present), frozen, atol=1e-4)


@pytest.mark.parametrize("seed", [0, 1])
def test_converged_values_lie_within_their_stated_error_of_enumeration(seed):
    reader = random_reader("cnn", 15, seed=seed)
    coalitions = np.array(list(itertools.product([False, True], repeat=15)))
    worth = expit(direct(reader, coalitions)[0])
    exact = shapley(15, lambda group: worth[sum(2 ** (14 - word) for word in group)])
    values, error = converged_shapley(reader.tables, 15, reader.factor, np.random.default_rng(0))
    assert error <= 0.05
    assert np.linalg.norm(values - exact) / np.linalg.norm(exact) < 2 * error


def test_partition_on_a_reader_adds_up_to_the_networks_answer():
    reader = random_reader("cnn", 100)
    explanation = explain("word " * 130, reader, method="partition", target="positive")
    ends = expit(direct(reader, np.repeat([[False], [True]], 100, axis=1))[0])
    assert explanation.words_read == 100
    assert explanation.values.sum() == pytest.approx(ends[1] - ends[0], abs=1e-5)


@pytest.mark.parametrize("length", [9, 140])
def test_the_transformer_layer_is_pytorchs(length):
    torch.manual_seed(0)
    (layer,) = Transformer(RationaleSettings(embedding_size=50, heads=4)).layers
    states, real = torch.randn(3, length, 52), torch.arange(length) < torch.tensor([[5], [9], [7]])
    theirs = layer(states, src_key_padding_mask=~real)
    torch.testing.assert_close(layer.changed(states, real)[real], theirs[real])


def test_the_tau_matrix_is_scipys_with_ties_and_unequal_lengths():
    rng = np.random.default_rng(0)
    rankings = [rng.integers(0, 6, size) / 7 for size in (30, 30, 12, 50)] + [np.ones(30)]
    expected = [
        [kendalltau(a[: len(b)], b[: len(a)]).statistic for b in rankings] for a in rankings
    ]
    np.testing.assert_allclose(kendall_matrix(rankings), expected, atol=1e-6)


def test_counterpart_percentiles_on_a_worked_example():
    taus = np.array(
        [[1, 0.9, 0.2, 0.3], [0.9, 1, 0.1, 0.5], [0.2, 0.1, 1, 0.15], [0.3, 0.5, 0.15, 1]]
    )
    assert counterpart_percentiles(taus, [1, 0, 3, 2]).tolist() == [100, 100, 50, 0]
