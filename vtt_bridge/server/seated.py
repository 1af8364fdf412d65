"""A connection that has a seat: its requests are taken strictly in the order sent."""

import asyncio
import logging
from typing import cast

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.projection import snapshot_for
from vtt_bridge.kernel.request import read_params
from vtt_bridge.server import replay
from vtt_bridge.server.greeting import Admission
from vtt_bridge.server.inlet import read_frame
from vtt_bridge.server.journal import STORE_FAILED, Staged
from vtt_bridge.server.lobby import Lobby
from vtt_bridge.server.outlet import Outlet
from vtt_bridge.server.signatures import DISCOVER, HELLO, SERVER_METHODS, SNAPSHOT, ReadParams
from vtt_bridge.store import StoreError
from vtt_protocol import rpc
from vtt_protocol.errors import BadMessage, BridgeError, Unavailable
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

_REQUESTS_A_TURN = 16


class Seated:
    def __init__(self, lobby: Lobby, connection: ServerConnection, outlet: Outlet, admission: Admission) -> None:
        self._lobby = lobby
        self._connection = connection
        self._outlet = outlet
        self._campaign = admission.campaign
        self._journal = admission.campaign.journal
        self._seat = Seat(admission.grant.seat, admission.grant.role)
        self._limit = lobby.limit(admission.grant)
        self._admission = admission
        self._revoked = False
        self.token_id = admission.grant.id

    async def revoke(self) -> None:
        """Close, and ignore any requests that have arrived but not yet run."""
        self._revoked = True
        await self._connection.close(rpc.CLOSE_BAD_TOKEN, "the token was revoked")

    async def serve(self) -> None:
        try:
            await self._welcome(self._admission)
            taken = 0
            while True:
                frame = await self._connection.recv()
                if self._revoked:
                    return
                await self._take(frame)
                taken += 1
                if self._journal.outbox.is_full:
                    await self._journal.outbox.caught_up()
                if self._outlet.is_backed_up:
                    await self._outlet.drained()
                # Reading frames that have already arrived never yields, so a flood would starve the rest.
                if taken % _REQUESTS_A_TURN == 0:
                    await asyncio.sleep(0)
        except StoreError as error:
            logger.error("%s", error)
            await self._connection.close(CloseCode.TRY_AGAIN_LATER, "the log cannot be read")
        finally:
            self._journal.outbox.forget(self._outlet)

    async def _welcome(self, admission: Admission) -> None:
        hello, log, stored = admission.hello, self._journal.log.id, self._journal.outbox.stored
        since = hello.since if hello.log in (None, log) and (hello.since or 0) <= stored else None
        welcome = {
            "campaign": self._campaign.name,
            "seat": self._seat.name,
            "role": self._seat.role,
            "log": log,
            "seq": stored,
            "resumed": since is not None,
        }
        self._outlet.send(rpc.reply(admission.id, welcome))
        wanted = None if hello.events is None else tuple(sorted(hello.events))
        await replay.follow(self._journal, self._outlet, self._seat, wanted, stored if since is None else since)

    async def _take(self, frame: str | bytes) -> None:
        id, wants_reply, request = read_frame(self._outlet.codec, frame)
        outcome: JsonObject | BridgeError
        staged: Staged | None = None
        try:
            self._limit.spend()
            if isinstance(request, BridgeError):
                raise request
            if self._lobby.stopping:
                raise Unavailable("the server is stopping; send the request again once it is back")
            if request.method in SERVER_METHODS:
                outcome = await self._read(request)
            else:
                outcome, staged = self._campaign.run(self._seat, request.method, request.params)
        except BridgeError as error:
            outcome = error
        except StoreError as error:
            logger.error("%s", error)
            outcome = Unavailable(STORE_FAILED)
        if wants_reply:
            seq = staged.commit.seq if staged else self._journal.newest
            self._journal.outbox.hold_reply(seq, self._outlet, id, outcome)
        if staged:
            self._journal.append(staged)

    async def _read(self, request: rpc.Request) -> JsonObject:
        signature = SERVER_METHODS[request.method]
        if signature is HELLO:
            raise BadMessage("this connection has already said hello; open another to join again")
        params, _, _ = read_params(signature, request.params)
        if signature is DISCOVER:
            return self._campaign.discovery(self._seat)
        if signature is SNAPSHOT:
            return snapshot_for(self._seat, self._journal.state)
        return await replay.read(self._journal, self._seat, cast(ReadParams, params))
