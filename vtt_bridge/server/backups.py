"""The backups that a server makes by itself."""

import logging
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.lifecycle.backups import Backup, back_up, backups_of, current_backup, surplus
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.server.background import Background
from vtt_bridge.store import Store, StoreError
from vtt_bridge.store.exporting import log_lengths

logger = logging.getLogger("vtt_bridge")

_LOOK_SECONDS = 60


class Schedule(NamedTuple):
    """How often a campaign that is changing is backed up, with 0 for never, and how many of its backups are kept."""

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
        self._saved: dict[str, int] = {}
        """The length of each log when it was last found to be backed up."""
        if schedule.minutes:
            background.every(min(60 * schedule.minutes, _LOOK_SECONDS), self._back_up_changed)

    def make_current(self, name: str) -> Backup:
        """Return a backup of a campaign as it is now, making one if need be. Call it on `Background.archives`."""
        with exclusively(self._folder, self._store):
            self._folder.campaign(name)
            backup = current_backup(self._folder, self._store, name) or back_up(self._folder, self._store, name)
            self.failing.discard(name)
            for old in surplus(backups_of(self._folder, name), self.schedule.kept):
                old.path.unlink(missing_ok=True)
        return backup

    async def _back_up_changed(self) -> None:
        # One at a time, so that a GM's request for the same thread need not wait for them all.
        for name in await self._thread.run(self._changed):
            await self._thread.run(self._back_up_if_due, name)

    def _changed(self) -> list[str]:
        try:
            lengths = log_lengths(self._store.sql)
        except StoreError:
            # `Upkeep` reports it.
            return []
        return [name for name in self._folder.campaigns() if lengths.get(name, 0) not in (0, self._saved.get(name))]

    def _back_up_if_due(self, name: str) -> None:
        pause = timedelta(minutes=self.schedule.minutes)
        try:
            if all(abs(datetime.now(UTC) - newest.made) >= pause for newest in backups_of(self._folder, name)[:1]):
                self._saved[name] = self.make_current(name).entries
        except (CampaignError, StoreError, OSError) as error:
            if name not in self.failing:
                logger.error("cannot back up %s: %s", name, error, extra={"campaign": name})
            self.failing.add(name)
