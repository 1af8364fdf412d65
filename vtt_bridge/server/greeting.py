"""A connection before it has a seat: waiting for a good `hello`."""

import asyncio
import logging
from typing import NamedTuple

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode

from vtt_bridge.host.errors import CampaignError
from vtt_bridge.kernel.checking import check
from vtt_bridge.server.campaign import Campaign
from vtt_bridge.server.inlet import read_frame
from vtt_bridge.server.lobby import Lobby
from vtt_bridge.server.methods.connection import HelloParams
from vtt_bridge.server.outlet import Outlet
from vtt_bridge.store import StoreError
from vtt_bridge.store.tokens import Grant
from vtt_protocol import rpc
from vtt_protocol.errors import BridgeError, Unauthorized, Unavailable

logger = logging.getLogger("vtt_bridge")

HELLO_SECONDS, MOST_BEFORE_HELLO = 10, 100
MOST_CONNECTIONS_A_SEAT = {"gm": 1000, "player": 1000, "overlay": 10_000}


class Admission(NamedTuple):
    id: rpc.RequestId
    hello: HelloParams
    grant: Grant
    campaign: Campaign


async def greet(lobby: Lobby, connection: ServerConnection, outlet: Outlet) -> Admission | None:
    """Return who has joined, or close the connection and return None."""
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            greeting = await _hello(connection, outlet)
    except TimeoutError:
        await outlet.close(CloseCode.POLICY_VIOLATION, f"no hello within {HELLO_SECONDS} seconds")
        return None
    if greeting is None:
        await outlet.close(CloseCode.POLICY_VIOLATION, f"no hello in the first {MOST_BEFORE_HELLO} frames")
        return None
    id, hello = greeting
    try:
        return Admission(id, hello, *await _admit(lobby, hello))
    except BridgeError as error:
        logger.info("turned away", extra={"kind": error.kind, "peer": outlet.peer})
        outlet.send(rpc.reply(id, error))
        code = rpc.CLOSE_BAD_TOKEN if isinstance(error, Unauthorized) else CloseCode.TRY_AGAIN_LATER
        await outlet.close(code, error.kind)
        return None


async def _hello(connection: ServerConnection, outlet: Outlet) -> tuple[rpc.RequestId, HelloParams] | None:
    """No rate limit applies yet, since there is no seat."""
    for _ in range(MOST_BEFORE_HELLO):
        incoming = read_frame(outlet.codec, await connection.recv())
        id, request = incoming.id, incoming.request
        try:
            if isinstance(request, BridgeError):
                raise request
            if request.method != "hello" or "token" not in request.params:
                raise Unauthorized('send hello first, with the params {"token": "..."}')
            return id, check(HelloParams, request.params)
        except BridgeError as error:
            outlet.send(rpc.reply(id, error))
        await asyncio.sleep(0)
    return None


async def _admit(lobby: Lobby, hello: HelloParams) -> tuple[Grant, Campaign]:
    grant = None
    try:
        grant = lobby.store.tokens.find(hello.token)
        if grant is None:
            raise Unauthorized("the token is unknown or revoked; ask the GM for a new one")
        campaign = lobby.campaign(grant.campaign)
        if await campaign.journal.reach_head() and lobby.store.tokens.find(hello.token) is None:
            raise Unauthorized("the token was revoked; ask the GM for a new one")
    except (CampaignError, StoreError) as error:
        logger.error("%s", error)
        cause = error if grant and grant.role == "gm" and not hello.public else "the server's log says why"
        raise Unavailable(f"the campaign cannot be loaded: {cause}") from None
    if lobby.numbered(campaign.journal.log.number) is not campaign:
        raise Unavailable("the campaign's log has just been replaced; join again")
    if campaign.journal.obstacle:
        raise Unavailable(campaign.journal.obstacle)
    if campaign.seats[grant.seat] >= (most := MOST_CONNECTIONS_A_SEAT[grant.role]):
        raise Unavailable(f"this seat already has {most} connections, which is the limit; close some")
    return grant, campaign
