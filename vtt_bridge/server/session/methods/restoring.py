"""Methods with which an operator restores a backup that the server has, or one that they send it.

Nothing that arrives over the socket may become code, so a backup that has plugins or turns one on is refused.
"""

import asyncio
import base64
import tempfile
from functools import partial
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
from vtt_bridge.lifecycle.backups import Backup
from vtt_bridge.lifecycle.restoring import restore_as_copy, restore_in_place
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.backups import named_backup
from vtt_bridge.server.session.methods.lifecycle import change_campaign, check_free, on_archives_thread, way_into
from vtt_bridge.server.session.methods.saving import cannot, without_paths
from vtt_protocol.errors import Conflict, InvalidParams, Refused, TooLarge

MOST_UPLOAD_BYTES = 2**30

_ADVICE = "choose a backup's zip file, as it was downloaded, or for a file of characters use Import"
_HAS_PLUGINS = (
    "this backup has plugins, which are code, so it can be restored only on the server's own command line, "
    "with `vtt-bridge campaign restore` or `campaign import`"
)
_WOULD_LOSE_PLUGINS = (
    "this campaign has plugins, which that backup would take away and only the server's command line could bring back; "
    "make a copy, or use `vtt-bridge campaign restore`"
)


class UploadParams(Value):
    file: str
    """The next bytes of an archive, in base64."""
    offset: int = Field(default=0, ge=0)
    """How many bytes have been sent before. 0 begins a new file."""
    last: bool = False
    """The file ends here, so check it and say what it holds."""


class Uploaded(Value):
    bytes: int
    campaign: str | None = None
    """After the last piece, the name that the campaign had."""
    made: str | None = None


class RestoreParams(Value):
    backup: str | None = Field(default=None, max_length=100)
    """Its name in `campaign.backups`. Without it, the file that this connection has sent to `campaign.upload`."""
    name: str | None = None
    """Make a copy of this name, and leave this campaign as it is."""
    log: str | None = Field(default=None, max_length=100)
    """Without `name`, the id of the log to replace, from `hello`. So a request that is sent twice restores once."""


class Restored(Value):
    campaign: str
    entries: int
    replaced: str | None = None
    """The name of the backup that has what it replaced, unless that was too damaged and so stays as a campaign."""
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
        size = await caller.services.background.disk.run(write)
    except OSError as error:
        raise cannot("keep the file", error) from None
    if not (params.last and caller.upload):
        return Uploaded(bytes=size)
    manifest = (await on_archives_thread(caller, "read the file", partial(_checked, caller, caller.upload))).manifest
    return Uploaded(bytes=size, campaign=manifest.campaign, made=manifest.exported)


async def restore(caller: Caller, params: RestoreParams) -> asyncio.Future[Restored]:
    """Put a backup in this campaign's place, or make a copy from it. It takes an operator's token.

    What it replaces is backed up. The links go on working, and everyone has to join again.
    """
    caller.check_operator("restore a backup")
    services = caller.services
    if params.name is not None:
        await check_free(caller, params.name)
    elif params.log is None:
        raise InvalidParams("give a name for a copy, or the id of the log to replace")
    elif params.log != caller.campaign.journal.log.id:
        raise Conflict("this campaign has been restored in the meantime, most likely by this very request")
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
            return _restore(caller, opened, params.name)

    if params.name is None:
        return change_campaign(caller, "restore the backup", work)
    return asyncio.ensure_future(on_archives_thread(caller, "restore the backup", work))


def _checked(caller: Caller, opened: IO[bytes]) -> Archive:
    """Read an archive, and refuse one that has code or is too large for this server."""
    opened.seek(0)
    archive = Archive(opened, Path("this file"), _ADVICE)
    if archive.code():
        raise Refused(_HAS_PLUGINS)
    if (limit := caller.campaign.limit) and archive.log_size > limit.most:
        raise Refused("this backup is larger than the server allows a campaign to be")
    return archive


def _restore(caller: Caller, opened: IO[bytes], copy: str | None) -> Restored:
    folder, store, campaign = caller.services.folder, caller.services.store, caller.campaign
    archive = _checked(caller, opened)
    entries, approve = archive.manifest.entries, partial(_approve, archive)
    if copy is not None:
        restore_as_copy(folder, store, archive, copy, approve)
        return Restored(entries=entries, **way_into(caller, copy).model_dump())
    if not campaign.rules.are_all_built_in:
        raise Refused(_WOULD_LOSE_PLUGINS)
    old = restore_in_place(folder, store, archive, campaign.name, approve, campaign.journal.log.id)
    return Restored(
        campaign=campaign.name, entries=entries, replaced=old.path.name if isinstance(old, Backup) else None
    )


def _approve(archive: Archive, unpacked: Path) -> None:
    """Refuse rules that turn a plugin on, or that cannot be loaded: nobody could then join to restore another."""
    try:
        config = read_config(unpacked / CONFIG)
        if config.plugins or config.replace:
            raise Refused(_HAS_PLUGINS)
        fit_data("this backup", load_guarded(unpacked), State(archive.manifest.entries, archive.documents()))
    except CampaignError as error:
        raise Refused(f"this backup's rules have a mistake: {without_paths(str(error), unpacked)}") from None
