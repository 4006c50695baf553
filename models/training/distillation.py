"""What a BERT learns from its teachers: phrases made from the training texts, and their logits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ...data import Example, eraser_form
from ...progress import Progress
from ..card import Card
from ..heads import LogitHead
from ..settings import BertSettings
from .bert_trainer import BertTrainer, SoftLabels
from .checkpoints import checkpoint_path
from .loop import fit
from .phrases import negated_frames, phrases
from .sentiment_phrases import sentiment_phrases
from .teacher import TEMPERATURE, Teacher, load_teacher
from .training_data import TrainingData

_COMMON_WORDS = 12_000
_POLAR_WORDS = 4_000
_LABEL_SMOOTHING = 0.1


def soft_labels(card: Card, data: TrainingData, progress: Progress) -> SoftLabels | None:
    """What the BERT that ``card`` describes should imitate, if it has a teacher."""
    name = BertSettings(**card.settings).teacher
    if name is None:
        return None
    teacher = load_teacher(name, progress)
    own = _from_training_texts(card, teacher, data.train, data.validation, progress)
    added = _from_extra_data(card, teacher, data)
    texts = own.texts + [text for text, _ in added]
    logits = np.vstack([own.logits, *(np.log(probabilities) for _, probabilities in added)])
    clear = [place for place, text in enumerate(texts) if not data.held_out.overlaps([text])]
    evidence = None
    if own.evidence is not None:
        evidence = np.pad(own.evidence, (0, len(added)), constant_values=np.nan)[clear]
    return SoftLabels([texts[place] for place in clear], logits[clear], evidence)


def _from_extra_data(
    card: Card, teacher: Teacher, data: TrainingData
) -> list[tuple[str, np.ndarray]]:
    """Phrases with the probability of each class: the extra data's own, and some made from it."""
    classes = len(card.labels)
    smoothed = np.eye(classes) * (1 - _LABEL_SMOOTHING) + _LABEL_SMOOTHING / classes
    added = [(text.sentences[0], smoothed[text.label]) for text in data.extra_phrases]
    if data.extra_texts and teacher.has_classes(card.labels):
        made = sentiment_phrases(data.spelled_texts, teacher)
        added += [(text, np.array([1 - share, share])) for text, share in made]
    return added


def _from_training_texts(
    card: Card,
    teacher: Teacher,
    train: Sequence[Example],
    validation: Sequence[Example],
    progress: Progress,
) -> SoftLabels:
    settings = BertSettings(**card.settings)
    name = str(settings.teacher)
    counts = Counter(eraser_form(word) for example in train for word in example.words)
    common = [word for word, _ in counts.most_common(_COMMON_WORDS) if word.isalpha()]
    strength = np.ptp(teacher.logits(common), axis=1)
    polar = [common[index] for index in np.argsort(-strength, kind="stable")[:_POLAR_WORDS]]
    vocabulary = filter(str.isascii, teacher.model.encoder.tokenizer.tokenizer.get_vocab())
    texts = phrases(train, vocabulary, seed=0) + negated_frames(polar, seed=0)
    if not settings.by_sentence:
        texts += [" ".join(map(eraser_form, example.words)) for example in train]
    texts.sort(key=len)

    opinions, evidence = [], None
    if teacher.has_classes(card.labels):
        opinions.append(teacher.logits(texts) / TEMPERATURE)
    if settings.tune_teacher:
        tuning = Card("bert", teacher.identity, card.labels, "", asdict(_tuning(name, settings)))
        checkpoint = checkpoint_path(tuning, [*train, *validation])

        def tuned() -> Any:
            trainer = BertTrainer(name, tuning, train, validation, progress)
            fit(trainer, checkpoint, lambda share, doing: progress(share, f"Teacher: {doing}"))
            trainer.model.head = LogitHead(list(trainer.network.config.id2label.values()))
            return trainer.model

        outputs = Teacher(checkpoint.stem, tuned, progress).logits(texts)
        checkpoint.unlink(missing_ok=True)
        opinions.append(outputs[:, : len(card.labels)])
        evidence = outputs[:, -1] if settings.by_sentence else None
    return SoftLabels(texts, np.mean(opinions, axis=0), evidence)


def _tuning(base: str, student: BertSettings) -> BertSettings:
    """One epoch of the teacher's upper layers, on the student's own task."""
    return BertSettings(
        base=base,
        by_sentence=student.by_sentence,
        respell=True,
        rationale_weight=student.rationale_weight,
        text_weight=0.3,
        masked_share=0.0,
        dropout=0.0,
        frozen_layers=3,
        epochs=1,
        batch_size=4 if student.by_sentence else 32,
        learning_rate=6e-5,
    )
