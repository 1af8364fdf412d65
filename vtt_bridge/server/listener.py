"""A server's port, which can be opened to the local network, or closed to it, while people are connected."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace

from websockets.asyncio.server import Server, ServerConnection
from websockets.frames import CloseCode

from vtt_bridge.server.address import ALL_INTERFACES, LOOPBACK, Address

Serve = Callable[[str, int], Awaitable[Server]]


class Listener:
    """Listens at one address at a time. Call `start` first.

    Attributes:
        can_move: whether `open_to_network` may be called. Whoever gives a server a host has decided for good.
        was_reached: another device has sent a request since it began to listen at this address.
    """

    def __init__(self, address: Address, *, can_move: bool) -> None:
        self.address, self.can_move, self.was_reached = address, can_move, False
        self._servers: list[Server] = []
        """The last one listens. The earlier ones go on serving the connections that they accepted."""
        self._moving = asyncio.Lock()

    async def start(self, serve: Serve) -> None:
        """Begin to listen. Raises `OSError` if the address cannot be used."""
        self._serve = serve
        await self._listen(self.address.host)

    async def open_to_network(self, is_open: bool) -> None:
        """Listen on every interface, or on loopback alone. Raises `OSError`, and stays as it was, if it cannot."""
        async with self._moving:
            host, former = ALL_INTERFACES if is_open else LOOPBACK, self.address.host
            if host == former:
                return
            # Most systems do not let the two addresses share a port, even for a moment.
            self._servers[-1].server.close()
            await asyncio.sleep(0)
            try:
                await self._listen(host)
            except OSError:
                await self._listen(former)
                raise
            outsiders = [each for server in self._servers for each in server.connections if not is_local(each)]
            await asyncio.gather(*(each.close(CloseCode.GOING_AWAY, "closed to the network") for each in outsiders))

    def be_known_by(self, public_url: str | None) -> None:
        """Start every link with this URL from now on or, with None, with the address that it listens at."""
        self.address = replace(self.address, public=public_url)

    def note_request(self, connection: ServerConnection) -> None:
        """Note whether a request came from another device, which is the only proof that no firewall is in the way."""
        if not self.was_reached and connection.remote_address and connection.local_address:
            self.was_reached = connection.remote_address[0] != connection.local_address[0]

    async def close(self, seconds: float) -> None:
        """Stop listening, close every connection, and wait at most this long for that."""
        for server in self._servers:
            server.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(server.wait_closed() for server in self._servers)), seconds)

    async def _listen(self, host: str) -> None:
        server = await self._serve(host, self.address.port)
        self._servers = [*(each for each in self._servers if each.handler_tasks), server]
        self.address, self.was_reached = self.address.at(host, server.sockets[0].getsockname()[1]), False


def is_local(connection: ServerConnection) -> bool:
    """Whether a connection came to the loopback address, and so would outlast closing the port to the network."""
    return bool(connection.local_address) and connection.local_address[0] == LOOPBACK
