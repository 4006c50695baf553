"""Writes that either finish or leave nothing behind, and that keep private files private."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import WordshapError

_ASIDE = ".replaced-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder, and move it to ``path`` if the block succeeds.

    What is replaced passes on its permissions. If ``path`` is a symbolic link, its target is
    replaced.
    """
    try:
        is_stream = path.exists() and not (path.is_file() or path.is_dir())  # such as /dev/stdout
        target = Path(os.path.realpath(path))
        if not is_stream:
            target.parent.mkdir(parents=True, exist_ok=True)
        beside = None if is_stream else target.parent
        with tempfile.TemporaryDirectory(dir=beside, prefix=".draft-") as scratch:
            draft = Path(scratch) / path.name
            yield draft
            if is_stream:
                path.write_bytes(draft.read_bytes())
            else:
                _flush(draft)
                _move(draft, target)
    except OSError as error:
        raise WordshapError(f"Could not write {path.name}: {error.strerror or error}.") from error


def _flush(draft: Path) -> None:
    """A full disk may show only now."""
    for file in [draft] if draft.is_file() else filter(Path.is_file, draft.rglob("*")):
        with file.open("r+b") as written:
            os.fsync(written.fileno())


def _move(draft: Path, target: Path) -> None:
    if target.exists() and target.is_dir() == draft.is_dir():
        _pass_on_permissions(target, draft)
    if not draft.is_dir():
        draft.replace(target)
        return
    # No system call swaps two folders, so the old one waits where ``whole_folders`` finds it.
    aside = target.with_name(_ASIDE + target.name)
    if target.is_dir():
        shutil.rmtree(aside, ignore_errors=True)
        target.rename(aside)
    draft.replace(target)
    with suppress(FileNotFoundError):
        aside.rename(draft)


def _pass_on_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if status.st_gid != new.stat().st_gid:
        try:
            shutil.chown(new, group=status.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # what one group might read, another must not
    with suppress(PermissionError):  # some file systems have no permissions
        new.chmod(mode)


def whole_folders(parent: Path) -> dict[str, Path]:
    """The folders in ``parent`` by name. One whose replacement was cut off is the old one."""
    old = {path.name.removeprefix(_ASIDE): path for path in parent.glob(f"{_ASIDE}*")}
    current = {path.name: path for path in parent.glob("[!.]*") if path.is_dir()}
    return dict(sorted((old | current).items()))


def is_private(file: Path) -> bool:
    """Whether some users of this computer cannot read the file, or cannot reach it."""
    file = file.resolve()
    if not file.stat().st_mode & stat.S_IROTH:
        return True
    return not all(folder.stat().st_mode & stat.S_IXOTH for folder in file.parents)


def make_private(folder: Path) -> None:
    """Let only their owner read a folder and all that is in it."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o700 if path.is_dir() else 0o600)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
