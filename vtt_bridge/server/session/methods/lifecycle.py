"""Methods with which an operator makes, renames and deletes a campaign.

A page may be on a stream, so their errors name no path on the server.
"""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from typing import TypeVar

from pydantic import Field

from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.values import Value
from vtt_bridge.lifecycle.creating import create_campaign
from vtt_bridge.lifecycle.deleting import delete_campaign
from vtt_bridge.lifecycle.renaming import rename_campaign
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.saving import cannot, without_paths
from vtt_bridge.store import StoreError
from vtt_bridge.store.importing import RoleClash
from vtt_bridge.store.setting_aside import is_in_use
from vtt_protocol.errors import Conflict, InvalidParams, Refused

T = TypeVar("T")

logger = logging.getLogger("vtt_bridge")


class NewCampaignParams(Value):
    name: str
    """Up to 64 letters (a to z), digits, hyphens or underscores."""


class NewCampaign(Value):
    campaign: str
    token: str
    link: str


class Renamed(Value):
    campaign: str


class DeleteParams(Value):
    name: str = Field(max_length=100)
    """This campaign's name, as a guard against deleting the wrong one."""


class Deleted(Value):
    backup: str
    """The path of its last backup, inside the server's data folder."""


async def create(caller: Caller, params: NewCampaignParams) -> NewCampaign:
    """Make a campaign, and get an operator's GM token for it. It takes an operator's token."""
    caller.check_operator("make a campaign")
    services, name = caller.services, params.name
    await check_free(caller, name)
    try:
        await services.background.database.run(create_campaign, services.folder, services.store, name)
    except CampaignError:
        raise _taken(name) from None
    except OSError as error:
        raise cannot("make the campaign's folder", error) from None
    return await services.background.database.run(way_into, caller, name)


async def rename(caller: Caller, params: NewCampaignParams) -> asyncio.Future[Renamed]:
    """Rename this campaign. Its links go on working, and everyone has to join again. It takes an operator's token."""
    caller.check_operator("rename a campaign")
    services, old = caller.services, caller.campaign.name
    if params.name.casefold() != old.casefold() or not params.name.isascii():
        await check_free(caller, params.name)

    def work() -> Renamed:
        rename_campaign(services.folder, services.store, old, params.name, caller.campaign.journal.log.id)
        return Renamed(campaign=params.name)

    return change_campaign(caller, "rename the campaign", work)


async def delete(caller: Caller, params: DeleteParams) -> asyncio.Future[Deleted]:
    """Delete this campaign and revoke its tokens, leaving a last backup. It takes an operator's token."""
    caller.check_operator("delete a campaign")
    services, name = caller.services, caller.campaign.name
    if params.name != name:
        raise InvalidParams(f"this campaign is called {name}; give that name to delete it")

    def work() -> Deleted:
        last = delete_campaign(services.folder, services.store, name, caller.campaign.journal.log.id)
        return Deleted(backup=last.path.relative_to(services.folder.path).as_posix())

    return change_campaign(caller, "delete the campaign", work)


async def check_free(caller: Caller, name: str) -> None:
    """Raise `InvalidParams` or `Conflict` unless a campaign can be given this name."""
    services = caller.services
    try:
        check_name(name)
    except CampaignError as error:
        raise InvalidParams(str(error)) from None
    if other := await services.background.disk.run(services.folder.namesake, name):
        raise _taken(other)
    # Otherwise the players of a campaign whose folder was removed would find themselves in this one.
    if await services.background.database.run(is_in_use, services.store.sql, name):
        raise Conflict(
            f"a removed campaign was called {name}, and its log and links are still kept; choose another name, put "
            "its folder back, or set them aside with `vtt-bridge campaign create`"
        )


def way_into(caller: Caller, name: str) -> NewCampaign:
    """Make an operator's token for a campaign, with a link at the address that the caller came to. It blocks."""
    token = caller.services.store.tokens.create_operator(name)
    came_to = caller.services.address.at(*(caller.sender.socket.local_address or ())[:2])
    return NewCampaign(campaign=name, token=token, link=came_to.link(token, "gm"))


async def on_archives_thread(caller: Caller, deed: str, work: Callable[[], T]) -> T:
    """Run `work` there, and turn its failure into `Refused`, which no client sends again by itself."""
    try:
        return await caller.services.background.archives.run(work)
    except (CampaignError, RoleClash) as error:
        raise Refused(without_paths(str(error), caller.services.folder.path)) from None
    except StoreError as error:
        logger.error("cannot %s: %s", deed, error)
        raise Refused(f"the server cannot {deed}, since its database failed; its log says why") from None
    except OSError as error:
        raise cannot(deed, error) from None


def change_campaign(caller: Caller, deed: str, work: Callable[[], T]) -> asyncio.Future[T]:
    """Start work that sends away everyone in the caller's campaign. The caller is sent its reply first."""
    if caller.last_request and not caller.last_request.done():
        raise Conflict("this campaign is already being renamed, restored or deleted; wait for that")

    async def change() -> T:
        result = await on_archives_thread(caller, deed, work)
        with contextlib.suppress(StoreError):
            await caller.services.campaigns.drop_replaced(caller.campaign)
        return result

    caller.last_request = changing = asyncio.ensure_future(change())
    return changing


def _taken(name: str) -> Conflict:
    return Conflict(f"there is already a campaign {name}; choose another name")
