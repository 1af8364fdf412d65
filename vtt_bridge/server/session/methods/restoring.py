"""Methods with which an operator restores a backup that the server has, or one that they send it.

Nothing that arrives over the socket may become code, so a backup that has plugins or turns one on is refused.
"""

import asyncio
import base64
import tempfile
from pathlib import Path
from typing import IO

from pydantic import Field

from vtt_bridge.host.archive.reading import Archive
from vtt_bridge.host.config.file import CONFIG, read_config
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.fit import fit_data
from vtt_bridge.host.loader.load import load_guarded
from vtt_bridge.kernel.state.documents import State
from vtt_bridge.kernel.values import Value
from vtt_bridge.lifecycle import restoring
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.backups import named_backup
from vtt_bridge.server.session.methods.lifecycle import change_campaign, check_free, on_archives_thread, way_into
from vtt_bridge.server.session.methods.saving import cannot, without_paths
from vtt_protocol.errors import Conflict, InvalidParams, Refused, TooLarge

MOST_UPLOAD_BYTES = 2**30

_HAS_PLUGINS = (
    "this backup has plugins, which are code, so it can be restored only on the server's own command line, "
    "with `vtt-bridge campaign restore` or `campaign import`"
)


class UploadParams(Value):
    file: str
    """The next bytes of an archive, in base64."""
    offset: int = Field(default=0, ge=0)
    """How many bytes have been sent before. 0 begins a new file."""


class Uploaded(Value):
    bytes: int


class RestoreParams(Value):
    backup: str | None = Field(default=None, max_length=100)
    """Its name in `campaign.backups`. Without it, the file that this connection has sent to `campaign.upload`."""
    name: str | None = None
    """Make a copy of this name, and leave this campaign as it is."""


class Restored(Value):
    campaign: str
    entries: int
    replaced: str | None = None
    """The name of the backup that has what it replaced."""
    token: str | None = None
    """An operator's GM token for a copy."""
    link: str | None = None


async def upload(caller: Caller, params: UploadParams) -> Uploaded:
    """Send a piece of a backup's file, for `campaign.restore`. It takes an operator's token."""
    caller.check_operator("restore a backup")
    try:
        piece = base64.b64decode(params.file, validate=True)
    except ValueError:
        raise InvalidParams("file must be base64") from None
    if params.offset + len(piece) > MOST_UPLOAD_BYTES:
        raise TooLarge(f"a file of over {MOST_UPLOAD_BYTES // 2**30} GiB takes `vtt-bridge campaign import`")

    def write() -> int:
        if not params.offset:
            caller.drop_upload()
            caller.upload = tempfile.TemporaryFile(dir=caller.services.folder.path)  # noqa: SIM115
        if not caller.upload or caller.upload.tell() != params.offset:
            raise Conflict("part of the file is missing, as when the connection is lost; send it again from the start")
        return params.offset + caller.upload.write(piece)

    try:
        return Uploaded(bytes=await caller.services.background.disk.run(write))
    except OSError as error:
        raise cannot("keep the file", error) from None


async def restore(caller: Caller, params: RestoreParams) -> asyncio.Future[Restored]:
    """Put a backup in this campaign's place, or make a copy from it. It takes an operator's token.

    What it replaces is backed up. The links go on working, and everyone has to join again.
    """
    caller.check_operator("restore a backup")
    services, name = caller.services, params.name or caller.campaign.name
    if params.name is not None:
        await check_free(caller, params.name)
    path = None
    if params.backup is not None:
        path = (await services.background.disk.run(named_backup, caller, params.backup)).path
    elif not caller.upload:
        raise InvalidParams("give the name of a backup, or first send a file with campaign.upload")
    sent, caller.upload = caller.upload, None

    def work() -> Restored:
        opened = path.open("rb") if path else sent
        assert opened
        with opened:
            return _restore(caller, opened, name, in_place=params.name is None)

    if params.name is None:
        return change_campaign(caller, "restore the backup", work)
    return asyncio.ensure_future(on_archives_thread(caller, "restore the backup", work))


def _restore(caller: Caller, opened: IO[bytes], name: str, *, in_place: bool) -> Restored:
    services = caller.services
    opened.seek(0)
    archive = Archive(opened, Path("this file"))
    if archive.code():
        raise Refused(_HAS_PLUGINS)
    if (limit := caller.campaign.limit) and archive.log_size > limit.most:
        raise Refused("this backup is larger than the server allows a campaign to be")
    replaced = restoring.restore(
        services.folder, services.store, archive, name, in_place=in_place, approve=lambda it: _approve(archive, it)
    )
    result = Restored(campaign=name, entries=archive.manifest.entries, replaced=replaced and replaced.path.name)
    return result if in_place else result.but(**way_into(caller, name).model_dump())


def _approve(archive: Archive, unpacked: Path) -> None:
    """Refuse rules that turn a plugin on, or that cannot be loaded: nobody could then join to restore another."""
    try:
        config = read_config(unpacked / CONFIG)
        if config.plugins or config.replace:
            raise Refused(_HAS_PLUGINS)
        fit_data("this backup", load_guarded(unpacked), State(archive.manifest.entries, archive.documents()))
    except CampaignError as error:
        raise Refused(f"this backup's rules have a mistake: {without_paths(str(error), unpacked)}") from None
