"""Deleting a campaign, which leaves only its backups."""

import secrets
import time

from vtt_bridge.host.data.folder import DataFolder, kept_name
from vtt_bridge.host.data.waiting import set_waiting
from vtt_bridge.lifecycle.backups import Backup, back_up, find_backup
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.lifecycle.renaming import move
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.setting_aside import is_in_use

_NOTICE_SECONDS = 1.0
"""Twice as long as a server takes to notice that a campaign's name has changed."""


def delete_campaign(folder: DataFolder, store: Store, name: str) -> Backup:
    """Back a campaign up, revoke its tokens, and remove its log and its folder. Returns the last backup.

    If this is killed, the campaign is gone, or it is whole under its own name or under that of its backups' folder.
    """
    with exclusively(folder, store):
        if not is_in_use(store.sql, name):
            folder.campaign(name)
        back_up(folder, store, name)
        kept = kept_name(name, secrets.token_hex(3), "deleted")
        move(folder, store, name, kept, revoke=True)
        return retire(folder, store, kept, among=kept, called=name)


def retire(folder: DataFolder, store: Store, kept: str, *, among: str, called: str) -> Backup:
    """Remove a campaign that was backed up and then set aside as `kept`, and return its last backup.

    A server may have taken commands for it since, in which case `back_up` is called again, with the last two arguments.
    The caller must hold `lock.exclusively`, which removes the rows and the files as it ends.
    """
    last, length = find_backup(folder, among, None), -1
    while length != (length := StoredCampaign(store.sql, kept).length) and (store.peers or store.has_writer()):
        time.sleep(_NOTICE_SECONDS)
    if length != last.entries:
        last = back_up(folder, store, kept, among=among, called=called)
    log = store.log(kept).id
    with store.sql.transaction():
        set_waiting(folder, kept, log, with_backups=False)
        Imports(store.sql).abandon(log)
    return last
