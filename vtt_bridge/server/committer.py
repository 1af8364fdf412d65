"""Group commit: one thread stores whatever has gathered, from every campaign, with one disk sync."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from vtt_bridge.store.writer import Packed, Writer

logger = logging.getLogger("vtt_bridge")


class Appender(Protocol):
    def on_stored(self, seq: int) -> None: ...

    def on_lost(self) -> None: ...


class Committer:
    """Batches are cut on the event loop, so a failure can never race with the commits built on it."""

    def __init__(self, writer: Writer) -> None:
        self.healthy = True
        self._writer = writer
        self._thread = ThreadPoolExecutor(1, "vtt-bridge-store")
        self._gathered: list[tuple[Appender, Packed]] = []
        self._running: asyncio.Task[None] | None = None

    def add(self, appender: Appender, commit: Packed) -> None:
        self._gathered.append((appender, commit))
        if self._running is None:
            self._running = asyncio.create_task(self._store_all())

    async def idle(self) -> None:
        while self._running is not None:
            await asyncio.wait([self._running])

    async def aclose(self) -> None:
        await self.idle()
        self._thread.shutdown()
        self._writer.close()

    async def _store_all(self) -> None:
        try:
            while self._gathered:
                batch, self._gathered = self._gathered, []
                await self._store(batch)
        finally:
            self._running = None

    async def _store(self, batch: list[tuple[Appender, Packed]]) -> None:
        newest = {appender: commit.seq for appender, commit in batch}
        try:
            statements = self._writer.prepare(commit for _, commit in batch)
            await asyncio.get_running_loop().run_in_executor(self._thread, self._writer.write, statements)
        except Exception as error:
            if self.healthy:
                logger.error("%s; commands are answered with 'unavailable' until it clears", error)
            self.healthy = False
            self._gathered = [each for each in self._gathered if each[0] not in newest]
            for appender in newest:
                appender.on_lost()
        else:
            self.healthy = True
            for appender, seq in newest.items():
                appender.on_stored(seq)
