"""GloVe's vectors (Pennington, Socher and Manning 2014) for the study's vocabulary."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...data.download import Source, download
from ...errors import WordshapError
from ...models.networks.rationale import ABSENT_ID
from ...paths import cache_dir
from ...progress import Progress
from ...storage import replacing

SOURCE = Source(
    "GloVe",
    "https://nlp.stanford.edu/data/glove.6B.zip",
    862_182_613,
    "617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
)


def downloaded_glove(progress: Progress) -> Path:
    path = cache_dir() / "glove.6B.zip"
    if not path.exists():
        with replacing(path) as draft:
            download(SOURCE, draft, "If you have glove.6B.zip, name it with --glove.", progress)
    return path


def glove_vectors(source: Path, size: int, words: Sequence[str]) -> np.ndarray:
    """From the archive or the folder that it unpacks to. A word that GloVe lacks gets the mean."""
    name, numbers = f"glove.6B.{size}d.txt", {word: number for number, word in enumerate(words)}
    vectors = np.full((len(words), size), np.nan, dtype=np.float32)
    try:
        file = source / name if source.is_dir() else zipfile.Path(source, name)
        with file.open("r", encoding="utf-8") as lines:
            for line in lines:
                word, _, vector = line.partition(" ")
                if word in numbers:
                    vectors[numbers[word]] = vector.split()
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise WordshapError(f"Could not read {name} from {source}: {error}") from error
    if np.isnan(vectors).all():
        raise WordshapError(f"{name} holds none of the reviews' words.")
    return np.where(np.isnan(vectors), np.nanmean(vectors, axis=0), vectors)


def centred(vectors: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The vectors less the mean vector of the words in ``ids``.

    A sum over a whole review would magnify that mean, which stalls training.
    """
    counts = np.bincount(ids[ids != ABSENT_ID], minlength=len(vectors))
    return (vectors - np.average(vectors, axis=0, weights=counts)).astype(vectors.dtype)
