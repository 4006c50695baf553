"""Downloads public data from its authors' sites, and checks what came."""

import hashlib
import os
import urllib.request
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from ..errors import WordshapError
from ..progress import Progress, silent
from ..storage import replacing
from .datasets import read_dataset
from .stored import MOVIES, stored_datasets, stored_folder

URL = "https://www.eraserbenchmark.com/zipped/movies.tar.gz"
SIZE = 3_899_487
SHA256 = "66e18d4e6c9df9e9f5544572b0bfe92a39673f74ecbfc3859b46cedb2f5b2dee"
_TIMEOUT_SECONDS = 20


class Source(NamedTuple):
    name: str
    url: str
    size: int
    sha256: str


def download_movies(progress: Progress = silent) -> None:
    """Store the archive as the dataset ``movies``. ``WORDSHAP_MOVIES_URL`` names a mirror."""
    if MOVIES in stored_datasets():
        read_dataset(MOVIES)  # says so if it is damaged
        return
    source = Source("ERASER Movies", os.environ.get("WORDSHAP_MOVIES_URL", URL), SIZE, SHA256)
    with replacing(stored_folder(MOVIES)) as draft:
        draft.mkdir()
        advice = "If you have a copy of movies.tar.gz, add that instead."
        download(source, draft / "movies.tar.gz", advice, progress)


def download(source: Source, path: Path, advice: str, progress: Progress) -> None:
    """Write the file to ``path``, which should be a draft: it is checked once it is whole."""
    digest, size = hashlib.sha256(), 0
    with path.open("wb") as file:
        for block in _blocks(source.url, advice):
            file.write(block)
            digest.update(block)
            if (size := size + len(block)) > source.size:
                break
            progress(size / source.size, f"Downloading {source.name}")
    if digest.hexdigest() != source.sha256:
        raise WordshapError(
            f"The download is not {source.name}: its checksum is wrong ({size:,} bytes came, of"
            f" {source.size:,}). Nothing was saved. {advice}"
        )


def _blocks(url: str, advice: str) -> Iterator[bytes]:
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            while block := response.read(1 << 16):
                yield block
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise WordshapError(f"Could not download {url}: {cause}. {advice}") from error
