"""Chooses the reader for one file, by its first bytes and its ending."""

from contextlib import suppress
from pathlib import PurePosixPath

from ...errors import WordshapError
from ..choices import Loading
from ..decoding import decode, split_lines
from ..table import Table
from .delimited import find_dialect, read_delimited
from .files import COMPRESSED_ENDINGS, File, decompressed
from .json_records import read_json
from .parquet import read_parquet
from .plain_text import read_plain_text
from .workbook import read_workbook

_DELIMITED = (".csv", ".tsv")
_JSON = (".jsonl", ".json", ".ndjson")
TABLE_ENDINGS = (*_DELIMITED, ".txt", ".xlsx", *_JSON, ".parquet")
_OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
_UNICODE_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_FIRST_BYTES = 1_000


def stem_and_ending(name: str) -> tuple[str, str]:
    """``Train.csv.gz`` gives ``train`` and ``.csv``."""
    path = PurePosixPath(name.lower())
    if path.suffix in COMPRESSED_ENDINGS:
        path = PurePosixPath(path.stem)
    return path.stem, path.suffix


def read_table(file: File, loading: Loading) -> Table:
    loading.limits.check_file(file.size, file.name)
    content, name = decompressed(file.read(), file.name, loading.limits)
    _, ending = stem_and_ending(name)
    if content.startswith(_OLD_EXCEL_SIGNATURE):
        raise WordshapError(
            f"{name} is an old or password-protected Office file: save it as .xlsx or .csv."
        )
    if ending == ".xlsx" or content.startswith(b"PK\x03\x04"):
        return read_workbook(content, name, loading)
    if loading.choices.sheet is not None:
        raise WordshapError(f"{name} is not a workbook, so it has no sheet to choose.")
    if ending == ".parquet" or (content.startswith(b"PAR1") and content.endswith(b"PAR1")):
        return read_parquet(content, name, loading)
    if _is_binary(content, ending) and not (loading.stored or loading.choices.encoding):
        raise WordshapError(
            f"{name} is not a table, or its encoding must be chosen. Tables are CSV, TSV, xlsx,"
            " JSON, Parquet or plain text files, which may be compressed or in an archive."
        )
    text = decode(content, name, loading)
    if ending in _JSON:
        return read_json(text, name, loading)
    if ending not in TABLE_ENDINGS and text.lstrip().startswith(("{", "[")):
        with suppress(WordshapError):  # a line of prose may start with a bracket too
            return read_json(text, name, loading)
    lines = split_lines(text)
    if ending in _DELIMITED:
        return read_delimited(lines, name, find_dialect(lines, loading))
    return read_plain_text(lines, name, loading)


def _is_binary(content: bytes, ending: str) -> bool:
    """Exports leave an odd NUL in a table. UTF-16 without its mark has one in most characters."""
    start = content[:_FIRST_BYTES]
    allowed = len(start) // 4 if ending in TABLE_ENDINGS else 0
    return start.count(0) > allowed and not content.startswith(_UNICODE_MARKS)
