"""Going back to a backup, or making a copy of a campaign from one."""

from collections.abc import Callable
from pathlib import Path

from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.lifecycle.backups import Backup, back_up
from vtt_bridge.lifecycle.deleting import retire
from vtt_bridge.lifecycle.importing import check_can_import, import_archive
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.store import Store


def restore(
    folder: DataFolder,
    store: Store,
    archive: Archive,
    name: str,
    *,
    in_place: bool,
    approve: Callable[[Path], None] = lambda _: None,
) -> Backup | None:
    """Import an archive under a free name, or `in_place` of the campaign of that name, whose links go on working.

    What it replaces becomes the campaign's newest backup, which is returned. `approve` is that of `import_archive`.
    """

    def approve_and_back_up(unpacked: Path) -> None:
        approve(unpacked)
        if in_place:
            back_up(folder, store, name)

    with exclusively(folder, store):
        if in_place:
            folder.campaign(name)
        check_can_import(folder, store, archive, name, replace=in_place)
        kept = import_archive(folder, store, archive, name, replace=in_place, approve=approve_and_back_up).kept
        return retire(folder, store, kept, among=name, called=name) if in_place and kept else None
