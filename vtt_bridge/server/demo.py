"""The campaign that a first `serve` makes. Its characters come from the plugins."""

import contextlib

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.dice import Tape
from vtt_bridge.kernel.hookspecs import demo
from vtt_bridge.kernel.values import Call
from vtt_bridge.lifecycle.creating import create_campaign
from vtt_bridge.server.log.work import Reply
from vtt_bridge.server.session.caller import Services
from vtt_protocol.errors import Conflict, Unavailable
from vtt_protocol.rpc import Request

NAME = "demo"


async def create_demo(services: Services) -> str | None:
    """Make the demo campaign, and return a notice of what became of a removed one, if there was one."""
    database, folder, store, notice = services.background.database, services.folder, services.store, None
    if store.peers:
        # Servers that start together on a new database share one demo.
        await database.run(folder.create_campaign, NAME)
    else:
        notice = (await database.run(create_campaign, folder, store, NAME)).notice
    gm = Seat(await database.run(store.tokens.operator_seat, NAME), "gm")
    campaign = await services.campaigns.open(NAME)
    calls: list[Call] = [call for each in campaign.rules.hooks[demo.__name__] for call in each.code.function()]
    async with campaign.journal.turn():
        for call in calls if not campaign.journal.state.seq else ():
            with contextlib.suppress(Conflict, Unavailable):
                result, staged = await campaign.run(gm, Request(call.method, call.params), Tape(services.dice))
                if staged:
                    campaign.journal.append(staged, Reply(), result)
    await campaign.journal.finish()
    return notice
