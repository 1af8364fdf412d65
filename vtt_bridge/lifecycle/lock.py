"""The lock that lets one process at a time import, back up, restore, rename or delete in a data folder."""

import contextlib
from collections.abc import Iterator

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.data.waiting import finish_moves, remove_waiting, waiting_logs
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.store import Store, StoreError
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.sqlite.writer import take_lock

WAIT_SECONDS = 20


@contextlib.contextmanager
def exclusively(folder: DataFolder, store: Store, name: str = "", log: str | None = None) -> Iterator[None]:
    """Hold the lock until the block ends. Whatever the block or a killed process left half done is then tidied.

    A server gives a loaded campaign's `name` and the id of its `log`, since by now the name may be another campaign's.
    That raises `CampaignError`, as does a missing folder.
    """
    lock = take_lock(folder.path / "import", WAIT_SECONDS)
    if lock is None:
        raise CampaignError("a campaign is being backed up, imported or deleted; try again when that has finished")
    with contextlib.closing(lock):
        _tidy(folder, Imports(store.sql))
        if log and (store.log_ids([name]).get(name) != log or folder.namesake(name) != name):
            raise CampaignError("this campaign has just been renamed, restored or removed")
        try:
            yield
        finally:
            # Whoever takes the lock next tries again.
            with contextlib.suppress(StoreError):
                _tidy(folder, Imports(store.sql))


def _tidy(folder: DataFolder, imports: Imports) -> None:
    """Give each waiting folder its log's name or, if the log has none, remove both.

    A folder whose log this database lacks is left, since it may be a whole campaign that another was renaming.
    """
    # A folder that cannot be moved must not stop other campaigns' backups. Whoever joins its own is told.
    with contextlib.suppress(CampaignError):
        finish_moves(folder, imports)
    for log in waiting_logs(folder):
        if imports.discard(log):
            remove_waiting(folder, log)
