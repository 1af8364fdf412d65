"""A campaign's backups: archives in the data folder's `backups/NAME/`, each named for its time and its last entry."""

import contextlib
import hashlib
import re
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from vtt_bridge.host.data.atomic_file import atomic_file, remove_unfinished
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.names import quoted
from vtt_bridge.lifecycle.exporting import export, files_to_export, seats_of
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import StoredCampaign

Kind = Literal["automatic", "requested", "replaced"]
"""Why a backup was made. The last is of what a restore replaced."""

_TIME = "%Y-%m-%dT%H-%M-%SZ"
_FILE = re.compile(rf"(.+Z)-({'|'.join(get_args(Kind))})-entry-([0-9]+)\.zip")


class Backup(NamedTuple):
    """One backup's file, with what its name says."""

    path: Path
    made: datetime
    kind: Kind
    entries: int

    @property
    def is_ahead(self) -> bool:
        """Whether a wrong clock has dated it in the future."""
        return self.made >= datetime.now(UTC) + timedelta(hours=1)


def backups_of(folder: DataFolder, name: str) -> list[Backup]:
    """A campaign's backups, the newest first. A file that has been given another name is not one, and so is kept."""
    found = []
    for path in sorted(folder.backups(name).glob("*.zip"), reverse=True):
        with contextlib.suppress(ValueError):
            if parts := _FILE.fullmatch(path.name):
                made = datetime.strptime(parts[1], _TIME).replace(tzinfo=UTC)
                found.append(Backup(path, made, cast(Kind, parts[2]), int(parts[3])))
    return found


def backups_so_far(folder: DataFolder, name: str) -> list[Backup]:
    """`backups_of`, less those that are ahead, which would pass for the newest for good."""
    return [each for each in backups_of(folder, name) if not each.is_ahead]


def find_backup(folder: DataFolder, name: str, file_name: str | None) -> Backup:
    """One of a campaign's backups by its file's name, or else the newest. Raises `CampaignError` if there is none."""
    for backup in sorted(backups_of(folder, name), key=lambda each: each.is_ahead):
        if file_name in (None, backup.path.name, backup.path.stem):
            return backup
    raise CampaignError(f"{name} has no backup {quoted(file_name) if file_name else 'yet'}")


def current_backup(folder: DataFolder, store: Store, name: str) -> Backup | None:
    """The newest backup, if a new one would hold the same."""
    for newest in backups_so_far(folder, name)[:1]:
        with files_to_export(folder, name) as files, store.sql.snapshot():
            now = _fingerprint(store, name, files)
        with contextlib.suppress(zipfile.BadZipFile), zipfile.ZipFile(newest.path) as archive:
            return newest if archive.comment == now else None
    return None


def back_up(
    folder: DataFolder, store: Store, name: str, kind: Kind, *, among: str | None = None, called: str | None = None
) -> Backup:
    """Add a backup, which appears whole or not at all. The caller must hold `lock.exclusively`.

    Args:
        among: the campaign whose backups it joins, if that is another.
        called: the campaign's name in the archive, if that is another.
    """
    place = folder.backups(among or name)
    place.mkdir(mode=0o700, parents=True, exist_ok=True)
    remove_unfinished(place)
    # The names must sort in the order of making, even within one second.
    after = [each.made + timedelta(seconds=1) for each in backups_so_far(folder, among or name)]
    made = max([datetime.now(UTC).replace(microsecond=0), *after])
    with files_to_export(folder, name) as files, store.sql.snapshot():
        entries = StoredCampaign(store.sql, name).length
        backup = Backup(place / f"{made:{_TIME}}-{kind}-entry-{entries}.zip", made, kind, entries)
        with atomic_file(backup.path, overwrite=False) as new:
            export(new, store, name, files, called=called, comment=_fingerprint(store, name, files))
    return backup


def surplus(backups: list[Backup], most: int) -> list[Backup]:
    """Of backups in the order of `backups_of`, those to remove so that `most` are left.

    The newest fill half of the places. The last of each day come next, so that one long evening does not push out all
    earlier ones.
    """
    last_of_each_day = reversed({each.made.date(): each for each in reversed(backups)}.values())
    return list(dict.fromkeys([*backups[: most - most // 2], *last_of_each_day, *backups]))[most:]


def _fingerprint(store: Store, name: str, files: dict[str, Path]) -> bytes:
    """A digest that changes with anything that a campaign's archive holds. A backup has it as its zip comment."""
    stamps = [(path, (status := file.stat()).st_size, status.st_mtime_ns) for path, file in files.items()]
    log = store.log_ids([name]).get(name), StoredCampaign(store.sql, name).length
    return hashlib.sha256(repr([name, log, seats_of(store, name), stamps]).encode()).hexdigest().encode()
