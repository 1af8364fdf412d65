"""One campaign's outgoing messages, each held until what it depends on is stored, and kept in order."""

import asyncio
from collections import deque
from typing import NamedTuple

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.commit import Commit
from vtt_bridge.kernel.projection import EventFilter, entry_for, seats_named_in
from vtt_bridge.server.outlet import Outlet, frame
from vtt_protocol import rpc
from vtt_protocol.codecs import Codec
from vtt_protocol.errors import BridgeError, Unavailable
from vtt_protocol.values import JsonObject

_ANY_GM, _ANYONE = Seat("", "gm"), Seat("", "overlay")


class Reply(NamedTuple):
    outlet: Outlet
    id: rpc.RequestId
    outcome: JsonObject | BridgeError


class Outbox:
    def __init__(self, stored: int) -> None:
        self.stored = stored
        self._held: deque[tuple[int, Reply | Commit | asyncio.Future[None]]] = deque()
        self._listeners: dict[Outlet, tuple[Seat, EventFilter]] = {}

    def __len__(self) -> int:
        return len(self._held)

    def listen(self, outlet: Outlet, seat: Seat, wanted: EventFilter) -> None:
        """Send this outlet every entry after `stored`."""
        self._listeners[outlet] = seat, wanted

    def forget(self, outlet: Outlet) -> None:
        self._listeners.pop(outlet, None)

    def hold(self, seq: int, item: Reply | Commit) -> None:
        """Send this once entry `seq` is stored, after everything that is already held."""
        self._held.append((seq, item))
        if seq <= self.stored:
            self.release(self.stored)

    async def caught_up(self) -> None:
        """Wait until all that is held now has been sent or dropped."""
        if self._held:
            done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._held.append((self.stored, done))
            await done

    def release(self, stored: int) -> None:
        self.stored = stored
        outlets: set[Outlet] = set()
        while self._held and self._held[0][0] <= stored:
            _, item = self._held.popleft()
            if isinstance(item, Reply):
                item.outlet.add(frame(item.outlet.codec, rpc.reply(item.id, item.outcome)))
                outlets.add(item.outlet)
            elif isinstance(item, Commit):
                self._fan_out(item, outlets)
            elif not item.done():
                item.set_result(None)
        for outlet in outlets:
            outlet.flush()

    def drop(self, error: Unavailable) -> None:
        """Forget the entries that were not stored, and fail each reply that may have seen them."""
        self._held = deque(
            (0, item._replace(outcome=error) if isinstance(item, Reply) else item)
            for _, item in self._held
            if not isinstance(item, Commit)
        )
        self.release(self.stored)

    def _fan_out(self, commit: Commit, outlets: set[Outlet]) -> None:
        named = seats_named_in(commit)
        frames: dict[tuple[Seat, EventFilter, Codec], bytes] = {}
        for outlet, (seat, wanted) in self._listeners.items():
            view = _ANYONE
            if named is not None:
                view = _ANY_GM if seat.role == "gm" else seat if seat.name in named else _ANYONE
            key = view, wanted, outlet.codec
            framed = frames.get(key)
            if framed is None:
                entry = entry_for(view, commit, wanted)
                framed = frames[key] = frame(outlet.codec, rpc.notification("entry", entry)) if entry else b""
            if framed:
                outlet.add(framed)
                outlets.add(outlet)
