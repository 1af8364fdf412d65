"""The peer to measure against: it rolls and relays, with no rules, secrets or storage.

It is written as the websockets documentation advises, and gets the bridge's event loop and socket options.
"""

import asyncio
import random
from collections import defaultdict

import msgpack
from loop import run
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.typing import Subprotocol

TABLES: dict[str, set[ServerConnection]] = defaultdict(set)


async def play(connection: ServerConnection) -> None:
    hello = msgpack.unpackb(await connection.recv())
    table = TABLES[hello["params"]["token"]]
    table.add(connection)
    try:
        await connection.send(msgpack.packb({"jsonrpc": "2.0", "id": hello["id"], "result": {}}))
        async for frame in connection:
            request = msgpack.unpackb(frame)
            result = {"faces": random.choices(range(1, 11), k=6)}
            await connection.send(msgpack.packb({"jsonrpc": "2.0", "id": request["id"], "result": result}))
            broadcast(table, msgpack.packb({"jsonrpc": "2.0", "method": "entry", "params": result}))
    except ConnectionClosed:
        pass
    finally:
        table.remove(connection)


async def main() -> None:
    async with serve(play, "127.0.0.1", 0, subprotocols=[Subprotocol("vtt.v1.msgpack")], compression=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws", flush=True)
        await asyncio.Future()


if __name__ == "__main__":
    run(main())
