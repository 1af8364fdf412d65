"""Adding a campaign from an archive, under a free name or in place of another."""

import filecmp
import os
import secrets
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.archive.writing import files_in
from vtt_bridge.host.data.folder import DataFolder, kept_name
from vtt_bridge.host.data.former_names import former_names, set_former_names
from vtt_bridge.host.data.waiting import finish_moves, set_waiting, waiting_backups, waiting_folder
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.store import Store
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.setting_aside import is_in_use


class Imported(NamedTuple):
    """What an import did.

    Attributes:
        kept: the name under which it set aside what had this one.
        was_removed: that was a removed campaign, whose links were revoked unless the archive lists them.
    """

    kept: str | None
    was_removed: bool
    links_added: int


def check_can_import(folder: DataFolder, store: Store, archive: Archive, name: str, *, replace: bool) -> None:
    """Raise `CampaignError` if the name is taken, or if a seat has another role there than in the archive."""
    _is_taken(folder, store, name, replace)
    if not _was_removed(folder, store, name):
        Imports(store.sql).check_roles(name, archive.manifest.roles)


def import_archive(
    folder: DataFolder,
    store: Store,
    archive: Archive,
    name: str,
    *,
    replace: bool,
    keep_links: bool = False,
    approve: Callable[[Path], None] = lambda _: None,
) -> Imported:
    """Import an archive whole, or not at all. The caller must hold `lock.exclusively`.

    Args:
        approve: is given the unpacked folder before anything has changed, and raises to stop the import.
    """
    imports, manifest, log = Imports(store.sql), archive.manifest, secrets.token_hex(8)
    waiting = waiting_folder(folder, log)
    imports.begin(log)
    waiting.mkdir(parents=True)
    archive.unpack(waiting)
    approve(waiting)
    place, is_replacing = waiting.with_name(name), replace and bool(folder.namesake(name))
    if is_replacing or name != manifest.campaign:
        # Its tabletops know it by the names that it has had here, and a copy has had none.
        set_former_names(waiting, former_names(place) + former_names(waiting) if is_replacing else [])
    imports.load(log, archive.entries(), archive.documents())
    if not is_replacing and folder.backups(name).exists():
        # The backups of a removed campaign are not for the GMs of the next one that has its name.
        waiting_backups(folder, log).mkdir()
    was_removed = _was_removed(folder, store, name)
    is_duplicate = not is_in_use(store.sql, name) and _has_same_files(place, waiting)
    kept = kept_name(name, log) if _is_taken(folder, store, name, replace) and not is_duplicate else None
    links = [(each.seat, *link) for each in manifest.seats for link in each.links.items()]
    # A token that the archive lists was made for this very campaign, and so opens nothing new.
    spared = manifest.hashes if was_removed else None
    old_log = store.log(name).id if kept and os.path.lexists(place) else None
    with store.sql.transaction():
        if old_log:
            # If the folder cannot be moved, as is common on Windows, nothing has changed yet.
            set_waiting(folder, name, old_log, with_backups=False)
        added = imports.switch(log, name, kept, manifest.roles, links if keep_links else [], spared)
    finish_moves(folder, imports)
    if is_duplicate:
        shutil.rmtree(waiting.with_name(kept_name(name, log)), ignore_errors=True)
    return Imported(kept, was_removed, added)


def _was_removed(folder: DataFolder, store: Store, name: str) -> bool:
    """Whether a removed campaign left a log or tokens under this name. On PostgreSQL, it may only be elsewhere."""
    return not (store.peers or folder.namesake(name)) and is_in_use(store.sql, name)


def _is_taken(folder: DataFolder, store: Store, name: str, replace: bool) -> bool:
    """Return whether something has this name and must be set aside, or raise `CampaignError` if it may not be."""
    place = folder.path / "campaigns" / name
    if (other := folder.namesake(name)) not in (None, name):
        raise CampaignError(f"the campaign {other} already exists; use --as NAME, or --as {other} --replace")
    has_folder, in_use = os.path.lexists(place), is_in_use(store.sql, name)
    if not replace and (has_folder or (in_use and store.peers)):
        what = f"{place} is there" if has_folder else "the database has its log or its tokens, maybe for another server"
        links = "" if store.tokens.roles(name) else ", with --keep-links if the archive is your own"
        raise CampaignError(
            f"the name {name} is taken: {what}; use --as NAME for a copy, or --replace to restore{links}"
        )
    return has_folder or in_use


def _has_same_files(old: Path, new: Path) -> bool:
    """Whether removing the old folder would lose nothing but caches."""
    if old.is_symlink() or not old.is_dir() or any(each.is_symlink() for each in old.rglob("*")):
        return False
    try:
        olds, news = ({name: path for name, path in files_in(each).items() if path.is_file()} for each in (old, new))
        return olds.keys() == news.keys() and all(filecmp.cmp(olds[name], news[name], shallow=False) for name in olds)
    except (CampaignError, OSError):
        return False
