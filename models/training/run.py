"""Trains one model from start to finish: fit, store in half precision, calibrate, score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from safetensors.torch import save_file

from ...data import Example
from ...errors import WordshapError
from ...progress import Progress, silent
from ...storage import replacing
from ..card import CARD_FILE, WEIGHTS_FILE, Card
from .bert_course import BertCourse
from .calibration import calibrate, split_scores
from .loop import checkpoint_path, fit
from .rationale_course import KEPT_RANGE, RationaleCourse
from .teacher import lessons

Splits = Mapping[str, Sequence[Example]]


def train_model(folder: Path, card: Card, splits: Splits, progress: Progress = silent) -> Card:
    """Train what ``card`` describes into ``folder``. Stopped, the same call resumes it."""
    progress(0, "Reading the texts")
    train, validation = splits["train"], splits["val"]
    course: BertCourse | RationaleCourse
    if card.kind == "bert":
        taught = lessons(card, train, validation, progress)
        course = BertCourse(folder.name, card, train, validation, progress, taught)
    else:
        course = RationaleCourse(folder.name, card, train, validation, progress)
    checkpoint = checkpoint_path(card, [*train, *validation])
    if not fit(course, checkpoint, progress):
        checkpoint.unlink()
        raise WordshapError(
            f"After the penalty's ramp, the generator of {folder.name} never kept"
            f" {KEPT_RANGE[0]:.0%} to {KEPT_RANGE[1]:.0%} of the words. Train for more epochs."
        )
    model = course.model
    weights = {
        name: value.half().contiguous() for name, value in model.network.state_dict().items()
    }
    model.network.load_state_dict(weights)  # calibrate and score exactly what is stored
    model.calibration = calibrate(model, validation)
    scores = {split: split_scores(model, splits[split]) for split in splits if split != "train"}
    card = replace(card, calibration=model.calibration, scores=scores)
    with replacing(folder) as draft:
        draft.mkdir()
        save_file(weights, draft / WEIGHTS_FILE, metadata={"format": "pt"})
        model.save_inputs(draft)
        (draft / CARD_FILE).write_text(card.to_json(), encoding="utf-8")
    checkpoint.unlink()
    return card
