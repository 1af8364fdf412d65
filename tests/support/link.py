"""A TCP relay to a test's own server, which can lose data and be cut."""

import asyncio
import contextlib


class Link:
    def __init__(self, host):
        self.up, self.loses_replies, self.refused = True, False, 0
        self._host, self._writers = host, []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connected, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/ws"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await self._server.wait_closed()

    def cut(self):
        self.up = self.loses_replies = False
        for writer in self._writers:
            writer.transport.abort()

    def mend(self):
        self.up = True

    async def _connected(self, reader, writer):
        if not self.up:
            self.refused += 1
            writer.transport.abort()
            return
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._host.port)
        self._writers += [writer, server_writer]
        await asyncio.gather(self._pump(reader, server_writer, False), self._pump(server_reader, writer, True))

    async def _pump(self, reader, writer, is_reply):
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            while data := await reader.read(65536):
                if not (is_reply and self.loses_replies):
                    writer.write(data)
