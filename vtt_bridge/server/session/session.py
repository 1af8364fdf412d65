"""A connection's life: it says hello, is sent the entries that it missed, and then has its requests taken in order."""

import asyncio
import logging
import time

from websockets.frames import CloseCode

from vtt_bridge.server.log import replay
from vtt_bridge.server.session.caller import Caller, Services
from vtt_bridge.server.session.dispatch import dispatch
from vtt_bridge.server.session.handshake import admit, confirm, read_hello, turn_away, welcome
from vtt_bridge.server.wire.requests import read_frame
from vtt_bridge.server.wire.sender import Sender
from vtt_bridge.store import StoreError
from vtt_protocol.errors import BridgeError

logger = logging.getLogger("vtt_bridge")

MOST_IN_FLIGHT = 256
"""Past this, a connection is not read from until its requests are answered."""

_SLICE_SECONDS = 0.002
"""How long a connection may go on through a burst of requests before it lets the others run."""
_CROWD, _CROWDED_SLICE_SECONDS = 300, 0.005
"""To break off a burst in front of a crowd costs everyone more, in a second write to each socket, than to finish it."""


async def attend(services: Services, sender: Sender) -> None:
    """Serve one connection until it closes. Raises `ConnectionClosed` if the client closes it."""
    if not (hello := await read_hello(sender)):
        return
    try:
        caller = await admit(services, sender, hello)
        with caller.campaign.members.including(caller):
            await confirm(caller, hello)
            await _serve(caller, welcome(caller, hello), hello.events)
    except BridgeError as error:
        await turn_away(sender, hello, error)


async def _serve(caller: Caller, since: int, events: tuple[str, ...] | None) -> None:
    grant, sender = caller.grant, caller.sender
    who = {"campaign": grant.campaign, "seat": grant.seat, "role": grant.role, "token_id": grant.id}
    logger.info("joined", extra={**who, "peer": sender.peer})
    try:
        await replay.subscribe(caller.campaign.journal, sender, caller.seat, events, since)
        await _take_requests(caller)
    except StoreError as error:
        logger.error("%s", error)
        await sender.close(CloseCode.TRY_AGAIN_LATER, "the log cannot be read")
    finally:
        caller.services.cancel_forecasts(caller)
        caller.drop_upload()
        logger.info("left", extra={**who, "code": sender.socket.close_code})


async def _take_requests(caller: Caller) -> None:
    sender, socket, members = caller.sender, caller.sender.socket, caller.campaign.members
    outbox, is_gm, slice_ends = caller.campaign.journal.outbox, caller.seat.role == "gm", 0.0
    while True:
        frame = await socket.receive()
        if caller.dismissal:
            return await members.close(caller)
        await dispatch(caller, read_frame(sender.codec, frame, from_gm=is_gm))
        if sender.replies_owed >= MOST_IN_FLIGHT or outbox.is_full:
            await outbox.flushed()
        if socket.is_backed_up:
            await socket.drain()
        # Reading frames that have already arrived never yields, so a flood would starve the other connections.
        if not socket.has_messages:
            slice_ends = 0.0
        elif not slice_ends:
            slice_ends = time.perf_counter() + (_CROWDED_SLICE_SECONDS if len(members) >= _CROWD else _SLICE_SECONDS)
        elif time.perf_counter() > slice_ends:
            slice_ends = 0.0
            await asyncio.sleep(0)
