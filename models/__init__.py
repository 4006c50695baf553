"""Models: each is an encoder, a backend and a head. The shipped ones, and training."""

from .card import Card
from .encoders.base import Encoding, Row, Segment
from .function import FunctionClassifier
from .loading import link_model, load_model
from .model import Model
from .registry import (
    ARMS,
    DEFAULT_MODEL,
    LABELS_ONLY,
    MOVIE_MODELS,
    PAIRS,
    SHIPPED,
    linked_models,
    model_card,
    model_folders,
    model_names,
    twin_of,
    unlink_model,
)
from .settings import BERT_TINY, BODIES, DISTILBERT_SST2

__all__ = [
    "ARMS",
    "BERT_TINY",
    "BODIES",
    "DEFAULT_MODEL",
    "DISTILBERT_SST2",
    "LABELS_ONLY",
    "MOVIE_MODELS",
    "PAIRS",
    "SHIPPED",
    "Card",
    "Encoding",
    "FunctionClassifier",
    "Model",
    "Row",
    "Segment",
    "link_model",
    "linked_models",
    "load_model",
    "model_card",
    "model_folders",
    "model_names",
    "twin_of",
    "unlink_model",
]
