"""Reads a single-document dataset in ERASER's layout, from its folder or its archive."""

import io
import json
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import WordshapError
from .decoding import decode
from .document import MAX_WORDS, Dataset, Document, Example
from .words import Span

SPLITS = ("train", "val", "test")
MAX_UNPACKED_BYTES = 1_000_000_000
_SPARE_WORDS = 5_000_000
_LABELS = {"neg": "negative", "pos": "positive"}
_TOKEN = re.compile(r"\S+")


def read_eraser(path: Path, split: str | None = None, limited: bool = True) -> Dataset:
    """The examples of one split, or of all, with the dataset's own tokens and lines."""
    files = _folder_files(path) if path.is_dir() else _archive_files(path)
    _unpack_documents(files, path)
    present = [name for name in SPLITS if f"{name}.jsonl" in files]
    if not present:
        raise WordshapError(
            f"{path.name} is not in ERASER's layout: it has no train, val or test.jsonl."
        )
    if split is not None and split not in present:
        raise WordshapError(f"{path.name} has no {split!r} split, only {', '.join(present)}.")
    examples, queries = [], set()
    document = cache(partial(_document, files, limited))
    room = _SPARE_WORDS + sum(map(len, files.values()))  # examples may share a document
    for name in [split] if split else present:
        lines = io.StringIO(decode(files[f"{name}.jsonl"]), newline=None)
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                examples.append(_example(record := json.loads(line), document, name))
                queries.add(str(record.get("query")))
                if (room := room - len(examples[-1].spans)) < 0:
                    raise ValueError("the examples hold more words than the files hold bytes")
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                cause = f"the field {error} is missing" if isinstance(error, KeyError) else error
                raise WordshapError(f"{path.name}, {name}.jsonl line {number}: {cause}.") from error
    if not examples:
        raise WordshapError(f"{path.name} has no examples in {split or 'any split'}.")
    note = f"{path.name}: each example's query is left out, and models read the document alone."
    return Dataset(examples, [note] * (len(queries) > 1))


def _key(path: PurePosixPath | Path) -> str | None:
    """A file's name in the layout, however deep the dataset's folder lies."""
    if path.parent.name == "docs":
        return f"docs/{path.name}"
    return path.name if path.suffix == ".jsonl" and path.stem in (*SPLITS, "docs") else None


def _add(files: dict[str, bytes], key: str, content: bytes, source: Path) -> None:
    if key in files:
        raise WordshapError(f"{source.name} holds more than one {key}: name a single dataset.")
    files[key] = content


def eraser_files(folder: Path) -> list[Path]:
    """The dataset's files in its folder, or in the folder that it was unpacked into."""
    patterns = ("*.jsonl", "docs/*", "*/*.jsonl", "*/docs/*")
    return [p for pattern in patterns for p in folder.glob(pattern) if _key(p) and p.is_file()]


def _folder_files(folder: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    paths = eraser_files(folder)
    if sum(path.stat().st_size for path in paths) > MAX_UNPACKED_BYTES:
        raise WordshapError(f"{folder.name} is larger than the limit of 1 GB.")
    for path in paths:
        _add(files, str(_key(path)), path.read_bytes(), folder)
    return files


def _archive_files(path: Path) -> dict[str, bytes]:
    """Members are read into memory, never extracted, so none can land outside a folder."""
    files: dict[str, bytes] = {}
    unpacked = 0
    try:
        with tarfile.open(path) as archive:
            for member in archive:  # all sizes first, so that too much is never held
                unpacked += member.size + tarfile.BLOCKSIZE
                if unpacked > MAX_UNPACKED_BYTES:
                    raise WordshapError(f"{path.name} unpacks to more than the limit of 1 GB.")
            for member in archive:
                key = _key(PurePosixPath(member.name))
                if key and member.isfile() and (content := archive.extractfile(member)):
                    _add(files, key, content.read(), path)
    except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise WordshapError(
            f"{path.name} is damaged, or is not a tar archive. A table's name must end in .csv,"
            " .tsv, .txt, .xlsx or .jsonl."
        ) from error
    return files


def _unpack_documents(files: dict[str, bytes], source: Path) -> None:
    """Some of ERASER's datasets keep their documents in one docs.jsonl, not in a folder."""
    lines = io.StringIO(decode(files.pop("docs.jsonl", b"")), newline=None)
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                record = json.loads(line)
                files.setdefault(f"docs/{record['docid']}", record["document"].encode())
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise WordshapError(
                f"{source.name}, docs.jsonl line {number} needs a docid and a document."
            ) from error


def _document(files: Mapping[str, bytes], limited: bool, docid: str) -> Document:
    if f"docs/{docid}" not in files:
        raise ValueError(f"docs/{docid} is missing")
    text = decode(files[f"docs/{docid}"])
    if limited and len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise ValueError(f"docs/{docid} is longer than the limit of {MAX_WORDS:,} words")
    spans, sentences = _tokens_and_lines(text)
    if not spans:
        raise ValueError(f"docs/{docid} is empty")
    return Document(text, tuple(spans), tuple(sentences))


def _example(record: dict[str, Any], documents: Callable[[str], Document], split: str) -> Example:
    evidences = [evidence for group in record.get("evidences") or [] for evidence in group]
    named = set(record.get("docids") or []) | {evidence["docid"] for evidence in evidences}
    if len(named) > 1:
        raise ValueError("it refers to several documents, and only one an example is supported")
    docid = named.pop() if named else record["annotation_id"]
    document = documents(docid)
    spans = document.spans
    rationale = [False] * len(spans)
    for evidence in evidences:
        start, stop = evidence["start_token"], evidence["end_token"]
        if not 0 <= start <= stop <= len(spans):
            raise ValueError(f"the evidence at tokens {start} to {stop} lies outside {docid}")
        rationale[start:stop] = [True] * (stop - start)
    label = str(record["classification"])
    return Example(
        document.text,
        spans,
        document.sentences,
        id=str(record["annotation_id"]),
        label=_LABELS.get(label.lower(), label),
        rationale=tuple(rationale) if any(rationale) else None,
        split=split,
        presplit=True,
        docid=docid,
        written_label=label,
        evidences=tuple(sorted({(each["start_token"], each["end_token"]) for each in evidences})),
    )


def _tokens_and_lines(text: str) -> tuple[list[Span], list[Span]]:
    spans: list[Span] = []
    sentences = []
    for line in re.finditer(r"[^\r\n]+", text):
        if tokens := [token.span() for token in _TOKEN.finditer(text, *line.span())]:
            sentences.append((len(spans), len(spans) + len(tokens)))
            spans += tokens
    return spans, sentences
