"""A `serve` process that can be killed and started again."""

import asyncio
import re
import subprocess
import time
from pathlib import Path

from tests.support.command import PROGRAM, start


class Server:
    """`url` is None unless it is listening, so that nobody calls at a port which it has given up."""

    def __init__(self, data, database=None, program=PROGRAM):
        self.url, self.output, self.seconds_to_start = None, [], 0.0
        self._program = program
        self._words = ["serve", "--port", "0", "--no-link", "--rate-limit", "0", "--data", str(data)]
        self._words += ["--database", database] if database else []
        self._process = self._reader = None

    async def start(self):
        self._process = start(self._program, self._words, cwd=Path(__file__).parents[2], stderr=subprocess.STDOUT)
        self._reader = asyncio.create_task(self._read(time.monotonic()))

    async def _read(self, began):
        # On Windows, the loop cannot read an ordinary pipe.
        while line := await asyncio.to_thread(self._process.stdout.readline):
            self.output.append(line)
            if found := re.search(r"ws://127\.0\.0\.1:\d+/ws", self.output[-1]):
                self.url, self.seconds_to_start = found[0], time.monotonic() - began
        self.url = None

    async def until(self, condition):
        """Wait for something that needs this server to stay alive."""
        async with asyncio.timeout(120):
            while True:
                assert not self._reader.done(), "a server ended by itself:\n" + "".join(self.output[-20:])
                if condition():
                    return
                await asyncio.sleep(0.001)

    async def kill(self):
        self.url = None
        if self._process:
            with self._process:
                self._process.kill()
                await self._reader
