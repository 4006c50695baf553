"""Textbook definitions, written apart from the product, to test it against."""

from functools import cache
from itertools import combinations, permutations, product
from math import factorial

import numpy as np
import torch


def shapley(players, worth):
    worth = cache(worth)
    values = np.zeros(players)
    for player in range(players):
        others = [other for other in range(players) if other != player]
        for size in range(players):
            weight = factorial(size) * factorial(players - size - 1) / factorial(players)
            for group in map(frozenset, combinations(others, size)):
                values[player] += weight * (worth(group | {player}) - worth(group))
    return values


def owen(unions, worth):
    """The mean gain over all orders that keep each union together."""
    worth = cache(worth)
    gains = []
    for outer in permutations(unions):
        for inner in product(*map(permutations, outer)):
            order = [player for union in inner for player in union]
            steps = np.diff([worth(frozenset(order[:k])) for k in range(len(order) + 1)])
            gains.append(steps[np.argsort(order)])
    return np.mean(gains, axis=0)


def interaction(players, worth, i, j):
    others = [other for other in range(players) if other not in (i, j)]
    return sum(
        factorial(size)
        * factorial(players - size - 2)
        / factorial(players - 1)
        * (worth(group | {i, j}) - worth(group | {i}) - worth(group | {j}) + worth(group))
        for size in range(players - 1)
        for group in map(frozenset, combinations(others, size))
    )


def masked_logits(model, sentences):
    """A shipped model's logits with absent words masked, from its tokenizer and network alone.

    ``sentences`` are lists of words in ERASER's spelling.
    """
    count = sum(map(len, sentences))
    is_bert = model.card.kind == "bert"
    tokenizer, network = model.encoder.tokenizer.tokenizer, model.network

    @cache
    def sentence_logits(words, kept):
        ids = []
        for word, keep in zip(words, kept, strict=True):
            pieces = tokenizer.encode(word, add_special_tokens=False).ids
            ids += pieces if keep else [103 if is_bert else 0] * len(pieces)
        with torch.no_grad():
            if not is_bert:
                return network(network.embedding(torch.tensor([ids])))[0][0].numpy()
            outputs = network(torch.tensor([[101, *ids, 102]])).logits[0]
        if model.settings.by_sentence:  # the last output weighs the sentence
            outputs = outputs[:-1] * outputs[-1].sigmoid()
        return outputs.numpy()

    def logits(present):
        flags = iter(index in present for index in range(count))
        parts = [sentence_logits(tuple(s), tuple(next(flags) for _ in s)) for s in sentences]
        return np.sum(parts, axis=0, dtype=float) * model.calibration.factor(count)

    return logits


def relative_error(values, truth):
    return np.linalg.norm(values - truth) / np.linalg.norm(truth)
