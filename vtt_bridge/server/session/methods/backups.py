"""Methods with which a GM lists, makes and downloads a campaign's backups."""

import asyncio
import base64

from pydantic import Field

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.request import NoParams
from vtt_bridge.kernel.values import Value
from vtt_bridge.lifecycle.backups import Backup, Kind, backups_of, find_backup
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.lifecycle import on_archives_thread
from vtt_bridge.server.session.methods.saving import cannot
from vtt_protocol.errors import NotFound

PIECE_BYTES = 3 * 2**16
"""The most of a file in one reply. As a multiple of three, it leaves no padding between two pieces of base64."""


class ListedBackup(Value):
    name: str
    made: str
    kind: Kind
    entries: int
    bytes: int


class Room(Value):
    used: int
    limit: int


class BackupListing(Value):
    backups: list[ListedBackup]
    """The newest first."""
    minutes: float
    """How often one is made while the campaign changes. 0 is never."""
    kept: int
    failing: bool
    """The last one that the server tried to make by itself failed."""
    room: Room | None
    """The log's size and its limit, in bytes, if it has a limit."""


class DownloadParams(Value):
    backup: str = Field(max_length=100)
    """Its name in `campaign.backups`."""
    offset: int = Field(default=0, ge=0)
    """The first byte to send."""


class Piece(Value):
    file: str
    """The next bytes of the archive, in base64."""
    next: int | None
    """The offset of the piece after this one, if there is one."""


async def listing(caller: Caller, params: NoParams) -> BackupListing:
    """List this campaign's backups, with how they are made and how much room its log has left."""
    services, campaign = caller.services, caller.campaign
    try:
        found = await services.background.disk.run(lambda: [*map(_listed, backups_of(services.folder, campaign.name))])
    except OSError as error:
        raise cannot("list the backups", error) from None
    return BackupListing(
        backups=found,
        minutes=services.backups.schedule.minutes,
        kept=services.backups.schedule.kept,
        failing=campaign.name in services.backups.failing,
        room=Room(used=campaign.journal.size, limit=campaign.limit.most) if campaign.limit else None,
    )


async def make(caller: Caller, params: NoParams) -> asyncio.Future[ListedBackup]:
    """Get a backup of this campaign as it is now. None is added if the newest is still current."""
    campaign = caller.campaign
    await campaign.journal.finish()

    def work() -> ListedBackup:
        return _listed(caller.services.backups.make_current(campaign.name, campaign.journal.log.id, "requested"))

    async def in_turn() -> ListedBackup:
        async with campaign.members.backing_up:
            return await on_archives_thread(caller, "back up", work)

    return asyncio.ensure_future(in_turn())


async def download(caller: Caller, params: DownloadParams) -> Piece:
    """Get a piece of a backup's file. The file holds every secret of the campaign."""

    def read() -> Piece:
        with named_backup(caller, params.backup).path.open("rb") as file:
            size = file.seek(0, 2)
            file.seek(min(params.offset, size))
            piece = file.read(PIECE_BYTES)
            return Piece(file=base64.b64encode(piece).decode(), next=file.tell() if file.tell() < size else None)

    try:
        return await caller.services.background.disk.run(read)
    except OSError as error:
        raise cannot("read the backup", error) from None


def named_backup(caller: Caller, name: str) -> Backup:
    """One of the backups of the caller's campaign. It waits for the disk, and raises `NotFound`."""
    try:
        return find_backup(caller.services.folder, caller.campaign.name, name)
    except CampaignError as error:
        raise NotFound(f"{error}; it may have made way for a newer one") from None


def _listed(backup: Backup) -> ListedBackup:
    made, size = f"{backup.made:%Y-%m-%dT%H:%M:%SZ}", backup.path.stat().st_size
    return ListedBackup(name=backup.path.name, made=made, kind=backup.kind, entries=backup.entries, bytes=size)
