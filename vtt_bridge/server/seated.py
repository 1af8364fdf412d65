"""A connection that has a seat: its requests are taken strictly in the order sent."""

import asyncio
import contextlib
import logging
import time
from collections import Counter

from websockets.frames import CloseCode

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.server import replay
from vtt_bridge.server.answering import Answering
from vtt_bridge.server.greeting import Admission
from vtt_bridge.server.inlet import Incoming
from vtt_bridge.server.lobby import Lobby
from vtt_bridge.server.methods.caller import Caller
from vtt_bridge.server.outlet import Outlet, Socket
from vtt_bridge.store import StoreError
from vtt_protocol import rpc

logger = logging.getLogger("vtt_bridge")

MOST_IN_FLIGHT = 256
"""Past this, a connection is not read from until its requests are answered."""

_LAST_REPLIES_SECONDS = 0.25
_TURN_SECONDS = 0.002
_CROWD, _CROWDED_TURN_SECONDS = 300, 0.005
"""To break off a burst in front of a crowd costs everyone more, in a second write to each socket, than to finish it."""
_ONLOOKER = Seat("", "overlay")
"""It has no name, so nothing that the token's seat did or was told counts as its own."""


class Seated:
    def __init__(self, lobby: Lobby, connection: Socket, outlet: Outlet, admission: Admission) -> None:
        self._lobby = lobby
        self._connection = connection
        self._outlet = outlet
        self._campaign = admission.campaign
        self._journal = admission.campaign.journal
        grant, hello = admission.grant, admission.hello
        self._seat = _ONLOOKER if hello.public else Seat(grant.seat, grant.role)
        self._admission = admission
        self.caller = Caller(
            lobby=lobby,
            campaign=admission.campaign,
            outlet=outlet,
            came_to=lobby.address.at(*(connection.local_address or ())[:2]),
            token_id=grant.id,
            seat=self._seat,
            is_operator=grant.operator and not hello.public,
            wants_cues=hello.cues,
        )
        self._answering = Answering(self.caller, lobby.limit(grant))
        self._has_one_due = False

    async def close_dismissed(self) -> None:
        """Requests that have run are answered first, so a GM who revokes their own token hears that it worked."""
        self._journal.outbox.listeners.remove(self._outlet)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LAST_REPLIES_SECONDS):
                await self._journal.outbox.caught_up()
        await self._outlet.close(*self.caller.dismissal or ())

    async def serve(self) -> None:
        grant, seats = self._admission.grant, self._campaign.seats
        who = {"campaign": grant.campaign, "seat": grant.seat, "role": grant.role, "token_id": grant.id}
        logger.info("joined", extra={**who, "peer": self._outlet.peer})
        self._lobby.callers.add(self.caller)
        seats[grant.seat] += 1
        try:
            await self._welcome(self._admission)
            await self._converse()
        except StoreError as error:
            logger.error("%s", error)
            await self._outlet.close(CloseCode.TRY_AGAIN_LATER, "the log cannot be read")
        finally:
            self._lobby.callers.remove(self.caller)
            self._journal.outbox.listeners.remove(self._outlet)
            seats -= Counter([grant.seat])
            self._campaign.last_used = time.monotonic()
            logger.info("left", extra={**who, "code": self._connection.close_code})

    async def _converse(self) -> None:
        outbox, outlet, busy = self._journal.outbox, self._outlet, 0.0
        while True:
            frame = await self._connection.next_frame(self._offer)
            if self.caller.dismissal:
                return await self.close_dismissed()
            began = time.perf_counter()
            await self._answering.take(self._answering.read(frame))
            busy += time.perf_counter() - began
            if outlet.awaited >= MOST_IN_FLIGHT or outbox.is_full:
                await outbox.caught_up()
            if outlet.is_backed_up:
                await outlet.drained()
            # Reading frames that have already arrived never yields, so a flood would starve the rest.
            if not self._connection.has_frames:
                busy = 0.0
            elif busy > (_CROWDED_TURN_SECONDS if len(outbox.listeners.view_of) >= _CROWD else _TURN_SECONDS):
                busy = 0.0
                await asyncio.sleep(0)

    def _offer(self, frame: str | bytes) -> bool:
        """The usual request needs none of the waiting in `_converse`, and is spared waking it."""
        outlet, journal = self._outlet, self._journal
        if (
            self._has_one_due
            or journal.is_shared
            or outlet.awaited >= MOST_IN_FLIGHT
            or journal.outbox.is_full
            or outlet.is_backed_up
            or self.caller.dismissal
        ):
            return False
        incoming = self._answering.read(frame)
        if not self._answering.needs_no_wait(incoming):
            return False
        if self._lobby.committer.is_busy:
            # Once every socket has been read. Run back to back, requests find the processor's caches warm.
            self._has_one_due = True
            self._connection.loop.call_soon(self._take_due, incoming)
        else:
            self._answering.take_at_once(incoming)
        return True

    def _take_due(self, incoming: Incoming) -> None:
        self._has_one_due = False
        try:
            if not self.caller.dismissal:
                self._answering.take_at_once(incoming)
        except Exception:
            # As on the other paths. Its client would otherwise wait for good.
            self._connection.transport.abort()
            raise

    async def _welcome(self, admission: Admission) -> None:
        hello, log, stored = admission.hello, self._journal.log.id, self._journal.outbox.stored
        since = hello.since if hello.log in (None, log) and (hello.since or 0) <= stored else None
        welcome = {
            "campaign": self._campaign.name,
            "seat": admission.grant.seat,
            "role": self._seat.role,
            "log": log,
            "seq": stored,
            "resumed": since is not None,
            **({"operator": True} if self.caller.is_operator else {}),
        }
        self._outlet.send(rpc.reply(admission.id, welcome))
        wanted = None if hello.events is None else tuple(sorted(hello.events))
        await replay.follow(self._journal, self._outlet, self._seat, wanted, stored if since is None else since)
