"""A size-bounded store of bytes on disk. It is only a cache: when it fails, work goes on."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..paths import cache_dir

MAX_BYTES = 256_000_000
_FILE = "explanations-v1.sqlite"
_CHECK = 8
_LIBRARIES = ("captum", "numpy", "scikit-learn", "scipy", "shap", "tokenizers", "torch")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def key(*parts: object) -> bytes:
    return hashlib.sha256(_code() + ascii(parts).encode()).digest()


@cache
def _code() -> bytes:
    """Part of every key, so that no result outlives the code or libraries that computed it."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    digest.update(repr([version(library) for library in _LIBRARIES]).encode())
    for folder in ("data", "models", "explainers", "evaluation"):
        for path in sorted(root.glob(f"{folder}/**/*.py")):
            digest.update(path.read_bytes())
    return digest.digest()


def read(keys: Iterable[bytes]) -> dict[bytes, bytes]:
    """The entries that are there and intact."""
    found = {}

    def look_up(database: sqlite3.Connection) -> None:
        for name in keys:
            for (value,) in database.execute("SELECT value FROM entries WHERE key = ?", (name,)):
                if isinstance(value, bytes) and value[:_CHECK] == _checksum(value[_CHECK:]):
                    found[name] = value[_CHECK:]

    _transaction(look_up)
    return found


def write(entries: Mapping[bytes, bytes]) -> None:
    """Store entries, then drop the oldest ones while the cache is over its size."""

    def store(database: sqlite3.Connection) -> None:
        rows = ((name, _checksum(value) + value) for name, value in entries.items())
        database.executemany("REPLACE INTO entries VALUES (?, ?)", rows)
        while _used_bytes(database) > MAX_BYTES:
            oldest = "DELETE FROM entries WHERE rowid = (SELECT min(rowid) FROM entries)"
            if not database.execute(oldest).rowcount:
                break

    _transaction(store)


def _transaction(work: Callable[[sqlite3.Connection], None]) -> None:
    path = cache_dir() / _FILE
    with suppress(OSError):
        # Entries hold the user's texts, so the file is theirs alone.
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, value BLOB)")
                work(database)
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite may quote the damage
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) in _DAMAGED:
                path.unlink()


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _checksum(value: bytes) -> bytes:
    return hashlib.blake2b(value, digest_size=_CHECK).digest()
