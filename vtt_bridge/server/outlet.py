"""Using a websocket's transport directly. Only this module and `paced` go below the public API.

An entry is framed once for all who get the same bytes, and a socket's frames go out in one write. A request that
arrives whole and alone is taken without waking a task. The library does the rest: handshakes, pings and closing.
`tests/server/test_outlet.py` fails if a release of websockets changes what this relies on.
"""

import asyncio
import logging
import struct
import time
from collections.abc import Callable

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import Event, State

from vtt_bridge.server.metrics import COUNTS
from vtt_bridge.server.paced import Paced
from vtt_protocol.codecs import Codec
from vtt_protocol.values import JsonObject

logger = logging.getLogger("vtt_bridge")

MOST_UNSENT_BYTES = 8 * 2**20
STALLED_SECONDS = 30

_CLOSE_SECONDS = 1.2
_FINAL_TEXT, _FINAL_BINARY, _MASKED = 0x81, 0x82, 0x80
_SHORT, _MEDIUM, _LONG = (struct.Struct(head).pack for head in ("!BB", "!BBH", "!BBQ"))
_KEEP_ALIVE = (Opcode.PING, Opcode.PONG)


def frame(codec: Codec, message: JsonObject) -> bytes:
    """One whole, unmasked, uncompressed frame (RFC 6455, section 5.2)."""
    payload = codec.encode(message)
    first, size = _FINAL_TEXT if codec.text else _FINAL_BINARY, len(payload)
    if size < 126:
        return _SHORT(first, size) + payload
    return (_MEDIUM(first, 126, size) if size < 2**16 else _LONG(first, 127, size)) + payload


class Socket(Paced):
    _taker: Callable[[str | bytes], bool] | None = None
    _unparsed = 0
    """How many bytes the library has been given that are not yet part of a whole frame."""

    @property
    def has_frames(self) -> bool:
        """Whether the library holds some that have yet to be asked for."""
        return bool(len(self.recv_messages.frames))

    async def next_frame(self, taker: Callable[[str | bytes], bool]) -> str | bytes:
        """Like `recv`. While it waits, `taker` is offered frames first, and returns whether it took one."""
        self._taker = None if self.has_frames else taker
        try:
            return await self.recv()
        finally:
            self._taker = None

    def data_received(self, data: bytes) -> None:
        if (
            self._taker
            and not self._unparsed
            and self.protocol.state is State.OPEN
            and (frame := _lone_frame(data))
            and self._taker(frame)
        ):
            return
        if self.request:
            self._unparsed += len(data)
        super().data_received(data)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame):
            size = len(event.data)
            self._unparsed -= size + (6 if size < 126 else 8 if size < 2**16 else 14)
            if event.opcode not in _KEEP_ALIVE:
                # Nothing may overtake it.
                self._taker = None
        super().process_event(event)


def _lone_frame(data: bytes) -> str | bytes | None:
    """The payload, if the data is exactly one unfragmented and well-formed message."""
    if len(data) < 8 or data[0] not in (_FINAL_TEXT, _FINAL_BINARY):
        return None
    size, start = (int.from_bytes(data[2:4]), 8) if data[1] == _MASKED + 126 else (data[1] - _MASKED, 6)
    if size < 0 or data[1] == _MASKED + 127 or start + size != len(data):
        return None
    payload: bytes = apply_mask(data[start:], data[start - 4 : start])
    try:
        return payload.decode() if data[0] == _FINAL_TEXT else payload
    except UnicodeDecodeError:
        return None


class Outlet:
    """The sending half of a connection. Sending never waits, so one reader cannot hold up a table."""

    __slots__ = ("_connection", "_stall", "awaited", "codec")

    def __init__(self, connection: ServerConnection, codec: Codec) -> None:
        self.codec = codec
        self.awaited = 0
        """How many replies it is owed."""
        self._connection = connection
        self._stall: tuple[float, int] | None = None
        # The library would keep the handshake's headers for as long as the connection lasts.
        if connection.request and connection.response:
            connection.request.headers.clear()
            connection.response.headers.clear()

    @property
    def is_open(self) -> bool:
        return self._connection.state is State.OPEN and not self._connection.transport.is_closing()

    def write(self, framed: bytes) -> None:
        """Send whole frames. A reader that is too far behind is dropped, and can resume from the log."""
        connection = self._connection
        transport = connection.transport
        if connection.protocol.state is not State.OPEN or transport.is_closing():
            return
        if connection.paused and transport.get_write_buffer_size() > MOST_UNSENT_BYTES:
            self._drop()
        else:
            transport.write(framed)

    def drop_if_stalled(self) -> None:
        """Call this now and then. The library's pings never time out while they wait behind unsent data."""
        transport = self._connection.transport
        unsent = 0 if self._connection.protocol.state is State.CLOSED else transport.get_write_buffer_size()
        since, earlier = self._stall or (0.0, 0)
        if not unsent:
            self._stall = None
        elif self._stall is None or unsent < earlier:
            self._stall = time.monotonic(), unsent
        elif time.monotonic() - since > STALLED_SECONDS:
            self._drop()
        else:
            self._stall = since, unsent

    def _drop(self) -> None:
        COUNTS.dropped_readers += 1
        logger.info("dropped a connection that was not reading", extra={"peer": self.peer})
        self._connection.transport.abort()

    @property
    def peer(self) -> str | None:
        address = self._connection.remote_address
        return str(address[0]) if address else None

    def send(self, message: JsonObject) -> None:
        self.write(frame(self.codec, message))

    @property
    def is_backed_up(self) -> bool:
        return self._connection.paused

    async def close(self, code: int = 1000, reason: str = "") -> None:
        """The library would wait for good to send its closing frame to a reader that has stalled."""
        try:
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self._connection.close(code, reason)
        except TimeoutError:
            self._connection.transport.abort()

    async def drained(self) -> None:
        await self._connection.drain()
