"""The folders of a campaign that is between two names, because it is being imported, renamed or deleted.

A store and a folder cannot change in one step. So the folder waits under the id of its log, and the store alone decides
what that log is called. Whoever next needs the folder moves it there, if the process was killed before it could.
"""

import os
import shutil
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from vtt_bridge.host.data.atomic_file import move_over, sync_folder
from vtt_bridge.host.data.folder import DataFolder, kept_name
from vtt_bridge.host.errors import CampaignError

_PREFIX = ".import-"


class LogNames(Protocol):
    """What the database knows of the logs' names. `store.importing.Imports` provides it."""

    def name_of(self, log: str) -> str | None:
        """The name of the campaign that has this log, if one has."""

    def exclusively(self) -> AbstractContextManager[None]:
        """Keep other processes from changing a name, or finishing a move, meanwhile."""


def waiting_folder(folder: DataFolder, log: str) -> Path:
    """Where a log's campaign folder waits. Its name starts with a dot, so nothing lists or serves it."""
    return folder.path / "campaigns" / f"{_PREFIX}{log}"


def waiting_backups(folder: DataFolder, log: str) -> Path:
    """Where a log's backups wait. Without this folder, the campaign takes over the backups of its new name."""
    return folder.backups(f"{_PREFIX}{log}")


def waiting_logs(folder: DataFolder) -> list[str]:
    """The id of each log that has a waiting folder."""
    return [path.name.removeprefix(_PREFIX) for path in (folder.path / "campaigns").glob(f"{_PREFIX}*")]


def set_waiting(folder: DataFolder, name: str, log: str, *, with_backups: bool) -> None:
    """Move a campaign's folder out from under its name. Call it in the transaction that changes the log's name."""
    # The campaign's own folder leaves first and arrives last, since it is what shows that a move is unfinished.
    moves = [(folder.path / "campaigns" / name, waiting_folder(folder, log))]
    moves += [(folder.backups(name), waiting_backups(folder, log))] if with_backups else []
    for place, waiting in moves:
        try:
            if not os.path.lexists(place):
                place.mkdir(parents=True)
            move_over(place, waiting)
        except OSError as error:
            raise CampaignError(f"cannot move {place}: {error.strerror}; close whatever is using it") from None
        sync_folder(waiting.parent)


def finish_moves(folder: DataFolder, names: LogNames, only: str | None = None) -> None:
    """Move each waiting folder to the name that the database has for its log, or `only` that of one campaign."""
    for log in waiting_logs(folder):
        if (name := names.name_of(log)) and only in (None, name):
            with names.exclusively():
                # A rename that was under way has ended by now.
                if name := names.name_of(log):
                    _move_in(waiting_backups(folder, log), name, kept_name(name, log))
                    _move_in(waiting_folder(folder, log), name, kept_name(name, log))


def remove_waiting(folder: DataFolder, log: str) -> None:
    """Remove the folders of a log that no campaign has. Of a symbolic link, only the link goes."""
    for waiting in (waiting_backups(folder, log), waiting_folder(folder, log)):
        if waiting.is_symlink():
            waiting.unlink()
        shutil.rmtree(waiting, ignore_errors=True)


def _move_in(waiting: Path, name: str, kept: str) -> None:
    if not os.path.lexists(waiting):
        return
    place = waiting.with_name(name)
    try:
        if os.path.lexists(place):
            move_over(place, place.with_name(kept))
        move_over(waiting, place)
    except OSError as error:
        raise CampaignError(
            f"the database has {name}, but its folder cannot be moved to {place}: {error.strerror}; "
            "close whatever is using that, and run `vtt-bridge campaign list` to finish"
        ) from None
    sync_folder(waiting.parent)
