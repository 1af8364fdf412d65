"""Writing a file that is either there in full or not at all."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from vtt_bridge.host.errors import CampaignError

T = TypeVar("T")

_PREFIX, _SUFFIX = ".vtt-bridge-", ".part"
_IN_USE = (5, 32)
"""Windows' codes for a file that another program has open: access denied, and a sharing violation."""
_IS_WINDOWS = os.name == "nt"
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


@contextmanager
def atomic_file(file: Path, *, overwrite: bool) -> Iterator[IO[bytes]]:
    """Yield a new, owner-only file, which takes its name only once the block has ended and it is on the disk."""
    _check_free(file, overwrite)
    if not file.parent.is_dir():
        raise CampaignError(f"cannot write {file}: there is no folder {file.parent}")
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=_PREFIX, suffix=_SUFFIX)
    try:
        with os.fdopen(handle, "wb") as new:
            yield new
            new.flush()
            os.fsync(handle)
        try:
            # Unlike a rename, this fails if the name has been taken meanwhile. Not every file system has it.
            os.link(name, file)
        except OSError:
            _check_free(file, overwrite)
            move_over(Path(name), file)
        sync_folder(file.parent)
    finally:
        Path(name).unlink(missing_ok=True)


def remove_unfinished(folder: Path) -> None:
    """Remove what `atomic_file` left in a folder when its process was killed. Nobody may be writing there."""
    for file in folder.glob(f"{_PREFIX}*{_SUFFIX}"):
        file.unlink(missing_ok=True)


def move_over(new: Path, file: Path) -> None:
    """Move a file over another, or a folder to a free name. Windows refuses while anyone reads either, so it waits."""
    _when_free(lambda: new.replace(file), lambda error: getattr(error, "winerror", None) in _IN_USE)


def read_when_free(file: Path) -> bytes:
    """Read a file that `move_over` may be replacing. For that moment, Windows says that permission is denied."""
    return _when_free(lambda: file.read_bytes(), lambda error: _IS_WINDOWS and isinstance(error, PermissionError))


def _when_free(work: Callable[[], T], is_busy: Callable[[OSError], bool]) -> T:
    """Run `work`, and run it again for up to two seconds while its error means that the file is in use."""
    for pause in _PAUSES:
        try:
            return work()
        except OSError as error:
            if not is_busy(error):
                raise
            time.sleep(pause)
    return work()


def _check_free(file: Path, overwrite: bool) -> None:
    if file.exists() and not file.is_file():
        raise CampaignError(f"{file} is a folder or a device; give the name of a file to write")
    if os.path.lexists(file) and not overwrite:
        raise CampaignError(f"{file} is there already; give another name, or add --overwrite")


def sync_folder(folder: Path) -> None:
    """Sync a folder's listing to the disk, where the system can, so that it outlasts a power cut."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
