"""Texts, their words and sentences, and the readers of datasets."""

from .choices import VISITOR_LIMITS, Choices, Limits
from .datasets import Preview, as_examples, load_dataset, preview_table, read_dataset
from .decoding import read_text
from .document import Document, Text, as_document
from .example import AnnotatedPart, Dataset, Example
from .labels import label_key, match_label, relabelled
from .library import add_dataset, describe_dataset, find_example, source_files
from .sample import read_sample
from .stored import (
    MOVIES,
    SAMPLE,
    store_labels,
    stored_datasets,
    stored_folder,
    stored_labels,
    stored_source,
)
from .words import Span, clause_ranges, eraser_form

__all__ = [
    "MOVIES",
    "SAMPLE",
    "VISITOR_LIMITS",
    "AnnotatedPart",
    "Choices",
    "Dataset",
    "Document",
    "Example",
    "Limits",
    "Preview",
    "Span",
    "Text",
    "add_dataset",
    "as_document",
    "as_examples",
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
    "store_labels",
    "stored_datasets",
    "stored_folder",
    "stored_labels",
    "stored_source",
]
