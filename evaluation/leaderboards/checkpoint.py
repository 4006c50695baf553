"""A file that keeps a leaderboard's results as they come, and gives them back to a later run."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import WordshapError
from ...paths import typed_path
from ...progress import Pace
from .results import Entry, Leaderboard
from .trials import Task

_SECONDS_BETWEEN_SAVES = 10
_ROUNDING = 2e-3  # the same model's answers may differ by this much on another machine


class Checkpoint:
    """The file is a stored Leaderboard. It keeps the texts and methods that this run leaves out."""

    def __init__(self, path: str | Path | None, board: Leaderboard) -> None:
        self._path = None if path is None else typed_path(path)
        self._board = replace(board, texts=[])
        self._pace = Pace(first=0, every=_SECONDS_BETWEEN_SAVES)
        if self._path and self._path.exists():
            stored = Leaderboard.load(self._path)
            if (stored.model, stored.settings) != (board.model, board.settings):
                raise self._mismatch("another model or other settings")
            methods = list(dict.fromkeys(board.methods + stored.methods))
            self._board = replace(board, methods=methods, texts=stored.texts)
        self._texts = {text["fingerprint"]: text for text in self._board.texts}

    def find(self, record: dict[str, Any], task: Task) -> Entry | None:
        """The task's stored figures for this text. A failure is not kept: it may have passed."""
        if (text := self._texts.get(record["fingerprint"])) is None:
            return None
        if not np.allclose(text["model_answers"], record["model_answers"], _ROUNDING, _ROUNDING):
            raise self._mismatch("a model that answers in another way")
        for entry in text["entries"]:
            is_same = (entry["method"], entry["run"]) == (task.method, task.run)
            if is_same and task.identity and entry["identity"] == task.identity:
                return None if "failure" in entry else entry
        return None

    def add(self, record: dict[str, Any], entry: Entry) -> None:
        if self._path is None:
            return
        text = self._texts.setdefault(record["fingerprint"], record | {"entries": []})
        entries = {(each["method"], each["run"]): each for each in [*text["entries"], entry]}
        text["entries"] = list(entries.values())
        if self._pace.is_due():
            self.save()
            self._pace.shown()

    def save(self) -> None:
        if self._path is not None and self._texts:
            replace(self._board, texts=list(self._texts.values())).save(self._path)

    def _mismatch(self, what: str) -> WordshapError:
        assert self._path
        return WordshapError(
            f"{self._path.name} holds the results of {what}. Choose another file, or delete it."
        )
