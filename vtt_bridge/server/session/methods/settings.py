"""Methods that read and change a campaign's settings.

A page may be on a stream, so their errors name no path on the server.
"""

import logging

from vtt_bridge.host.config.description import Description, describe_settings
from vtt_bridge.host.config.editing import edited_config, write_config
from vtt_bridge.host.config.file import CONFIG
from vtt_bridge.host.errors import CampaignError
from vtt_bridge.host.loader.load import Drafts
from vtt_bridge.kernel.request import NoParams
from vtt_bridge.kernel.values import Value
from vtt_bridge.server.campaigns.runner import run_plugins
from vtt_bridge.server.session.caller import Caller
from vtt_bridge.server.session.methods.saving import current_files, save, try_out
from vtt_protocol.errors import InvalidParams, Refused
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

_HAS_MISTAKE = (
    f"this campaign's {CONFIG} or one of its other files has a mistake, so nothing was changed; "
    "`vtt-bridge plugin check` names it"
)


class ConfigureParams(Value):
    player_dice: bool | None = None
    """Let players type in the faces of real dice."""
    players_edit: bool | None = None
    """Let players change the stats, skills, powers and gear on their own sheets."""
    settings: JsonObject | None = None
    """A merge patch over `[settings]`, such as {"ore": {"cap": 12}}. Null takes a key out of the file."""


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
