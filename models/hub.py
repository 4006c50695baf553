"""Where a transformers model is: in a folder, or at one commit on the Hugging Face Hub."""

import io
import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from ..errors import WordshapError, first_line
from ..paths import typed_path
from ..progress import Progress

CONFIG_FILE, ADAPTER_FILE = "config.json", "adapter_config.json"
_POLL_SECONDS = 0.2
_TIMEOUT_SECONDS = 10
_SHOWN_CHARACTERS = 100
T = TypeVar("T")


@dataclass(frozen=True)
class Location:
    source: str
    """What ``from_pretrained`` is given: a folder or a Hub id."""
    version: object
    """Changes whenever the model's files do: a Hub commit, or the times of a folder's files."""
    folder: Path | None = None
    """The folder, for a model that is not from the Hub."""
    may_download: bool = True

    def keywords(self) -> dict[str, Any]:
        """For ``from_pretrained``."""
        commit = {} if self.folder else {"revision": self.version}
        return {"local_files_only": not self.may_download, **commit}


def locate(source: str | Path, revision: str | None = None, download: bool = True) -> Location:
    """A folder, or else the commit that a Hub id has now. Offline, that is the last one seen."""
    if os.path.isdir(folder := typed_path(source)):  # noqa: PTH112 (pathlib raises on a long name)
        if revision is not None:
            raise WordshapError("Only a model on the Hugging Face Hub has revisions.")
        folder = folder.resolve()
        files = sorted((p.name, p.stat().st_mtime_ns) for p in folder.iterdir() if p.is_file())
        return Location(str(folder), tuple(files), folder, download)
    name = str(source)
    # Left to find out that the Hub is out of reach, the client would retry each file for long.
    failure = _failure_to_ask(name, revision) if download else None
    online = download and failure is None
    if commit := _commit(name, revision, online):
        return Location(name, commit, None, online)
    if failure is not None:
        raise WordshapError(_hub_message(name, failure)) from failure
    if not download:
        raise WordshapError(f"{name[:_SHOWN_CHARACTERS]} is not on this computer.")
    raise WordshapError(
        f"{name} is not a transformers model, since it has no {CONFIG_FILE}. Load it with its own"
        " library, and give wordshap a function from texts to probabilities."
    )


def _failure_to_ask(name: str, revision: str | None) -> Exception | None:
    from huggingface_hub import model_info

    try:
        model_info(name, revision=revision, timeout=_TIMEOUT_SECONDS)
    except Exception as error:  # the Hub's client passes on its HTTP library's errors
        return error
    return None


def _commit(name: str, revision: str | None, online: bool) -> str | None:
    """The commit of the model's configuration file, if it has one."""
    from huggingface_hub import errors, hf_hub_download

    for file in (CONFIG_FILE, ADAPTER_FILE):
        try:
            path = hf_hub_download(
                name, file, revision=revision, local_files_only=not online, tqdm_class=_bar([])
            )
        except Exception as error:
            if online and not isinstance(error, errors.RemoteEntryNotFoundError):
                raise WordshapError(_hub_message(name, error)) from error
        else:
            return Path(path).parent.name  # the Hub's cache names a snapshot by its commit
    return None


def _hub_message(name: str, error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.GatedRepoError):
        return (
            f"{name} is a gated model. Accept its terms on its page at huggingface.co, then log in"
            " with `hf auth login`."
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return f"{name} has no such revision on the Hugging Face Hub."
    if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError):
        return (
            f"No model is called {name[:_SHOWN_CHARACTERS]!r}: it is not in `wordshap models`, not"
            " a folder, and not an id that you can read on the Hugging Face Hub."
        )
    if isinstance(error, errors.HfHubHTTPError):
        return (
            f"The Hugging Face Hub refused {name!r} (status {error.response.status_code})."
            " Check the id, and that you may read the model."
        )
    return (
        f"{name} could not be downloaded from the Hugging Face Hub ({first_line(error)})."
        " Check the connection, or name a local folder."
    )


def with_download_progress(work: Callable[[type], T], name: str, progress: Progress) -> T:
    """Run ``work``, which is given a ``tqdm_class`` to pass to the Hub's client.

    The client counts bytes on threads of its own, so the caller's thread watches and reports.
    """
    bars: list[Any] = []
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(_bar(bars)))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    while wait([outcome], timeout=_POLL_SECONDS).not_done:
        shares = [bar.n / bar.total for bar in bars if bar.unit == "B" and bar.n < (bar.total or 0)]
        if shares:
            progress(shares[-1], f"Downloading {name}")
    return outcome.result()


def _bar(bars: list[Any]) -> Any:
    """A class of progress bars that print nothing, and add themselves to ``bars``."""
    from tqdm import tqdm

    class SilentBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            kept = {name: options[name] for name in ("total", "unit", "initial") if name in options}
            super().__init__(*arguments[:1], file=io.StringIO(), **kept)
            bars.append(self)

    return SilentBar
