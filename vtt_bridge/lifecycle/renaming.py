"""Giving a campaign another name. Its log, its tokens, its folder and its backups all go with it."""

from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.host.data.former_names import former_names, set_former_names
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.data.waiting import finish_moves, set_waiting
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.store import Store
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.setting_aside import is_in_use


def rename_campaign(folder: DataFolder, store: Store, old: str, new: str, log: str | None = None) -> None:
    """Rename a campaign. Raises `CampaignError`, and changes nothing, if the new name is taken or unusable.

    `log` is that of `lock.exclusively`.
    """
    with exclusively(folder, store, old, log):
        home = folder.campaign(old)
        if new == old:
            return
        check_name(new)
        if folder.namesake(new) != old:
            folder.check_free(new)
        _check_not_stored(store, new)
        set_former_names(home, [old, *former_names(home)])
        move(folder, store, old, new)


def move(folder: DataFolder, store: Store, old: str, new: str, *, revoke: bool = False) -> None:
    """Move all that has one name to another, or none of it. The caller must hold `lock.exclusively`."""
    imports, log = Imports(store.sql), store.log(old).id
    with store.sql.transaction():
        _check_not_stored(store, new)
        set_waiting(folder, old, log, with_backups=True)
        imports.rename(log, new)
        store.tokens.move(old, new, revoke=revoke)
    finish_moves(folder, imports, new)


def _check_not_stored(store: Store, name: str) -> None:
    if is_in_use(store.sql, name):
        raise CampaignError(
            f"the database has the log or the links of a campaign {name}, which has no folder here; "
            "choose another name, or delete that one"
        )
