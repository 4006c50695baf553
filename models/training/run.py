"""Trains one model from start to finish: fit, store in half precision, calibrate, score."""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import save

from ...errors import WordshapError, first_line
from ...progress import Progress, silent
from ...storage import replacing
from ..bert import FineTunedBert
from ..card import CARD_FILE, WEIGHTS_FILE, Card
from ..rationale import RationaleClassifier
from ..settings import KEPT_RANGE
from .bert_trainer import BertTrainer
from .calibration import calibrate, evidence_sentences
from .checkpoints import Weights, checkpoint_path
from .distillation import soft_labels
from .loop import Trainer, fit
from .rationale_setup import set_up_rationale
from .scores import split_scores
from .training_data import TrainingData

TrainedModel = FineTunedBert | RationaleClassifier


def train_model(folder: Path, card: Card, data: TrainingData, progress: Progress = silent) -> Card:
    """Train what ``card`` describes into ``folder``. If it is stopped, the same call resumes it."""
    progress(0, "Reading the texts")
    model: TrainedModel
    trainer: Trainer
    if card.kind == "bert":
        taught = soft_labels(card, data, progress)
        trainer = BertTrainer(
            folder.name, card, data.train, data.validation, progress, taught, data.extra_passages
        )
        model, sentences = trainer.model, evidence_sentences(data.validation)
    else:
        model, trainer, sentences = set_up_rationale(folder.name, card, data, progress)
    checkpoint = checkpoint_path(card, [*data.train, *data.validation])
    if not fit(trainer, checkpoint, progress):
        checkpoint.unlink()
        raise WordshapError(
            f"After the penalty's ramp, the generator of {folder.name} never kept"
            f" {KEPT_RANGE[0]:.0%} to {KEPT_RANGE[1]:.0%} of the words. Train for more epochs."
        )
    progress(1, "Scoring the model and the baselines")
    weights = {
        name: value.half().contiguous() for name, value in model.network.state_dict().items()
    }
    model.network.load_state_dict(weights)  # calibrate and score exactly what is stored
    model.calibration = calibrate(model, data.validation, sentences)
    scores = {
        split: split_scores(model, examples) | data.baselines[split]
        for split, examples in data.splits.items()
        if split != "train"
    }
    card = replace(card, calibration=model.calibration, scores=scores)
    _store(folder, model, weights, card)
    checkpoint.unlink()
    return card


def _store(folder: Path, model: TrainedModel, weights: Weights, card: Card) -> None:
    with replacing(folder) as draft:
        draft.mkdir()
        (draft / WEIGHTS_FILE).write_bytes(save(weights, metadata={"format": "pt"}))
        (draft / CARD_FILE).write_text(card.to_json(), encoding="utf-8")
        try:
            model.save_inputs(draft)
        except Exception as error:  # tokenizers reports a full disk as a plain Exception
            raise OSError(first_line(error)) from error
