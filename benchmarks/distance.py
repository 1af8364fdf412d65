"""A relay on loopback that makes a server seem far away. Unlike a browser's own throttling, it slows websockets too."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, field


@dataclass
class Relay:
    port: int = 0
    fetched: list[bytes] = field(default_factory=list)
    """The path of each HTTP request but a websocket's. The bridge takes one request for each connection."""


@contextlib.asynccontextmanager
async def far_away(port: int, round_trip: float) -> AsyncIterator[Relay]:
    """Relay to a port. Bytes take half of `round_trip` seconds each way, and TCP's handshake takes one more trip."""
    relay, clock = Relay(), asyncio.get_running_loop().time
    connections: set[asyncio.Task[None]] = set()

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, opens: float, counts: bool) -> None:
        on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while True:
                arrives, data = await on_the_way.get()
                await asyncio.sleep(arrives - clock())
                if not data:
                    return writer.close()
                writer.write(data)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(deliver())
            while data := await _read(reader):
                if counts and data.startswith(b"GET ") and (path := data.split()[1]) != b"/ws":
                    relay.fetched.append(path)
                on_the_way.put_nowait((max(clock(), opens) + round_trip / 2, data))
            on_the_way.put_nowait((clock() + round_trip / 2, b""))

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        opens = clock() + round_trip
        answers, upstream = await asyncio.open_connection("127.0.0.1", port)
        with contextlib.closing(writer), contextlib.closing(upstream):
            await asyncio.gather(carry(reader, upstream, opens, True), carry(answers, writer, opens, False))

    server = await asyncio.start_server(
        lambda *ends: connections.add(asyncio.create_task(connect(*ends))), "127.0.0.1", 0
    )
    relay.port = server.sockets[0].getsockname()[1]
    try:
        yield relay
    finally:
        server.close()
        for connection in connections:
            connection.cancel()
        await asyncio.gather(*connections, return_exceptions=True)


async def _read(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.read(2**20)
    except ConnectionError:
        return b""
