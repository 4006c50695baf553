"""From labelled texts to an untrained rationale model and its trainer."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.models import WordLevel

from ...data import Example
from ...progress import Progress
from ..backends.devices import choose_device
from ..card import Calibration, Card
from ..networks.rationale import ABSENT, ABSENT_ID, UNKNOWN, UNKNOWN_ID
from ..rationale import RationaleClassifier
from ..settings import RationaleSettings
from .batching import in_batches
from .extra_data import SpelledText, spelled_sentences
from .rationale_trainer import EncodedText, RationaleTrainer
from .sentiment_phrases import Phrase, sentiment_phrases, short_sentences
from .teacher import load_teacher
from .training_data import TrainingData
from .word_vectors import word_vectors

_EMBEDDING_SPREAD = 0.3
_VALIDATION_SENTENCES = 1_000


class RationaleSetup(NamedTuple):
    model: RationaleClassifier
    trainer: RationaleTrainer
    validation_sentences: list[Example]
    """Short sentences of the validation texts with the teacher's labels, if there is a teacher."""


def set_up_rationale(
    name: str, card: Card, data: TrainingData, progress: Progress
) -> RationaleSetup:
    """Nothing here reads a human rationale."""
    settings = RationaleSettings(**card.settings)
    words = _vocabulary(data.spelled_texts, settings.vocabulary_size)
    model = _untrained_model(name, card, words, progress)
    one_hot, numbers = np.eye(len(card.labels)), {word: n for n, word in enumerate(words)}

    def from_examples(examples: Sequence[Example]) -> list[EncodedText]:
        return [
            EncodedText(
                [segment.row for segment in model.encode(each).segments],
                one_hot[model.label_index(str(each.label))],
            )
            for each in examples
        ]

    def from_spelled(sentences: Sequence[str], target: np.ndarray) -> EncodedText:
        """Several times quicker than the model's encoder, which also tracks each token's word."""
        window = model.encoder.segmentation.window
        ids = [[numbers.get(word, UNKNOWN_ID) for word in each.split()] for each in sentences]
        return EncodedText(
            [np.array(row) for own in ids for row in in_batches(own, window)], target
        )

    taught, sentences = _from_teacher(settings, data, progress)
    extra = [from_spelled(text.sentences, one_hot[text.label]) for text in data.extra_texts]
    phrases = [text for text in extra if len(text.rows) == 1]
    phrases += [from_spelled([text], np.array([1 - share, share])) for text, share in taught]
    trainer = RationaleTrainer(
        model.network,
        from_examples(data.train),
        validation=[from_examples(group) for group in (data.validation, sentences) if group],
        extra_texts=[text for text in extra if len(text.rows) > 1],
        phrases=phrases,
    )
    return RationaleSetup(model, trainer, sentences)


def _from_teacher(
    settings: RationaleSettings, data: TrainingData, progress: Progress
) -> tuple[list[Phrase], list[Example]]:
    """Phrases to learn from, and sentences to validate on."""
    teacher = load_teacher(settings.teacher, progress) if settings.teacher else None
    if teacher is None or not teacher.has_classes(data.labels):
        return [], []
    phrases = sentiment_phrases(data.spelled_texts, teacher)
    spelled = (sentence for each in data.validation for sentence in spelled_sentences(each))
    sentences = short_sentences(spelled, _VALIDATION_SENTENCES)
    phrases = [phrase for phrase in phrases if not data.held_out.overlaps([phrase[0]])]
    return phrases, [
        Example(sentence, id="", label=data.labels[logits.argmax()])
        for sentence, logits in zip(sentences, teacher.logits(sentences), strict=True)
    ]


def _vocabulary(texts: Iterable[SpelledText], size: int) -> list[str]:
    """Words seen once stay unknown, so that the unknown word's embedding is trained."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(" ".join(text.sentences).split())
    return [ABSENT, UNKNOWN] + [word for word, count in counts.most_common(size - 2) if count > 1]


def _untrained_model(
    name: str, card: Card, words: list[str], progress: Progress
) -> RationaleClassifier:
    settings = RationaleSettings(**card.settings)
    vectors = torch.empty(len(words), 0)
    if settings.embeddings_from:
        progress(0, "Making word vectors")
        vectors = word_vectors(settings.embeddings_from, tuple(words), settings.embedding_size)
    tokenizer = Tokenizer(WordLevel({word: number for number, word in enumerate(words)}, UNKNOWN))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    torch.manual_seed(settings.seed)
    card = replace(card, calibration=Calibration(settings.text_scale, 0.5))
    model = RationaleClassifier(name, tokenizer, card, choose_device())
    with torch.no_grad():
        table = model.network.embedding.weight
        table[:, : vectors.shape[1]] = vectors
        table *= _EMBEDDING_SPREAD
        table[ABSENT_ID] = 0
    return model
