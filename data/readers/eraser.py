"""Reads a dataset in ERASER's layout (DeYoung et al. 2020), counting tokens as its reader does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...errors import WordshapError
from ..choices import Loading
from ..decoding import decode, split_lines
from ..document import MAX_WORDS, joined
from ..example import AnnotatedPart, Example
from ..labels import label_key
from ..table import SPLITS
from .files import File
from .json_records import json_lines

_LABELS = {"neg": "negative", "pos": "positive"}
_ALL_DOCUMENTS = "docs.jsonl"
_SPLIT_FILES = {f"{split}.jsonl": split for split in SPLITS}
_SNLI_ENDINGS = ("_premise", "_hypothesis")
_NO_POSITION = -1
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError)


def eraser_roots(files: list[File]) -> set[PurePosixPath]:
    """The folders that hold a split's annotations beside ``docs/`` or ``docs.jsonl``."""
    with_splits = {file.path.parent for file in files if file.name in _SPLIT_FILES}
    if not with_splits:
        return set()
    return with_splits & {_documents_root(file) for file in files}


def _documents_root(file: File) -> PurePosixPath | None:
    if file.name == _ALL_DOCUMENTS:
        return file.path.parent
    return file.path.parent.parent if file.path.parent.name == "docs" else None


def eraser_files(files: list[File], root: PurePosixPath) -> list[File]:
    annotations = {root / name for name in _SPLIT_FILES}
    return [file for file in files if file.path in annotations or _documents_root(file) == root]


class _Tokenised(NamedTuple):
    """A document or a query. Only the tokens' number is kept, since many are never looked at."""

    text: str
    word_count: int
    blank_tokens: tuple[int, ...]

    @property
    def token_count(self) -> int:
        return self.word_count + len(self.blank_tokens)


def _tokenised(text: str, counts_empty_tokens: bool = False) -> _Tokenised:
    """ERASER parts tokens at plain spaces only. In docs.jsonl, it also counts the empty ones."""
    lines = text.split("\n") if counts_empty_tokens else split_lines(text)
    tokens = [token for line in lines for token in line.strip().split(" ")]
    if counts_empty_tokens:
        text = text.replace("\r", "\t") if re.search("\r(?!\n)", text) else text
    else:
        tokens = list(filter(None, tokens))
    blank = tuple(place for place, token in enumerate(tokens) if not token.strip())
    return _Tokenised(text, len(tokens) - len(blank), blank)


class EraserReader:
    """Examples with a query of their own, or with two documents, become pairs."""

    def __init__(self, files: list[File], name: str, loading: Loading) -> None:
        self._name, self._loading = name, loading
        self._files = {file.name: file for file in files if file.path.parent.name == "docs"}
        others = {file.name: file for file in files if file.path.parent.name != "docs"}
        self._splits = {
            split: others[file] for file, split in _SPLIT_FILES.items() if file in others
        }
        self._listed = self._read_list(others[_ALL_DOCUMENTS]) if _ALL_DOCUMENTS in others else {}
        self._documents: dict[str, _Tokenised] = {}

    def examples(self, split: str | None) -> list[Example]:
        """The examples of one split, or of all."""
        if split is not None and split not in self._splits:
            present = ", ".join(self._splits)
            raise WordshapError(f"{self._name} has no {split!r} split, only {present}.")
        uses_queries = self._uses_queries()
        examples, too_long, unused_queries = [], [], set()
        for each in [split] if split else self._splits:
            for number, record in self._lines(self._splits[each]):
                try:
                    example = self._example(record, each, uses_queries)
                except _MALFORMED as error:
                    cause = f"the field {error} is missing" if type(error) is KeyError else error
                    raise WordshapError(
                        f"{self._name}, {each}.jsonl line {number}: {cause}."
                    ) from error
                self._loading.count_row(len(example.text), self._name, shares_documents=True)
                if len(example.eraser_parts) == 2:
                    unused_queries.add(str(record.get("query")))
                if example.annotated_words.stop > MAX_WORDS and not self._loading.stored:
                    too_long.append(example.id)
                else:
                    examples.append(example)
        limit = f"longer than the limit of {MAX_WORDS:,} words"
        if not examples:
            cause = f"only examples {limit}" if too_long else "no examples"
            raise WordshapError(f"{self._name} has {cause} in {split or 'any split'}.")
        if len(unused_queries) > 1:
            self._loading.notes.append(
                f"{self._name}: an example with two documents is their pair, without its query."
            )
        if too_long:
            self._loading.notes.append(
                f"{self._name}: left out {len(too_long):,} of the examples, such as {too_long[0]},"
                f" for being {limit}."
            )
        return examples

    def _lines(self, file: File) -> Iterator[tuple[int, Any]]:
        name = f"{self._name}, {file.name}"
        return json_lines(decode(file.read(), name, self._loading), name)

    def _read_list(self, file: File) -> dict[str, str]:
        documents = {}
        for number, record in self._lines(file):
            match record:
                case {"docid": docid, "document": str(text)}:
                    documents[str(docid)] = text
                case _:
                    raise WordshapError(
                        f"{self._name}, {file.name} line {number} needs a docid and a document."
                    )
        return documents

    def _uses_queries(self) -> bool:
        """A query that is the same throughout, as in Movies, only names the task."""
        if (chosen := self._loading.choices.pair_column) is not None:
            return bool(chosen)
        queries = set()
        for file in sorted(self._splits.values(), key=lambda file: file.size):
            with suppress(WordshapError, *_MALFORMED):  # reported if that split is read
                for _, record in self._lines(file):
                    queries.add(str(record.get("query") or ""))
                    if len(queries) > 1:
                        return True
                    if len(self._docids(record)) > 1:
                        return False
        return False

    def _has(self, docid: str) -> bool:
        return docid in self._files or docid in self._listed

    def _document(self, docid: str) -> _Tokenised:
        if docid not in self._documents:
            if docid in self._files:
                text = decode(self._files[docid].read(), f"docs/{docid}", self._loading)
                self._documents[docid] = _tokenised(text)
            elif docid in self._listed:
                self._documents[docid] = _tokenised(self._listed[docid], counts_empty_tokens=True)
            else:
                raise ValueError(f"docs/{docid} is missing")
        if not self._documents[docid].word_count:
            raise ValueError(f"docs/{docid} is empty")
        return self._documents[docid]

    def _docids(self, record: dict[str, Any]) -> list[str]:
        """An example's documents. Those without evidence are known only by the example's id."""
        id = str(record["annotation_id"])
        named = [*(record.get("docids") or []), *(each["docid"] for each in _evidences(record))]
        docids = list(dict.fromkeys(map(str, named)))
        stem = re.sub(f"({'|'.join(_SNLI_ENDINGS)})$", "", docids[0]) if docids else id
        snli = [stem + ending for ending in _SNLI_ENDINGS]
        if set(docids) <= set(snli) and all(map(self._has, snli)):
            return snli
        # MultiRC's ids are the document's, a question's number and an answer's.
        return docids or [id if self._has(id) else id.rsplit(":", 2)[0]]

    def _example(self, record: dict[str, Any], split: str, uses_queries: bool) -> Example:
        docids = self._docids(record)
        query = str(record.get("query") or "").strip() if uses_queries and len(docids) == 1 else ""
        if len(docids) > 2:
            raise ValueError("it refers to more than two documents, and a pair has only two")
        texts = [query] if query else []
        parts, first_word = [], _tokenised(query).word_count
        for docid in docids:
            evidences = {
                (each.get("start_token", _NO_POSITION), each.get("end_token", _NO_POSITION))
                for each in _evidences(record)
                if str(each["docid"]) == docid
            }
            document = self._fitting(docid, evidences)
            words = slice(first_word, first_word + document.word_count)
            parts.append(
                AnnotatedPart(docid, words, tuple(sorted(evidences)), document.blank_tokens)
            )
            texts.append(document.text)
            first_word = words.stop
        text, pair_start = joined(texts)
        label = str(record["classification"])
        return Example(
            text,
            pair_start=pair_start,
            presplit=True,
            id=str(record["annotation_id"]),
            label=_LABELS.get(label_key(label), label),
            split=split,
            eraser_parts=tuple(parts),
            written_label=label,
        )

    def _fitting(self, docid: str, evidences: set[tuple[int, int]]) -> _Tokenised:
        """The document, once it is known to hold the evidences."""
        document = self._document(docid)
        for start, stop in evidences:
            if not (isinstance(start, int) and isinstance(stop, int)):
                raise ValueError("an evidence's start_token and end_token must be whole numbers")
            if stop > document.token_count and self._loading.old_rules:
                # Version 0.2 parted tokens at any white space, and what it stored must open.
                document = _tokenised(re.sub(r"[^\S\r\n]", " ", document.text))
            if start != _NO_POSITION and not 0 <= start <= stop <= document.token_count:
                raise ValueError(f"the evidence at tokens {start} to {stop} lies outside {docid}")
        return document


def _evidences(record: dict[str, Any]) -> list[dict[str, Any]]:
    return [evidence for group in record.get("evidences") or [] for evidence in group]
