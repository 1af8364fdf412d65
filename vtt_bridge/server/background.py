"""Work that goes on beside the requests: threads for whatever would block the event loop, and tasks."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from queue import SimpleQueue
from typing import Any, TypeVar, TypeVarTuple

from vtt_bridge.store import StoreError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

logger = logging.getLogger("vtt_bridge")

HUNG_SECONDS = 5
"""A disk or a database that has answered nothing for this long is taken to hang."""
LONGEST_CALL_SECONDS = 30
"""A single call is given up on after this long, even if others are being answered."""
DATABASE_THREADS = 3

_TICK_SECONDS = 0.25

_Then = Callable[[asyncio.Future[Any]], None] | None
_Call = tuple[asyncio.Future[Any], Callable[..., Any], tuple[Any, ...], _Then]


class Threads:
    """A pool of threads for one kind of blocking call.

    It is not a `ThreadPoolExecutor`, since a process cannot exit while one of those has a call that hangs.

    Attributes:
        is_hung: calls have been given up on, and new ones fail at once until one of those returns.
    """

    def __init__(self, waits_for: str, size: int) -> None:
        self.is_hung = False
        self._waits_for, self._size, self._started = waits_for, size, 0
        self._loop = asyncio.get_running_loop()
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._unfinished: dict[asyncio.Future[Any], float] = {}
        """When each call was made."""
        self._clock = self._silent_seconds = 0.0

    def run(self, function: Callable[[*Arguments], T], *arguments: *Arguments, then: _Then = None) -> asyncio.Future[T]:
        """Call a function on one of the threads. The future fails with `StoreError` if they hang.

        `then` is given the finished future. Any other callback would wait behind the requests that arrive meanwhile.
        """
        future: asyncio.Future[T] = self._loop.create_future()
        if then:
            future.add_done_callback(then)
        if self.is_hung:
            self._give_up(future)
            return future
        self._unfinished[future] = self._clock
        if self._started < min(len(self._unfinished), self._size):
            self._started += 1
            threading.Thread(target=self._work, name=f"vtt-bridge: {self._waits_for}", daemon=True).start()
        self._calls.put((future, function, arguments, then))
        return future

    def tick(self) -> None:
        """Notice a hang. Time is counted in ticks, so that a laptop's sleep is not taken for one."""
        self._silent_seconds += _TICK_SECONDS if self._unfinished else 0
        self._clock += _TICK_SECONDS
        self.is_hung = self._silent_seconds > HUNG_SECONDS
        for future, began in self._unfinished.items():
            if self.is_hung or self._clock - began > LONGEST_CALL_SECONDS:
                self._give_up(future)

    def close(self) -> None:
        """End the threads, once they have made the calls that are waiting."""
        for _ in range(self._started):
            self._calls.put(None)

    def _give_up(self, future: asyncio.Future[Any]) -> None:
        if not future.done():
            future.set_exception(StoreError(f"{self._waits_for} has not answered for over {HUNG_SECONDS} seconds"))

    def _work(self) -> None:
        while self._make_next_call():
            pass

    def _make_next_call(self) -> bool:
        """A function of its own, so that an idle thread keeps nothing of its last call alive."""
        if not (call := self._calls.get()):
            return False
        (future, function, arguments, then), result, error = call, None, None
        try:
            if not future.done():
                result = function(*arguments)
        except BaseException as raised:
            error = raised
        # The loop is closed if the server stopped during a hang.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._finish, future, result, error, then)
        return True

    def _finish(self, future: asyncio.Future[Any], result: Any, error: BaseException | None, then: _Then) -> None:
        del self._unfinished[future]
        self.is_hung, self._silent_seconds = False, 0.0
        if future.done():
            return
        if then:
            future.remove_done_callback(then)
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(error)
        if then:
            then(future)


class Background:
    """A server's threads and tasks. Each kind of call has its own threads, so that one hang does not stop the rest.

    Attributes:
        compute: for long work that waits for nothing. Plugins have threads of their own: see `Runner`.
        disk: for files other than the database.
        database: for all use of the store but appending entries.
        writer: for appending entries.
        archives: for backing up, restoring, renaming and deleting campaigns, which can rightly take minutes.
    """

    def __init__(self) -> None:
        self.compute = Threads("long work", 3)
        self.disk = Threads("the disk", 4)
        self.database = Threads("the database", DATABASE_THREADS)
        self.writer = Threads("the database's writer", 1)
        self.archives = Threads("backups", 1)
        self._tasks: set[asyncio.Task[None]] = set()
        self.every(_TICK_SECONDS, self._tick)

    @property
    def is_hung(self) -> bool:
        return self.disk.is_hung or self.database.is_hung or self.writer.is_hung

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run a coroutine that nobody awaits. Its failure is logged, and it is cancelled when the server stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` again and again, with this long between the end of one run and the next."""

        async def repeat() -> None:
            while True:
                await asyncio.sleep(seconds)
                try:
                    await work()
                except Exception:
                    logger.exception("a routine check failed")

        self.start(repeat())

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for threads in (self.compute, self.disk, self.database, self.writer, self.archives):
            threads.close()

    async def _tick(self) -> None:
        for threads in (self.disk, self.database, self.writer):
            threads.tick()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("%s", error, exc_info=None if isinstance(error, StoreError) else error)
