"""The backups that a server makes by itself."""

import contextlib
import logging
import time
from typing import NamedTuple, get_args

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.lifecycle.backups import Backup, Kind, back_up, backups_so_far, current_backup, surplus
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.server.background import Background
from vtt_bridge.store import Store, StoreError
from vtt_bridge.store.exporting import log_heads

logger = logging.getLogger("vtt_bridge")

_LOOK_SECONDS = 60


class Schedule(NamedTuple):
    """How often a campaign that is changing is backed up, with 0 for never, and how many backups of a kind are kept."""

    minutes: float = 15
    kept: int = 20


class Backups:
    """Backs up each campaign that has changed, loaded or not, from now until the server stops.

    Attributes:
        failing: the campaigns whose last backup failed.
    """

    def __init__(self, folder: DataFolder, store: Store, background: Background, schedule: Schedule) -> None:
        self.schedule, self.failing = schedule, set[str]()
        self._folder, self._store, self._thread = folder, store, background.archives
        self._saved: dict[str, tuple[str, int]] = {}
        """The id and the length of each campaign's log when it was last found to be backed up."""
        if schedule.minutes:
            background.every(min(60 * schedule.minutes, _LOOK_SECONDS), self._back_up_changed)

    def make_current(self, name: str, log: str, kind: Kind) -> Backup:
        """Return a backup of a campaign as it is now, making one if need be. Call it on `Background.archives`."""
        folder, store = self._folder, self._store
        with exclusively(folder, store, name, log):
            backup = current_backup(folder, store, name) or back_up(folder, store, name, kind)
            self.failing.discard(name)
            made = backups_so_far(folder, name)
            # Each kind has its own places, so that a GM who asks for many pushes out no other.
            for each_kind in get_args(Kind):
                alike = [each for each in made if each.kind == each_kind]
                for old in surplus(alike, self.schedule.kept):
                    # Windows does not remove a file that is being read, as for a download. The next backup tries again.
                    with contextlib.suppress(OSError):
                        old.path.unlink()
        return backup

    async def _back_up_changed(self) -> None:
        # One at a time, so that a GM's request for the same thread need not wait for them all.
        for name, log in await self._thread.run(self._changed):
            await self._thread.run(self._back_up_if_due, name, log)

    def _changed(self) -> list[tuple[str, str]]:
        """The name of each campaign that may need a backup, with the id of its log."""
        try:
            heads = log_heads(self._store.sql)
        except StoreError:
            # `Upkeep` reports it.
            return []
        found = ((name, *heads[name]) for name in self._folder.campaigns() if name in heads)
        return [(name, log) for name, log, length in found if length and self._saved.get(name) != (log, length)]

    def _back_up_if_due(self, name: str, log: str) -> None:
        try:
            ages = [abs(time.time() - each.path.stat().st_mtime) for each in backups_so_far(self._folder, name)[:1]]
            if all(age >= 60 * self.schedule.minutes for age in ages):
                self._saved[name] = log, self.make_current(name, log, "automatic").entries
        except (CampaignError, StoreError, OSError) as error:
            if name not in self.failing:
                logger.error("cannot back up %s: %s", name, error, extra={"campaign": name})
            self.failing.add(name)
