"""Classifiers: the protocol, the shipped networks, Hugging Face models, and training."""

from .card import Card
from .function import FunctionClassifier
from .model import Model, Reading, Row, Segment
from .registry import (
    ARMS,
    DEFAULT_MODEL,
    LABELS_ONLY,
    MOVIE_MODELS,
    PAIRS,
    SHIPPED,
    as_model,
    link_model,
    load_model,
    model_card,
    model_folders,
    model_names,
    twin_of,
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
    "FunctionClassifier",
    "Model",
    "Reading",
    "Row",
    "Segment",
    "as_model",
    "link_model",
    "load_model",
    "model_card",
    "model_folders",
    "model_names",
    "twin_of",
]
