"""Making an empty campaign."""

import secrets
from pathlib import Path
from typing import NamedTuple

from vtt_bridge.host.data.atomic_file import move_over
from vtt_bridge.host.data.folder import DataFolder, is_kept_name, kept_name
from vtt_bridge.host.data.waiting import waiting_logs
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.store import Store
from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.importing import Imports
from vtt_bridge.store.setting_aside import is_in_use, set_aside


class Created(NamedTuple):
    """A campaign that has just been made.

    Attributes:
        entries: the length of its log, which is 0 unless it reopens a log that was set aside.
        notice: what became of a removed campaign of that name, to pass on to whoever runs the server.
    """

    folder: Path
    entries: int
    notice: str | None


def create_campaign(folder: DataFolder, store: Store, name: str, *, replace: bool = False) -> Created:
    """Make a campaign that no earlier token opens. This waits for the disk and the database.

    If a removed campaign left a log or tokens under the name, the log is set aside under a kept name and the tokens
    are revoked. Making a campaign of that kept name reopens the log. Its backups go to that name too.

    Args:
        replace: do so on PostgreSQL too, where a campaign with no folder here may be in play on another server.

    Raises:
        CampaignError: if the name is taken or unusable.
    """
    sql, notice = store.sql, None
    # The folder becomes a campaign only after this commits, so no server can ever pair it with the old log.
    with sql.transaction():
        folder.check_free(name)
        if name in map(Imports(sql).name_of, waiting_logs(folder)):
            raise CampaignError(f"a campaign {name} is being imported; choose another name")
        # A kept name with a working token has been reopened before, and is now a campaign like any other.
        reopens = is_kept_name(name) and all(grant.revoked for grant in store.tokens.of_campaign(name))
        kept = kept_name(name, secrets.token_hex(3))
        if is_in_use(sql, name) and not reopens:
            if store.peers and not replace:
                raise CampaignError(
                    f"the database has a campaign {name}, which may be in play on another server; copy its folder "
                    f"from there or, if it was removed everywhere, run `vtt-bridge campaign create {name} --replace`"
                )
            set_aside(sql, name, kept)
            notice = f"The links of a removed campaign {name} no longer work."
            if StoredCampaign(sql, kept).length:
                notice += f" {how_to_get_back(folder, kept)}"
        if folder.backups(name).exists() and not reopens:
            move_over(folder.backups(name), folder.backups(kept))
    return Created(folder.create_campaign(name), store.log(name).newest(), notice)


def how_to_get_back(folder: DataFolder, kept: str) -> str:
    """The sentence that tells a user what to do with a log that was set aside."""
    # Without it, the first command would make an empty campaign in the default data folder.
    data = f'--data "{folder.path}"'
    return (
        f"The old log is kept: `vtt-bridge campaign create {kept} {data}` reopens it, "
        f"and `vtt-bridge campaign export {kept} FILE {data}` saves it."
    )
