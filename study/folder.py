"""A study on disk: its protocol, and one file for each finished job."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import WordshapError
from ..paths import studies_dir, typed_path
from ..storage import replacing, write_text
from .protocol import Protocol

FORMAT_VERSION = 2
SHIPPED = Path(__file__).parent / "standard"
_PROTOCOL_FILE = "study.json"
GLOVE_FOLDER = "glove"
# One review's scores keep three digits, which is far more than a mean over reviews shows.
_FINE = ("confidence", "largest", "seconds", "validation_accuracy", "validation_kept_share")
_COMPACT: dict[str, Any] = {
    "index": False,
    "compression": "zstd",
    "compression_level": 19,
    "use_dictionary": False,
    "write_statistics": False,
    "store_schema": False,
}


@dataclass(frozen=True)
class Trial:
    """One intrinsic model of the search, and how it did on the validation reviews."""

    body: str
    number: int
    parameters: dict[str, Any]
    accuracy: float
    kept_share: float
    outcome: str
    """"eligible"; "excluded" for the share of words that it keeps; or "pruned"."""
    seconds: float

    @property
    def uses_glove(self) -> bool:
        return bool(self.parameters["embedding"].startswith("glove"))


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def begin(self, protocol: Protocol, data: str) -> None:
        """Record what is run. A folder that holds another study is left as it is."""
        path = self.folder / _PROTOCOL_FILE
        if not path.exists():
            self._write(path, {"version": FORMAT_VERSION, "data": data, **asdict(protocol)})
        elif self.has_uncentred_glove:
            raise WordshapError(
                f"The study in {self.folder} used GloVe's vectors without centring them, so new"
                " results cannot join it. It can still be read. Choose another folder with --out."
            )
        elif (self.protocol, self._read(path).get("data")) != (protocol, data):
            raise WordshapError(
                f"{self.folder} holds a study with other settings or data. Choose another folder."
            )

    @cached_property
    def protocol(self) -> Protocol:
        path = self.folder / _PROTOCOL_FILE
        content = self._read(path)
        with _named(path):
            if content.pop("version") not in (1, FORMAT_VERSION):
                raise WordshapError(f"The study {self.folder.name} needs a newer wordshap.")
            del content["data"]
            content.pop("centre_glove", None)
            return Protocol.from_dict(content)

    @cached_property
    def has_uncentred_glove(self) -> bool:
        """In version 1, centring was a setting. Without it, GloVe trials stall near chance."""
        content = self._read(self.folder / _PROTOCOL_FILE)
        searched = any(search.glove for search in self.protocol.searches.values())
        return searched and content["version"] == 1 and not content.get("centre_glove")

    @cached_property
    def glove_arm(self) -> "Study | None":
        """The study of the protocol's GloVe searches, once it has begun."""
        folder = self.folder / GLOVE_FOLDER
        return Study(folder) if (folder / _PROTOCOL_FILE).exists() else None

    def trials(self, body: str) -> list[Trial]:
        trials = []
        for path in sorted(self.folder.glob(f"trials/{body}-*.json")):
            with _named(path):
                trials.append(Trial(**self._read(path)))
        return trials

    def add_trial(self, trial: Trial) -> None:
        self._write(self._path("trials", trial.body, trial.number, "json"), asdict(trial))

    def pair_numbers(self, body: str) -> list[int]:
        paths = self.folder.glob(f"pairs/{body}-*.parquet")
        return sorted(int(path.stem.rpartition("-")[2]) for path in paths)

    def pair(self, body: str, number: int) -> pd.DataFrame:
        """One row per model, way of explaining and review. docs/files.md lists the columns."""
        with _named(path := self._path("pairs", body, number, "parquet")):
            scores = pd.read_parquet(path)
        return scores.astype(dict.fromkeys(scores.select_dtypes("float16"), "float"))

    def add_pair(self, body: str, number: int, scores: pd.DataFrame) -> None:
        with replacing(self._path("pairs", body, number, "parquet")) as draft:
            coarse = scores.select_dtypes("float").columns.difference(_FINE)
            scores.astype(dict.fromkeys(coarse, "float16")).to_parquet(draft, **_COMPACT)

    def taus(self, body: str) -> list[list[float]] | None:
        """Mean Kendall's tau between all models: each pair's two arms, in the pairs' order."""
        path = self.folder / "taus" / f"{body}.json"
        return self._read(path) if path.exists() else None

    def add_taus(self, body: str, taus: list[list[float]]) -> None:
        self._write(self.folder / "taus" / f"{body}.json", taus)

    def weights(self, body: str, number: int) -> Path:
        """Where a leading trial's weights wait for its pair's job. That can train them again."""
        return self._path("weights", body, number, "safetensors")

    def glove_pair_numbers(self, body: str) -> list[int]:
        """Which of this folder's pairs have GloVe's vectors."""
        with_glove = {trial.number for trial in self.trials(body) if trial.uses_glove}
        return [number for number in self.pair_numbers(body) if number in with_glove]

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever a job finishes."""
        folders = (self.folder, self.folder / GLOVE_FOLDER)
        parts = (folder / part for folder in folders for part in ("trials", "pairs", "taus"))
        return tuple(part.stat().st_mtime_ns for part in parts if part.exists())

    def _path(self, part: str, body: str, number: int, suffix: str) -> Path:
        return self.folder / part / f"{body}-{number:04d}.{suffix}"

    def _read(self, path: Path) -> Any:
        with _named(path):
            return json.loads(path.read_bytes())

    def _write(self, path: Path, content: Any) -> None:
        write_text(path, json.dumps(content) + "\n")


@contextmanager
def _named(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise WordshapError(f"The study's file {path.name} is damaged.") from error


def stored_studies() -> list[str]:
    return sorted(path.parent.name for path in studies_dir().glob(f"*/{_PROTOCOL_FILE}"))


def open_study(source: str | Path | None = None) -> Study:
    """A stored study by name, or a folder; by default the shipped one."""
    if source is None:
        return Study(SHIPPED)
    for folder in (studies_dir() / source, typed_path(source)):
        if (folder / _PROTOCOL_FILE).is_file():
            return Study(folder)
    raise WordshapError(f"{source} is not a study. `wordshap study run` makes one.")
