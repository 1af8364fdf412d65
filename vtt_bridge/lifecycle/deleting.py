"""Deleting a campaign, which leaves only its backups."""

import secrets
import time

from vtt_bridge.host.data.folder import DataFolder, kept_name
from vtt_bridge.host.data.waiting import set_waiting
from vtt_bridge.lifecycle.backups import Backup, back_up, find_backup
from vtt_bridge.lifecycle.lock import exclusively
from vtt_bridge.lifecycle.renaming import move
from vtt_bridge.store import Store
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.setting_aside import is_in_use

_NOTICE_SECONDS = 1.0
"""Twice as long as a server takes to notice that a campaign's name has changed."""


def delete_campaign(folder: DataFolder, store: Store, name: str, log: str | None = None) -> Backup:
    """Back a campaign up, revoke its tokens, and remove its log and its folder. Returns the last backup.

    If this is killed, the campaign is gone, or it is whole under its own name or under that of its backups' folder.
    `log` is that of `lock.exclusively`.
    """
    with exclusively(folder, store, name, log):
        if not is_in_use(store.sql, name):
            folder.campaign(name)
        last = back_up(folder, store, name, "requested")
        kept = kept_name(name, secrets.token_hex(3), "deleted")
        move(folder, store, name, kept, revoke=True)
        return retire(folder, store, kept, find_backup(folder, kept, last.path.name), called=name)


def retire(folder: DataFolder, store: Store, kept: str, last: Backup, *, called: str) -> Backup:
    """Remove a campaign that was backed up as `last` and then set aside as `kept`, and return its last backup.

    That is a new one, in which it is `called` what it was, if a server has taken commands for it since. The caller must
    hold `lock.exclusively`, which removes the rows and the files as it ends.
    """
    if store.peers or store.has_writer():
        # A write to an abandoned log fails, along with the other campaigns' writes in its batch.
        time.sleep(_NOTICE_SECONDS)
    log = store.log(kept).id
    while True:
        with store.sql.transaction():
            if Imports(store.sql).abandon(log, last.entries):
                set_waiting(folder, kept, log, with_backups=False)
                return last
        last = back_up(folder, store, kept, last.kind, among=last.path.parent.name, called=called)
