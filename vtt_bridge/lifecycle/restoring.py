"""Going back to a backup, or making a copy of a campaign from one."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.lifecycle.backups import Backup, back_up
from vtt_bridge.lifecycle.deleting import retire
from vtt_bridge.lifecycle.importing import check_can_import, import_archive
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.store import Store, StoreError


def restore_as_copy(
    folder: DataFolder, store: Store, archive: Archive, name: str, approve: Callable[[Path], None] = lambda _: None
) -> None:
    """Import an archive under a free name. `approve` is that of `import_archive`."""
    with exclusively(folder, store):
        check_can_import(folder, store, archive, name, replace=False)
        import_archive(folder, store, archive, name, replace=False, approve=approve)


def restore_in_place(
    folder: DataFolder,
    store: Store,
    archive: Archive,
    name: str,
    approve: Callable[[Path], None] = lambda _: None,
    log: str | None = None,
) -> Backup | str | None:
    """Import an archive in a campaign's place. Its links go on working. `log` is that of `lock.exclusively`.

    Returns the backup of what it replaced. If that is too damaged to be backed up, it stays as a campaign, and its name
    is returned.
    """
    last: Backup | None = None

    def approve_and_back_up(unpacked: Path) -> None:
        nonlocal last
        approve(unpacked)
        with contextlib.suppress(StoreError):
            last = back_up(folder, store, name, "replaced")

    with exclusively(folder, store, name, log):
        if not folder.namesake(name):
            # The folder was lost. This one takes over the log, the links and the backups.
            folder.create_campaign(name)
        check_can_import(folder, store, archive, name, replace=True)
        kept = import_archive(folder, store, archive, name, replace=True, approve=approve_and_back_up).kept
        return retire(folder, store, kept, last, called=name) if kept and last else kept or last
