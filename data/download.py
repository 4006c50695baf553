"""Downloads ERASER Movies from its authors' site."""

import hashlib
import os
import urllib.request
from http.client import HTTPException

from ..errors import WordshapError
from ..progress import Progress, silent
from ..storage import replacing
from .datasets import MOVIES, stored_datasets, stored_folder

URL = "https://www.eraserbenchmark.com/zipped/movies.tar.gz"
SIZE = 3_899_487
SHA256 = "66e18d4e6c9df9e9f5544572b0bfe92a39673f74ecbfc3859b46cedb2f5b2dee"
_TIMEOUT_SECONDS = 20


def download_movies(progress: Progress = silent) -> None:
    """Store the archive as the dataset ``movies``. ``WORDSHAP_MOVIES_URL`` names a mirror."""
    if MOVIES in stored_datasets():
        return
    url = os.environ.get("WORDSHAP_MOVIES_URL", URL)
    content = bytearray()
    advice = "If you have a copy of movies.tar.gz, add that instead."
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            while len(content) <= SIZE and (block := response.read(1 << 16)):
                content += block
                progress(min(len(content) / SIZE, 1), "Downloading ERASER Movies")
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise WordshapError(f"Could not download {url}: {cause}. {advice}") from error
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise WordshapError(
            f"The download is not ERASER Movies: its checksum is wrong ({len(content):,} bytes"
            f" came, of {SIZE:,}). Nothing was saved. {advice}"
        )
    with replacing(stored_folder(MOVIES)) as draft:
        draft.mkdir()
        (draft / "movies.tar.gz").write_bytes(content)
