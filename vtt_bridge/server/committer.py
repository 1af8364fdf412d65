"""Group commit: one thread stores whatever has gathered, from every campaign, with one disk sync."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from vtt_bridge.store.writer import Packed, Writer

logger = logging.getLogger("vtt_bridge")


_ENOUGH_TO_START = 128
"""Under load, a write starts in the middle of a turn of the loop, so that the disk and the kernel work at once."""


class Appender(Protocol):
    def on_stored(self, seq: int) -> None: ...

    def on_lost(self) -> None: ...


class Committer:
    """Batches are cut on the event loop, so a failure can never race with the commits built on it."""

    def __init__(self, writer: Writer) -> None:
        self.healthy = True
        self._writer = writer
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "vtt-bridge-store")
        self._gathered: list[tuple[Appender, Packed]] = []
        self._writing = False
        self._idle = asyncio.Event()
        self._idle.set()

    def add(self, appender: Appender, commit: Packed) -> None:
        self._gathered.append((appender, commit))
        if len(self._gathered) == 1:
            self._idle.clear()
            self._loop.call_soon(self._write)
        elif len(self._gathered) == _ENOUGH_TO_START:
            self._write()

    async def idle(self) -> None:
        await self._idle.wait()

    async def aclose(self) -> None:
        await self.idle()
        self._thread.shutdown()
        self._writer.close()

    def _write(self) -> None:
        if self._writing or not self._gathered:
            return
        batch, self._gathered, self._writing = self._gathered, [], True
        newest = {appender: commit.seq for appender, commit in batch}
        statements = self._writer.prepare(commit for _, commit in batch)
        written = self._loop.run_in_executor(self._thread, self._writer.write, statements)
        written.add_done_callback(lambda done: self._written(newest, done.exception()))

    def _written(self, newest: dict[Appender, int], error: BaseException | None) -> None:
        if error:
            if self.healthy:
                logger.error("%s; commands are answered with 'unavailable' until it clears", error)
            self._gathered = [each for each in self._gathered if each[0] not in newest]
            for appender in newest:
                appender.on_lost()
        self.healthy, self._writing = error is None, False
        # The next batch goes to the disk first, so that it is synced while this one is being sent.
        self._write()
        if error is None:
            for appender, seq in newest.items():
                appender.on_stored(seq)
        if not self._writing:
            self._idle.set()
