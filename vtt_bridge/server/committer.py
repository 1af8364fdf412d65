"""Group commit: one thread stores whatever has gathered, from every campaign, with one disk sync."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Collection
from queue import SimpleQueue
from typing import Any, Protocol

from vtt_bridge.server.metrics import COUNTS
from vtt_bridge.store.sql import Appending, Packed

logger = logging.getLogger("vtt_bridge")

QUICK_SECONDS, QUICK_IN_A_ROW = 0.002, 3
"""After so many quick writes of one commit each, the loop makes the next such write itself.

Waking the thread and being woken by it can take half as long as the sync. A busy server or a slow disk still gets the
thread, but the write with which a quick disk turns slow holds up the loop.
"""

_ENOUGH_TO_START = 128
"""Under load, a write starts in the middle of a turn of the loop, so that the disk and the kernel work at once."""


class Appender(Protocol):
    def on_stored(self, seq: int) -> None: ...

    def on_lost(self) -> None: ...

    def on_outrun(self) -> None:
        """Another server appended first, and nothing that ran ahead was stored."""


_Batch = list[tuple[Appender, Packed]]
_Outcome = Collection[int] | BaseException
"""The campaigns that another server got to first, or why nothing was stored."""


class Committer:
    """Batches are cut on the event loop, so a failure can never race with the commits built on it."""

    def __init__(self, writer: Appending) -> None:
        self.healthy = True
        self._writer = writer
        self._loop = asyncio.get_running_loop()
        # Not an executor, whose two futures would add a tenth to the wait.
        self._jobs: SimpleQueue[tuple[_Batch, float, Any] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="vtt-bridge-store", daemon=True)
        self._thread.start()
        self._gathered: _Batch = []
        self._writing = False
        self._quick_writes = 0
        self._idle = asyncio.Event()
        self._idle.set()

    @property
    def is_busy(self) -> bool:
        return self._writing or bool(self._gathered)

    def add(self, appender: Appender, commit: Packed) -> None:
        self._gathered.append((appender, commit))
        if len(self._gathered) == 1:
            self._idle.clear()
            self._loop.call_soon(self._end_turn)
        elif len(self._gathered) == _ENOUGH_TO_START:
            self._write_gathered()

    def probe(self) -> None:
        """After a failure, find out whether the store is back, even if nobody is playing."""
        if not (self.healthy or self.is_busy):
            self._idle.clear()
            self._write([])

    async def idle(self) -> None:
        await self._idle.wait()

    async def aclose(self) -> None:
        await self.idle()
        self._jobs.put(None)
        self._thread.join()
        self._writer.close()

    def _end_turn(self) -> None:
        """The one place that writes on the loop. Anywhere else, an earlier batch may have yet to be told of."""
        self._write_gathered(on_the_loop=len(self._gathered) == 1 and self._quick_writes >= QUICK_IN_A_ROW)

    def _write_gathered(self, *, on_the_loop: bool = False) -> None:
        if self._gathered and not self._writing:
            batch, self._gathered = self._gathered, []
            self._write(batch, on_the_loop=on_the_loop)

    def _write(self, batch: _Batch, *, on_the_loop: bool = False) -> None:
        self._writing, began = True, time.perf_counter()
        prepared = self._writer.prepare([commit for _, commit in batch])
        try:
            is_written = on_the_loop and self._writer.write_if_free(prepared)
        except Exception as error:
            self._finish(batch, began, error)
            return
        if is_written:
            self._finish(batch, began, ())
        else:
            self._jobs.put((batch, began, prepared))

    def _work(self) -> None:
        for batch, began, prepared in iter(self._jobs.get, None):
            outcome: _Outcome
            try:
                outcome = self._writer.write(prepared)
            except BaseException as error:
                outcome = error
            self._loop.call_soon_threadsafe(self._finish, batch, began, outcome)

    def _finish(self, batch: _Batch, began: float, lost: _Outcome) -> None:
        seconds = time.perf_counter() - began
        self._quick_writes = self._quick_writes + 1 if len(batch) == 1 and seconds < QUICK_SECONDS else 0
        COUNTS.writes += 1
        COUNTS.write_seconds += seconds
        if isinstance(lost, BaseException):
            self._failed(dict(batch), lost)
        else:
            COUNTS.entries += sum(commit.campaign not in lost for _, commit in batch) if lost else len(batch)
            self._written(dict(batch), lost)
        if not self.is_busy:
            self._idle.set()

    def _failed(self, newest: dict[Appender, Packed], error: BaseException) -> None:
        COUNTS.failed_writes += 1
        if self.healthy:
            logger.error("%s; commands are answered with 'unavailable' until it clears", error)
        self._take(newest)
        for appender in newest:
            _tell(appender.on_lost)
        self.healthy = self._writing = False
        self._write_gathered()

    def _written(self, newest: dict[Appender, Packed], lost: Collection[int]) -> None:
        if not self.healthy:
            logger.warning("the store takes writes again")
        self.healthy = True
        outrun = {appender for appender, commit in newest.items() if commit.campaign in lost} if lost else ()
        # The next batch goes to the disk first, so that it is synced while this one is being sent.
        if outrun:
            COUNTS.lost_races += len(outrun)
            self._take(outrun)
            for appender in outrun:
                _tell(appender.on_outrun)
            self._write(self._take(outrun))
        else:
            self._writing = False
            self._write_gathered()
        for appender, commit in newest.items():
            if appender not in outrun:
                _tell(appender.on_stored, commit.seq)

    def _take(self, appenders: Collection[Appender]) -> _Batch:
        taken = [each for each in self._gathered if each[0] in appenders]
        self._gathered = [each for each in self._gathered if each[0] not in appenders]
        return taken


def _tell(method: Callable[..., None], *arguments: int) -> None:
    """A fault in one campaign must not stop every other's writes."""
    try:
        method(*arguments)
    except Exception:
        logger.exception("a campaign could not take in the outcome of a write")
