"""Texts, their words and sentences, and the readers of datasets."""

from .datasets import (
    MOVIES,
    SAMPLE,
    load_dataset,
    preview_table,
    read_dataset,
    relabelled,
    stored_datasets,
)
from .decoding import read_text
from .document import Dataset, Document, Example, Text, as_document
from .headers import Choices
from .labels import label_key, match_label
from .library import add_dataset, describe_dataset, find_example, source_files
from .sample import read_sample
from .words import Span, clause_ranges, eraser_form

__all__ = [
    "MOVIES",
    "SAMPLE",
    "Choices",
    "Dataset",
    "Document",
    "Example",
    "Span",
    "Text",
    "add_dataset",
    "as_document",
    "clause_ranges",
    "describe_dataset",
    "eraser_form",
    "find_example",
    "label_key",
    "load_dataset",
    "match_label",
    "preview_table",
    "read_dataset",
    "read_sample",
    "read_text",
    "relabelled",
    "source_files",
    "stored_datasets",
]
