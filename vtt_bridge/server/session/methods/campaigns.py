"""Methods that make a campaign, and read and change its settings.

A page may be on a stream, so their errors name no path on the server.
"""

import logging

from vtt_bridge.host.config.description import Description, describe_settings
from vtt_bridge.host.config.editing import edited_config, write_config
from vtt_bridge.host.config.file import CONFIG
from vtt_bridge.host.data.names import check_name
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.load import Drafts
from vtt_bridge.kernel.request import NoParams
from vtt_bridge.kernel.values import Value
from vtt_bridge.new_campaign import create_campaign
from vtt_bridge.server.campaigns.runner import run_plugins
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.saving import cannot, current_files, save, try_out
from vtt_bridge.store.setting_aside import is_in_use
from vtt_protocol.errors import Conflict, Forbidden, InvalidParams, Refused
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

_HAS_MISTAKE = (
    f"this campaign's {CONFIG} or one of its other files has a mistake, so nothing was changed; "
    "`vtt-bridge plugin check` names it"
)


class NewCampaignParams(Value):
    name: str
    """Up to 64 letters (a to z), digits, hyphens or underscores."""


class NewCampaign(Value):
    campaign: str
    token: str
    link: str


class ConfigureParams(Value):
    player_dice: bool | None = None
    """Let players type in the faces of real dice."""
    players_edit: bool | None = None
    """Let players change the stats, skills, powers and gear on their own sheets."""
    settings: JsonObject | None = None
    """A merge patch over `[settings]`, such as {"ore": {"cap": 12}}. Null takes a key out of the file."""


async def create(caller: Caller, params: NewCampaignParams) -> NewCampaign:
    """Make a campaign, and get an operator's GM token for it. It takes an operator's token."""
    if not caller.is_operator:
        raise Forbidden("only whoever runs the server may make a campaign, from the link that the server prints")
    services, name = caller.services, params.name
    disk, database = services.background.disk, services.background.database
    try:
        check_name(name)
    except CampaignError as error:
        raise InvalidParams(str(error)) from None
    # Otherwise the players of a campaign whose folder was deleted would find themselves in this one.
    if await database.run(is_in_use, services.store.sql, name) and not await disk.run(services.folder.namesake, name):
        raise Conflict(
            f"a removed campaign was called {name}, and its log and links are still kept; choose another name, put "
            "its folder back, or set them aside with `vtt-bridge campaign create`"
        )
    try:
        await database.run(create_campaign, services.folder, services.store, name)
    except CampaignError:
        taken = await disk.run(services.folder.namesake, name) or name
        advice = "choose another name, or open it with `vtt-bridge link`"
        raise Conflict(f"there is already a campaign {taken}; {advice}") from None
    except OSError as error:
        raise cannot("make the campaign's folder", error) from None
    token = await database.run(services.store.tokens.create_operator, name)
    came_to = services.address.at(*(caller.sender.socket.local_address or ())[:2])
    return NewCampaign(campaign=name, token=token, link=came_to.link(token, "gm"))


async def settings(caller: Caller, params: NoParams) -> Description:
    """Describe every setting and table: what it means, its value, its default, and what has set it."""
    await current_files(caller)
    return await caller.campaign.thread.run(run_plugins, None, describe_settings, caller.campaign.rules)


async def configure(caller: Caller, params: ConfigureParams) -> JsonObject:
    """Change settings in campaign.toml, keeping the rest of the file, and reload at once."""
    switches = params.model_dump(exclude={"settings"}, exclude_none=True)
    if not switches and params.settings is None:
        raise InvalidParams(f"give something to change: {' or '.join(ConfigureParams.model_fields)}")
    files = await current_files(caller)
    file = files.folder / CONFIG
    async with files.changing:
        if files.has_mistake:
            raise Refused(_HAS_MISTAKE)
        try:
            text = await caller.services.background.disk.run(edited_config, file, switches, params.settings or {})
        except CampaignError as error:
            logger.error("%s", error)
            raise Refused(_HAS_MISTAKE) from None
        except ValueError as error:
            raise InvalidParams(str(error)) from None
        if text is not None:
            if params.settings:
                await try_out(files, Drafts(config=text))
            await save(caller, CONFIG, lambda: write_config(file, text))
    return {}
