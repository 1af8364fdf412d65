"""A campaign's backups: archives in the data folder's `backups/NAME/`, each named for its time and its last entry."""

import contextlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from vtt_bridge.host.config.file import rule_files
from vtt_bridge.host.data.atomic_file import atomic_file, remove_unfinished
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import quoted
from vtt_bridge.lifecycle.exporting import export, files_to_export
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import StoredCampaign

_TIME = "%Y-%m-%dT%H-%M-%SZ"


class Backup(NamedTuple):
    """One backup's file, with what its name says."""

    path: Path
    made: datetime
    entries: int


def backups_of(folder: DataFolder, name: str) -> list[Backup]:
    """A campaign's backups, the newest first. A file that has been given another name is not one, and so is kept."""
    found = []
    for path in sorted(folder.backups(name).glob("*.zip"), reverse=True):
        with contextlib.suppress(ValueError):
            time, entries = path.stem.split("-entry-")
            found.append(Backup(path, datetime.strptime(time, _TIME).replace(tzinfo=UTC), int(entries)))
    return found


def find_backup(folder: DataFolder, name: str, file_name: str | None) -> Backup:
    """One of a campaign's backups by its file's name, or else the newest. Raises `CampaignError` if there is none."""
    for backup in backups_of(folder, name):
        if file_name in (None, backup.path.name, backup.path.stem):
            return backup
    raise CampaignError(f"{name} has no backup {quoted(file_name) if file_name else 'yet'}")


def current_backup(folder: DataFolder, store: Store, name: str) -> Backup | None:
    """The newest backup, unless the campaign's log or its rules have changed since."""
    newest = next(iter(backups_of(folder, name)), None)
    if not newest or newest.entries != StoredCampaign(store.sql, name).length:
        return None
    written = newest.path.stat().st_mtime_ns
    return newest if all(each.stat().st_mtime_ns < written for each in rule_files(folder.campaign(name))) else None


def back_up(
    folder: DataFolder, store: Store, name: str, *, among: str | None = None, called: str | None = None
) -> Backup:
    """Add a backup, which appears whole or not at all. The caller must hold `lock.exclusively`.

    Args:
        among: the campaign whose backups it joins, if that is another.
        called: the campaign's name in the archive, if that is another.
    """
    place = folder.backups(among or name)
    place.mkdir(mode=0o700, parents=True, exist_ok=True)
    remove_unfinished(place)
    # The names must sort in the order of making, within one second and when the clock goes back.
    after = [each.made + timedelta(seconds=1) for each in backups_of(folder, among or name)]
    made = max([datetime.now(UTC).replace(microsecond=0), *after])
    with files_to_export(folder, name) as files, store.sql.snapshot():
        entries = StoredCampaign(store.sql, name).length
        backup = Backup(place / f"{made:{_TIME}}-entry-{entries}.zip", made, entries)
        with atomic_file(backup.path, overwrite=False) as new:
            export(new, store, name, files, called=called)
    return backup


def surplus(backups: list[Backup], most: int) -> list[Backup]:
    """Of backups in the order of `backups_of`, those to remove so that `most` are left.

    The newest fill half of the places. The last of each day come next, so that one long evening does not push out all
    earlier ones.
    """
    last_of_each_day = reversed({each.made.date(): each for each in reversed(backups)}.values())
    return list(dict.fromkeys([*backups[: most - most // 2], *last_of_each_day, *backups]))[most:]
