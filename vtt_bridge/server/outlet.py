"""Writing to a websocket's transport directly. The only module that goes below the public API.

An entry is framed once for all who get the same bytes, and a socket's frames go out in one write.
`tests/server/test_outlet.py` fails if a release of websockets changes what this relies on.
"""

import struct

from websockets.asyncio.server import ServerConnection
from websockets.protocol import State

from vtt_protocol.codecs import Codec
from vtt_protocol.values import JsonObject

MOST_UNSENT_BYTES = 8 * 2**20

_FINAL_TEXT, _FINAL_BINARY = 0x81, 0x82


def frame(codec: Codec, message: JsonObject) -> bytes:
    """One whole, unmasked, uncompressed frame (RFC 6455, section 5.2)."""
    payload = codec.encode(message)
    first, size = _FINAL_TEXT if codec.text else _FINAL_BINARY, len(payload)
    if size < 126:
        return struct.pack("!BB", first, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", first, 126, size) + payload
    return struct.pack("!BBQ", first, 127, size) + payload


class Outlet:
    """The sending half of a connection. Sending never waits, so one reader cannot hold up a table."""

    __slots__ = ("_connection", "_frames", "codec")

    def __init__(self, connection: ServerConnection, codec: Codec) -> None:
        self.codec = codec
        self._connection = connection
        self._frames: list[bytes] = []

    @property
    def is_open(self) -> bool:
        return self._connection.state is State.OPEN and not self._connection.transport.is_closing()

    def add(self, framed: bytes) -> None:
        self._frames.append(framed)

    def flush(self) -> None:
        """Write what was added. A reader that is too far behind is dropped, and can resume from the log."""
        frames, self._frames = self._frames, []
        if not frames or not self.is_open:
            return
        transport = self._connection.transport
        if transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
            transport.abort()
        else:
            transport.write(b"".join(frames))

    def send(self, message: JsonObject) -> None:
        self.add(frame(self.codec, message))
        self.flush()

    @property
    def is_backed_up(self) -> bool:
        return self._connection.paused

    async def drained(self) -> None:
        await self._connection.drain()
