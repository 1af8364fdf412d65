"""A websocket client made of a bare socket, which can send any bytes, and reads only when asked to."""

import asyncio
import contextlib
import json
import socket
import struct

import msgpack

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


def framed(opcode, payload=b"", *, final=True, length=None):
    """A mask of zeros leaves the payload as it is."""
    size = len(payload) if length is None else length
    told = (
        bytes([0x80 | size])
        if size < 126
        else struct.pack("!BH" if size < 2**16 else "!BQ", 254 + (size >= 2**16), size)
    )
    return bytes([0x80 * final | opcode]) + told + bytes(4) + payload


def encoded(format, method, id=1, /, **params):
    message = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
    return json.dumps(message).encode() if format == "json" else msgpack.packb(message)


def request(method, id=1, /, **params):
    return framed(BINARY, encoded("msgpack", method, id, **params))


class Wire:
    """`code` and `reason` are those of the server's closing frame, if one has been read."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self.send = reader, writer, writer.write
        self.code = self.reason = None

    @classmethod
    async def open(cls, port, token=None, format="msgpack", *, narrow=False, **hello):
        """A `narrow` one has small buffers, so that the server soon finds that it is not reading."""
        bare = socket.socket()
        # Otherwise a second small frame waits 40 ms for the first to be acknowledged.
        bare.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if narrow:
            bare.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            if hasattr(socket, "TCP_MAXSEG"):
                # The sender's own buffer grows with the size of a segment.
                with contextlib.suppress(OSError):
                    bare.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1024)
        bare.setblocking(False)
        await asyncio.get_running_loop().sock_connect(bare, ("127.0.0.1", port))
        wire = cls(*await asyncio.open_connection(sock=bare, limit=2048 if narrow else 2**26))
        wire.send(
            b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Protocol: vtt.v1.%s\r\n\r\n" % format.encode()
        )
        assert (await wire.reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 101")
        if token:
            wire.send(framed(TEXT if format == "json" else BINARY, encoded(format, "hello", 0, token=token, **hello)))
            assert "result" in await wire.next()
        return wire

    async def next(self):
        """The next message, or None once the connection is closed."""
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            async with asyncio.timeout(30):
                while self.code is None:
                    first, size = await self.reader.readexactly(2)
                    if size >= 126:
                        size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8))
                    opcode, payload = first & 15, await self.reader.readexactly(size)
                    if opcode in (TEXT, BINARY):
                        return json.loads(payload) if opcode == TEXT else msgpack.unpackb(payload)
                    if opcode == CLOSE:
                        self.code, self.reason = int.from_bytes(payload[:2]), payload[2:].decode()
        return None

    async def rest(self):
        """Every message up to the close."""
        messages = []
        while message := await self.next():
            messages.append(message)
        self.abort()
        return messages

    def abort(self):
        self.writer.transport.abort()


async def connections(gm, seat):
    return sum(each["connections"] for each in (await gm.call("token.list"))["tokens"] if each["seat"] == seat)


async def eventually(condition):
    """Wait for an async function to give something true."""
    async with asyncio.timeout(30):
        while not await condition():
            await asyncio.sleep(0.01)
