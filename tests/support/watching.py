"""Ways to wait for a server, and to gather all that it tells a seat."""

import asyncio
import json

import pytest

both_formats = pytest.mark.parametrize("format", ["msgpack", "json"])


async def until(condition):
    """For conditions that offer nothing to await."""
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)


async def close_code(peer):
    await asyncio.wait_for(peer.socket.wait_closed(), 30)
    return peer.socket.close_code


def kind_of(reply):
    return reply["error"]["data"]["kind"] if "error" in reply else None


def seqs(entries):
    return [entry["seq"] for entry in entries]


async def whole_log(peer, since=0):
    page = await peer.call("log.read", since=since, limit=1000)
    return page["entries"] + (await whole_log(peer, page["entries"][-1]["seq"]) if page["more"] else [])


async def roll_many(peer, count, **params):
    replies = [await peer.send("ore.roll", pool=3, **params) for _ in range(count)]
    return [reply["result"] for reply in await asyncio.gather(*replies)]


async def all_told(host, peer):
    """Every frame that a seat gets live, from its reads and on a replay, as one text."""
    for method in ("state.snapshot", "character.list", "turns.get"):
        await peer.call(method)
    await whole_log(peer)
    again = await host.join(peer.welcome["seat"], since=0)
    await again.catch_up()
    return json.dumps([peer.received, again.received], ensure_ascii=False)


def applied(documents, entries):
    documents = dict(documents)
    for entry in entries:
        documents.update({(change["kind"], change["id"]): change["value"] for change in entry["changes"]})
    return {key: value for key, value in documents.items() if value is not None}
