"""A campaign's state and log, which run a little ahead of the store."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator, Awaitable
from typing import Literal

from vtt_bridge.kernel.methods.rewind import RewindParams, Stretch
from vtt_bridge.kernel.methods.undo import EntryParams, History
from vtt_bridge.kernel.plugins.rules import Rules
from vtt_bridge.kernel.state.commit import Commit, decode_commit
from vtt_bridge.kernel.state.documents import State
from vtt_bridge.server.background import Background
from vtt_bridge.server.log.committer import Committer
from vtt_bridge.server.log.history import read_history, read_stretch
from vtt_bridge.server.log.outbox import Outbox
from vtt_bridge.server.log.request_keys import RequestKeys
from vtt_bridge.server.log.work import STORE_FAILED, Outcome, Reply, Staged, Work, as_answer
from vtt_bridge.store import StoreError
from vtt_bridge.store.log import Log
from vtt_bridge.store.sql import Packed, pack
from vtt_protocol.errors import BridgeError, PluginFailed, Unavailable
from vtt_protocol.values import JsonObject

_PAGE = 100
_RERUN_SECONDS, _MOST_DOUBLINGS = 0.1, 5


class Journal:
    """Runs a campaign's requests one at a time, and appends their commits to its log.

    A commit changes the state at once, so that the next request need not wait for the disk. If it is then not stored,
    it is rolled back. Only whoever has the journal's turn may use the state, and may do so from any thread.

    On PostgreSQL another server can append first, which is rolled back in the same way. `SharedJournal` adds the check
    that all such servers have the same rules.

    Attributes:
        obstacle: why no command can be run on this server at present.
        is_behind: the store may have entries that the state lacks, since a write that fails may still land.
        is_void: the store no longer has the log that this one follows.
        rollbacks: how many times commits have been taken back out of the state.
        size: the bytes of the entries that the state has gained here, added to whatever it is first set to.
    """

    is_shared = False

    def __init__(self, log: Log, state: State, committer: Committer, background: Background) -> None:
        self.log, self.state, self.outbox, self.background = log, state, Outbox(state.seq), background
        self.keys = RequestKeys(log, background.database)
        self.obstacle: str | None = None
        self.is_behind = self.is_void = False
        self.rollbacks = self.size = 0
        self._committer = committer
        self._lock = asyncio.Lock()
        self._fingerprint = ""
        self._unstored: deque[Packed] = deque()
        self._setback: Literal["failed", "outrun"] | None = None
        """Why the unstored commits were dropped. The next turn begins by rolling them back."""
        self._has_write_ended = asyncio.Event()
        self._races_lost_in_a_row = 0
        self._due_catch_up: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return not (self._unstored or self.is_behind or self._lock.locked())

    async def run(self, reply: Reply) -> None:
        """Wait for a turn, do a request's work, append any commit, and queue the reply."""
        await self._lock.acquire()
        try:
            if self._setback:
                await self._roll_back()
            await self._answer(reply)
        finally:
            self._lock.release()

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Have the state alone, for work that is no request. Raises `StoreError` if it cannot be made current."""
        async with self._lock:
            await self._roll_back()
            if self.is_behind:
                await self._catch_up()
            yield

    async def finish(self) -> None:
        """Wait until every request that has been taken is answered."""
        async with self._lock:
            await self._roll_back()
        await self.outbox.flushed()

    def stage(self, commit: Commit) -> Staged:
        """Do all the work on a commit that could fail or take long. It changes nothing, and can run on any thread."""
        packed = pack(self.log.number, commit, self._fingerprint)
        return Staged(commit, packed, self.outbox.subscribers.frame(commit, packed.body))

    def append(self, staged: Staged, reply: Reply, result: JsonObject) -> None:
        """Apply a commit, have it stored, and queue its reply and its entry. The caller must have the turn."""
        commit, packed = staged.commit, staged.packed
        self.outbox.add_entry(commit.seq, staged.framed, reply, result)
        commit.apply_to(self.state)
        self.size += len(packed.body)
        self._unstored.append(packed)
        self.keys.unstored[commit.seat, commit.request_key] = packed
        if not self._setback:
            self._committer.add(self, packed)

    async def history(self, params: EntryParams) -> History | Stretch:
        """Look up what a method needs to know of the log. The caller must have the turn."""
        database, known = self.background.database, (self.log, list(self._unstored), params.seq, self.state.seq)
        if isinstance(params, RewindParams):
            return await read_stretch(database, *known)
        return await database.run(read_history, *known)

    async def record_rules(self, rules: Rules, *, is_reload: bool) -> bool:
        """Tell any other servers that these rules are now in use, and return whether none has announced them yet."""
        return True

    async def sync(self) -> None:
        """Wait until all that any other servers have stored so far has been sent out here."""

    def catch_up_soon(self) -> asyncio.Task[None]:
        """Bring the state into line with the store, without waiting for the next request to do it."""

        async def catch_up() -> None:
            async with self._lock:
                self._due_catch_up = None
                await self._roll_back()
                await self._catch_up()

        self._due_catch_up = self._due_catch_up or self.background.start(catch_up())
        return self._due_catch_up

    def on_stored(self, seq: int) -> None:
        while self._unstored and self._unstored[0].seq <= seq:
            commit = self._unstored.popleft()
            self.keys.unstored.pop((commit.seat, commit.request_key), None)
        self._races_lost_in_a_row = 0
        self._has_write_ended.set()
        self.outbox.release(seq)

    def on_failed(self) -> None:
        self._setback = "failed"
        self._has_write_ended.set()
        self.catch_up_soon()

    def on_outrun(self) -> Awaitable[object]:
        self._setback = "outrun"
        self._has_write_ended.set()
        # Other campaigns' writes wait for this. So it is brief, unless that has proved too brief for a long command.
        seconds = _RERUN_SECONDS * 2 ** min(self._races_lost_in_a_row, _MOST_DOUBLINGS)
        self._races_lost_in_a_row += 1
        return asyncio.wait([self.catch_up_soon()], timeout=seconds)

    async def _answer(self, reply: Reply) -> None:
        assert reply.work
        try:
            if self.is_behind:
                await self._catch_up()
            result, staged = await (self._on_newest_state(reply.work) if self.is_shared else reply.work())
        except (BridgeError, StoreError) as error:
            if isinstance(error, PluginFailed | StoreError):
                # A plugin that broke or ran too long is not given another go, which would count against its campaign.
                reply.make_final()
            return self.outbox.add_reply(reply, as_answer(error))
        return self.append(staged, reply, result) if staged else self.outbox.add_reply(reply, result)

    async def _on_newest_state(self, work: Work) -> Outcome:
        """Do work, and do it again if it makes no commit and other servers turn out to have added entries.

        A commit needs no such check, since the store refuses one that is out of date.
        """
        try:
            outcome = await work()
            if outcome[1] or not await self._catch_up():
                return outcome
        except BridgeError as refusal:
            if isinstance(refusal, PluginFailed) or not await self._catch_up():
                raise
        return await work()

    async def _roll_back(self) -> None:
        """Take dropped commits out of the state. Their requests fail with the write, or run again after a lost race."""
        while setback := self._setback:
            self._setback, self.is_behind = None, True
            self.rollbacks += 1
            self.keys.unstored.clear()
            while self._unstored:
                body = self._unstored.pop().body
                decode_commit(body).take_from(self.state)
                self.size -= len(body)
            for reply in self.outbox.take_back():
                if setback == "outrun":
                    await self._answer(reply)
                else:
                    self.outbox.add_reply(reply, Unavailable(STORE_FAILED))

    async def _catch_up(self) -> bool:
        """Take in the entries that the store has and the state lacks, and return whether anything has changed."""
        if self.background.writer.is_hung:
            raise StoreError("a write to the database hangs, and may yet land")
        before, stored = (self.state.seq, self.obstacle), self.outbox.stored
        newest = await self._newest_stored()
        self.is_void |= newest < stored
        if self.is_void:
            raise StoreError(f"a log has gone back from entry {stored}, as after a restore")
        # Others' entries either follow the unstored ones or have taken their place, and only the write can tell which.
        while newest > self.state.seq and self._unstored and not self._setback:
            self._has_write_ended.clear()
            await self._has_write_ended.wait()
        while newest > self.state.seq and not self._unstored:
            self._take_in(await self.background.database.run(self._read_page, self.state.seq, newest))
        self.is_behind = False
        return (self.state.seq, self.obstacle) != before

    async def _newest_stored(self) -> int:
        return await self.background.database.run(self.log.newest)

    def _read_page(self, after: int, newest: int) -> list[Staged]:
        if commits := self.log.between(after, min(after + _PAGE, newest)):
            return [self.stage(commit) for commit in commits]
        raise StoreError(f"a log has lost the entries after {after}")

    def _take_in(self, page: list[Staged]) -> None:
        """Apply and send out entries that are in the store but did not come through `append`."""
        for staged in page:
            commit = staged.commit
            commit.apply_to(self.state)
            self.size += len(staged.packed.body)
            self.keys.note(commit.seat, commit.request_key or "")
            self.outbox.add_entry(commit.seq, staged.framed)
        self.outbox.release(self.state.seq)
