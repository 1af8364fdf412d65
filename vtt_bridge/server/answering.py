"""Running one connection's requests, and queueing their replies."""

import logging
from collections.abc import Callable

from vtt_bridge.kernel.dice import Tape
from vtt_bridge.server.inlet import Incoming, read_frame
from vtt_bridge.server.journal import STORE_FAILED, Staged
from vtt_bridge.server.methods import SERVER_METHODS
from vtt_bridge.server.methods.caller import Caller
from vtt_bridge.server.metrics import COUNTS
from vtt_bridge.server.outlet import Outlet
from vtt_bridge.server.rate import RateLimit
from vtt_bridge.store import StoreError
from vtt_protocol import rpc
from vtt_protocol.errors import BridgeError, PluginFailed, Unavailable
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

_Done = tuple[JsonObject | BridgeError, Staged | None]
_Work = Callable[[], _Done]
"""A request that can be run again, if another server gets in ahead of it."""


class Answering:
    __slots__ = ("_caller", "_journal", "_limit")

    def __init__(self, caller: Caller, limit: RateLimit) -> None:
        self._caller, self._limit = caller, limit
        self._journal = caller.campaign.journal

    def read(self, frame: str | bytes) -> Incoming:
        return read_frame(self._caller.outlet.codec, frame, from_gm=self._caller.seat.role == "gm")

    def needs_no_wait(self, incoming: Incoming) -> bool:
        request = incoming.request
        return type(request) is rpc.Request and request.method not in SERVER_METHODS and not self._journal.is_shared

    def take_at_once(self, incoming: Incoming) -> None:
        """Run a request that `needs_no_wait`."""
        request, caller = incoming.request, self._caller
        assert type(request) is rpc.Request
        done: _Done
        try:
            self._admit()
            done = caller.campaign.run(caller.seat, request.method, request.params)
        except (BridgeError, StoreError) as error:
            done = _as_answer(error), None
        self._finish(self._awaiting(incoming), incoming.id, done, None)

    async def take(self, incoming: Incoming) -> None:
        if self.needs_no_wait(incoming):
            self.take_at_once(incoming)
            return
        try:
            self._admit()
            if isinstance(incoming.request, BridgeError):
                raise incoming.request
            done, work = await self._run(incoming.request)
        except (BridgeError, StoreError) as error:
            done, work = (_as_answer(error), None), None
        self._finish(self._awaiting(incoming), incoming.id, done, work)

    def _admit(self) -> None:
        COUNTS.requests += 1
        self._limit.spend()
        if self._caller.lobby.stopping:
            raise Unavailable("the server is stopping; send the request again once it is back")

    async def _run(self, request: rpc.Request) -> tuple[_Done, _Work | None]:
        caller = self._caller
        if own := SERVER_METHODS.get(request.method):
            answer = await own.answer(caller, request.params)
            return ((answer(), None), lambda: (answer(), None)) if callable(answer) else ((answer, None), None)
        tape = Tape(caller.campaign.dice)

        def work() -> _Done:
            return caller.campaign.run(caller.seat, request.method, request.params, tape.from_the_start())

        done = _attempt(work)
        # With nothing to append, the store would never say that this had run on an old state.
        if done[1] is None and not isinstance(done[0], PluginFailed) and await self._journal.reach_head():
            done = _attempt(work)
        return done, work

    def _awaiting(self, incoming: Incoming) -> Outlet | None:
        self._caller.outlet.awaited += incoming.wants_reply
        return self._caller.outlet if incoming.wants_reply else None

    def _finish(self, outlet: Outlet | None, id: rpc.RequestId, done: _Done, work: _Work | None) -> None:
        (outcome, staged), journal = done, self._journal
        # A plugin that broke or ran too long is not given another go, which would count against its campaign.
        again = (
            (lambda: self._finish(outlet, id, _attempt(work), work))
            if work and not isinstance(outcome, PluginFailed)
            else None
        )
        if staged:
            journal.outbox.hold_reply(staged.commit.seq, outlet, id, outcome, again)
            journal.append(staged)
            return
        if isinstance(outcome, BridgeError):
            COUNTS.errors[outcome.kind] += 1
        journal.outbox.hold_reply(journal.newest, outlet, id, outcome, again)


def _attempt(work: _Work) -> _Done:
    try:
        return work()
    except (BridgeError, StoreError) as error:
        return _as_answer(error), None


def _as_answer(error: BridgeError | StoreError) -> BridgeError:
    if isinstance(error, BridgeError):
        return error
    logger.error("%s", error)
    return Unavailable(STORE_FAILED)
