"""A load generator that costs far less than the servers it drives: it finds frames but does not decode them."""

import asyncio
import secrets
import time
from dataclasses import dataclass
from typing import Any, cast

import msgpack

_HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Protocol: vtt.v1.msgpack\r\n\r\n"
)
# Every request has the id 1, so the first bytes of a frame say what it is.
_RESULT = msgpack.packb({"jsonrpc": "2.0", "id": 1, "result": None})[:-1]
_ENTRY = msgpack.packb({"jsonrpc": "2.0", "method": "entry", "params": None})[:-1]
_BINARY, _PING, _PONG = 0x82, 0x89, 0x8A


@dataclass
class Tally:
    sent: int = 0
    answered: int = 0
    delivered: int = 0
    rolling: bool = False
    fault: str | None = None


class Roller(asyncio.Protocol):
    """One client. While the tally says so, it sends its next roll as soon as the last is answered."""

    def __init__(self, token: str, tally: Tally) -> None:
        self.seated: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._token, self._tally = token, tally
        self._prefix = f"{time.time_ns():016x}{secrets.token_urlsafe(9)}"
        self._unread, self._upgraded = b"", False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(_HANDSHAKE)

    def roll(self) -> None:
        self._tally.sent += 1
        self._call("ore.roll", {"pool": "6d", "request_key": f"{self._prefix}{self._tally.sent:08x}"})

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded:
            self._unread = data
            if data.endswith(b"\r\n\r\n"):
                self._unread, self._upgraded = b"", True
                self._call("hello", {"token": self._token})
            return
        at = 0
        while len(data) - at >= 2:
            size, start = data[at + 1], at + 2
            if size == 126:
                size, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + size > len(data):
                break
            if data.startswith(_ENTRY, start):
                self._tally.delivered += 1
            elif data.startswith(_RESULT, start):
                self._answered()
            elif data[at] == _PING:
                self._send(_PONG, data[start : start + size])
            else:
                self._tally.fault = f"the server sent {data[start : start + size]!r}"
            at = start + size
        self._unread = data[at:]

    def _answered(self) -> None:
        if not self.seated.done():
            self.seated.set_result(None)
            return
        self._tally.answered += 1
        if self._tally.rolling:
            self.roll()

    def _call(self, method: str, params: dict[str, Any]) -> None:
        self._send(_BINARY, msgpack.packb({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))

    def _send(self, opcode: int, payload: bytes) -> None:
        # Payloads stay under 126 bytes, and a mask of zeros leaves them as they are.
        self.transport.write(bytes((opcode, 0x80 | len(payload), 0, 0, 0, 0)) + payload)
