"""Texts, their words and sentences, and the readers of datasets."""

from .datasets import (
    MOVIES,
    SAMPLE,
    add_dataset,
    describe_dataset,
    find_example,
    load_dataset,
    stored_datasets,
)
from .decoding import read_text
from .document import Document, Example, as_document
from .sample import read_sample
from .words import Span, clause_ranges, eraser_form

__all__ = [
    "MOVIES",
    "SAMPLE",
    "Document",
    "Example",
    "Span",
    "add_dataset",
    "as_document",
    "clause_ranges",
    "describe_dataset",
    "eraser_form",
    "find_example",
    "load_dataset",
    "read_sample",
    "read_text",
    "stored_datasets",
]
