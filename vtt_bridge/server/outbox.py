"""One campaign's outgoing messages, each held until what it depends on is stored, and kept in order."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from vtt_bridge.server.listeners import Framed, Listeners
from vtt_bridge.server.outlet import Outlet, frame
from vtt_protocol import rpc
from vtt_protocol.errors import BridgeError, Unavailable
from vtt_protocol.values import JsonObject

MOST_HELD, MOST_HELD_BYTES = 1024, 8 * 2**20

Again = Callable[[], None] | None
"""Does a request over, if what it saw turns out not to be what was stored."""


@dataclass(slots=True)
class _Reply:
    outlet: Outlet | None
    """None if nobody awaits it."""
    id: rpc.RequestId
    framed: bytes
    again: Again


Held = deque[tuple[int, _Reply | Framed | asyncio.Future[None]]]
_Placed = list[tuple[int, bytes]]
"""One outlet's replies, each with the number of entries that go ahead of it."""


class Outbox:
    """Its `listeners` are sent every entry after `stored`."""

    def __init__(self, stored: int) -> None:
        self.stored = stored
        self.listeners = Listeners()
        self._held: Held = deque()
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._held)

    @property
    def is_full(self) -> bool:
        """Whether senders should wait for the store."""
        return len(self._held) >= MOST_HELD or self._bytes >= MOST_HELD_BYTES

    def hold_reply(
        self, seq: int, outlet: Outlet | None, id: rpc.RequestId, outcome: JsonObject | BridgeError, again: Again = None
    ) -> None:
        """Send a reply once entry `seq` is stored, after everything that is already held."""
        framed = frame(outlet.codec, rpc.reply(id, outcome)) if outlet else b""
        if seq > self.stored or self._held:
            self._held.append((seq, _Reply(outlet, id, framed, again)))
            self._bytes += len(framed)
        elif outlet:
            outlet.awaited -= 1
            outlet.write(framed)

    def hold_entry(self, seq: int, entry: Framed) -> None:
        self._held.append((seq, entry))
        self._bytes += len(entry.body)

    async def caught_up(self) -> None:
        """Wait until all that is held now has been sent or dropped."""
        if self._held:
            done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._held.append((self.stored, done))
            await done

    def release(self, stored: int) -> None:
        self.stored, held = stored, self._held
        entries: list[Framed] = []
        replies: dict[Outlet, _Placed] = {}
        are_alike = True
        while held and held[0][0] <= stored:
            item = held.popleft()[1]
            if isinstance(item, Framed):
                self._bytes -= len(item.body)
                entries.append(item)
                are_alike &= item.is_alike
            elif isinstance(item, _Reply):
                self._bytes -= len(item.framed)
                if item.outlet:
                    item.outlet.awaited -= 1
                    replies.setdefault(item.outlet, []).append((len(entries), item.framed))
            elif not item.done():
                item.set_result(None)
        if not held:
            self._bytes = 0
        self._send(entries, replies, are_alike)

    def _send(self, entries: list[Framed], replies: dict[Outlet, _Placed], are_alike: bool) -> None:
        """One write for each socket, and first for those that await a reply."""
        runs = {view: [each.seen_by(view) for each in entries] for view in self.listeners.views(are_alike=are_alike)}
        for outlet, own in replies.items():
            view = self.listeners.view_of.get(outlet)
            frames = runs[view.widest(are_alike)].copy() if view else []
            for shift, (place, framed) in enumerate(own):
                frames.insert(place + shift, framed)
            outlet.write(b"".join(frames))
        for view, run in runs.items():
            if whole := b"".join(run):
                for outlet in view.outlets:
                    if outlet not in replies:
                        outlet.write(whole)

    def drop(self, error: Unavailable) -> None:
        """Forget the entries that were not stored, and fail each reply that may have seen them."""
        for _, item in self.take_back():
            if isinstance(item, _Reply):
                self.hold_reply(0, item.outlet, item.id, error)
            elif not isinstance(item, Framed):
                self._held.append((0, item))
        self.release(self.stored)

    def take_back(self) -> Held:
        """Remove all that is held, so that other servers' entries can go out ahead of it."""
        held, self._held, self._bytes = self._held, deque(), 0
        return held

    def put_back(self, held: Held) -> None:
        self._held += held

    def run_again(self, held: Held, newest: Callable[[], int]) -> None:
        """Go through what was taken back, in order, dropping its entries and making its replies anew."""
        for _, item in held:
            if isinstance(item, _Reply) and item.again:
                item.again()
            elif not isinstance(item, Framed):
                self._held.append((newest(), item))
                self._bytes += len(item.framed) if isinstance(item, _Reply) else 0
        self.release(self.stored)
