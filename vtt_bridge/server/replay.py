"""Reading stored entries for one seat, in small pages so that a long log stalls nobody else."""

import asyncio

import orjson

from vtt_bridge.kernel.audience import Seat
from vtt_bridge.kernel.projection import EventFilter, entry_for
from vtt_bridge.server.journal import Journal
from vtt_bridge.server.outlet import Outlet, frame
from vtt_bridge.server.signatures import MOST_ENTRIES, ReadParams
from vtt_protocol import rpc
from vtt_protocol.values import JsonObject

_PAGE = 100
_MOST_BYTES = 512 * 1024


async def follow(journal: Journal, outlet: Outlet, seat: Seat, wanted: EventFilter, since: int) -> None:
    """Send the entries after `since`, then join the live ones with no gap and no repeat."""
    while since < journal.outbox.stored and outlet.is_open:
        last = min(since + _PAGE, journal.outbox.stored)
        for entry in _page(journal, seat, wanted, since, last):
            outlet.add(frame(outlet.codec, rpc.notification("entry", entry)))
        outlet.flush()
        since = last
        await outlet.drained()
        await asyncio.sleep(0)
    journal.outbox.listen(outlet, seat, wanted)


async def read(journal: Journal, seat: Seat, params: ReadParams) -> JsonObject:
    """Answer `log.read`. `more` speaks only of entries that this seat may see."""
    await journal.outbox.caught_up()
    entries: list[JsonObject] = []
    size, end = 0, journal.outbox.stored
    for since in range(params.since, end, _PAGE):
        for entry in _page(journal, seat, None, since, min(since + _PAGE, end)):
            if len(entries) == min(params.limit, MOST_ENTRIES) or size > _MOST_BYTES:
                return {"entries": entries, "more": True}
            entries.append(entry)
            size += len(orjson.dumps(entry))
        await asyncio.sleep(0)
    return {"entries": entries, "more": False}


def _page(journal: Journal, seat: Seat, wanted: EventFilter, since: int, last: int) -> list[JsonObject]:
    return [entry for commit in journal.log.between(since, last) if (entry := entry_for(seat, commit, wanted))]
