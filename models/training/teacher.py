"""A teacher's answers on phrases. They take long to get, so they are kept as they come."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from ...data import Example, eraser_form
from ...paths import cache_dir
from ...progress import Progress
from ...storage import replacing
from ..backends.devices import choose_device
from ..card import Card
from ..heads import LogitHead
from ..hub import locate
from ..huggingface import load_huggingface
from ..registry import model_folders
from ..settings import BertSettings
from ..task import Task
from .bert_course import BertCourse, Lessons
from .loop import HALF_PRECISION, checkpoint_path, fit
from .phrases import negated_frames, phrases

_CHUNK = 10_000
_COMMON_WORDS = 12_000
_POLAR_WORDS = 4_000
_TEMPERATURE = 2.0  # a classifier trained to convergence on hard labels is overconfident


def lessons(
    card: Card, train: Sequence[Example], validation: Sequence[Example], progress: Progress
) -> Lessons | None:
    """Phrases made from the training texts, and the outputs that the student should give them."""
    settings = BertSettings(**card.settings)
    if (name := settings.teacher) is None:
        return None
    location = locate(model_folders().get(name, name))
    teacher = _ready(load_huggingface(name, location, Task(), choose_device(), progress))
    counts = Counter(eraser_form(word) for example in train for word in example.words)
    common = [word for word, _ in counts.most_common(_COMMON_WORDS) if word.isalpha()]
    strength = np.ptp(_answers(teacher.revision, lambda: teacher, common, progress), axis=1)
    polar = [common[index] for index in np.argsort(-strength, kind="stable")[:_POLAR_WORDS]]
    vocabulary = filter(str.isascii, teacher.encoder.tokenizer.tokenizer.get_vocab())
    texts = phrases(train, vocabulary, seed=0) + negated_frames(polar, seed=0)
    if not settings.by_sentence:
        texts += [" ".join(map(eraser_form, example.words)) for example in train]
    texts.sort(key=len)  # full batches of one length

    opinions, evidence = [], None
    if tuple(label.lower() for label in teacher.labels) == card.labels:
        opinions.append(_answers(teacher.revision, lambda: teacher, texts, progress) / _TEMPERATURE)
    if settings.tune_teacher:
        tuning = Card("bert", teacher.revision, card.labels, "", asdict(_tuning(name, settings)))
        checkpoint = checkpoint_path(tuning, [*train, *validation])

        @cache
        def tuned() -> Any:
            course = BertCourse(name, tuning, train, validation, progress)
            fit(course, checkpoint, lambda share, doing: progress(share, f"Teacher: {doing}"))
            course.model.head = LogitHead(list(course.network.config.id2label.values()))
            return _ready(course.model)

        outputs = _answers(checkpoint.stem, tuned, texts, progress)
        checkpoint.unlink(missing_ok=True)
        opinions.append(outputs[:, : len(card.labels)])
        evidence = outputs[:, -1] if settings.by_sentence else None
    return Lessons(texts, np.mean(opinions, axis=0), evidence)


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


def _ready(teacher: Any) -> Any:
    if HALF_PRECISION:
        teacher.backend.network.bfloat16()
    return teacher


def _answers(
    name: str, teacher: Callable[[], Any], texts: list[str], progress: Progress
) -> np.ndarray:
    parts = []
    for start in range(0, len(texts), _CHUNK):
        chunk = texts[start : start + _CHUNK]
        digest = hashlib.sha256("\n".join([name, *chunk]).encode()).hexdigest()
        path = cache_dir() / "teacher" / f"{digest[:24]}.npy"
        if not path.exists():
            model = teacher()
            progress(start / len(texts), "Asking the teacher")
            with replacing(path) as draft, draft.open("wb") as file:
                np.save(
                    file,
                    model.score([model.encoder.phrase_row(text) for text in chunk]).astype("f4"),
                )
        parts.append(np.load(path))
    return np.concatenate(parts)
