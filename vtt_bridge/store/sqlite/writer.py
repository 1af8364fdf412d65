"""Appending commits to SQLite, many at a time."""

import contextlib
import sqlite3
import time
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from vtt_bridge.store.sql import Packed, StoreError, rows_of
from vtt_bridge.store.sqlite.condition import Condition
from vtt_bridge.store.sqlite.connection import Connection, connect

Statement = tuple[str, Sequence[Any]]

_ROWS_AT_ONCE = 512 if sqlite3.sqlite_version_info >= (3, 32) else 128
"""An older SQLite takes only 999 values in a statement."""
_CHECKPOINT_PAGES = 4000
"""Four times SQLite's own number, since each checkpoint copies the same pages of the indexes again."""
_LARGE_BYTES, _RESPITE_SECONDS = 2**21, 1
"""After so large a write, the checkpoint is put off, or the commands that waited for the one would wait for both."""
_PAGES_CACHED = 2000
"""Each seat that is playing appends to a page of its own in the index of keys."""
_GUARD = """
    CREATE TEMP TRIGGER only_named_logs BEFORE INSERT ON main.entries
    WHEN (SELECT substr(name, 1, 1) FROM campaigns WHERE id = NEW.campaign) = '.'
    BEGIN SELECT RAISE(ABORT, 'a campaign was deleted or restored as it was being written to'); END
"""
"""A server that has been held up must not answer a command for a log that has had its last backup."""
_TRIAL: list[Statement] = [
    ("INSERT INTO documents VALUES (0, '', '', zeroblob(256 * 1024))", []),
    ("DELETE FROM documents WHERE campaign = 0", []),
]
"""The write for an empty batch. It is large, since a disk too full for a command often has a page or two left."""


def take_lock(path: Path, wait: float, *, shared: bool = False) -> Connection | None:
    """Lock a database, or return None if it is locked. The lock is a transaction on a side file, so it is portable."""
    lock = Connection(Condition(path.with_name(f"{path.name}.lock")), wait)
    try:
        lock.run("PRAGMA journal_mode = OFF")
        lock.run("BEGIN DEFERRED" if shared else "BEGIN EXCLUSIVE")
        lock.run("SELECT 1 FROM sqlite_master")
    except StoreError as error:
        lock.close()
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
            return None
        raise
    return lock


class SqliteWriter:
    """The `Writer` for SQLite. It holds a lock that keeps other servers out, until it is closed or its process dies."""

    def __init__(self, condition: Condition) -> None:
        lock = take_lock(condition.path, wait=0.5)
        if lock is None:
            raise StoreError(f"another server is already using {condition.path}; stop it first")
        self._lock, self._condition = lock, condition
        self._is_large = False
        self._respite_ends: float | None = None
        try:
            self._connection = connect(condition)
            self._connection.run("PRAGMA temp_store = MEMORY")
            self._connection.run(_GUARD)
            self._connection.run(f"PRAGMA cache_size = {_PAGES_CACHED}")
            self._connection.run(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        except StoreError:
            lock.close()
            raise

    def prepare(self, batch: Sequence[Packed]) -> list[Statement]:
        self._is_large = sum(len(commit.body) for commit in batch) > _LARGE_BYTES
        entries, writes, kept, gone = rows_of(batch)
        statements = _inserts("INSERT INTO entries", entries)
        if writes:
            statements += _inserts("INSERT INTO writes", writes) + _inserts("INSERT OR REPLACE INTO documents", kept)
            statements += (("DELETE FROM documents WHERE campaign = ? AND kind = ? AND id = ?", key) for key in gone)
        return statements or _TRIAL

    def write(self, statements: Sequence[Statement], /) -> Collection[int]:
        # `Store.probe` reports a file that cannot be looked at.
        with contextlib.suppress(StoreError):
            self._condition.look()
        self._pace_checkpoints()
        with self._connection.transaction() if len(statements) > 1 else contextlib.nullcontext():
            for statement in statements:
                self._connection.run(*statement)
        return ()

    def _pace_checkpoints(self) -> None:
        """Turn checkpoints off for a large write, and on again once its respite is over."""
        if self._respite_ends and time.monotonic() > self._respite_ends:
            self._connection.run(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
            self._respite_ends = None
        elif self._is_large and not self._respite_ends:
            self._connection.run("PRAGMA wal_autocheckpoint = 0")
            self._respite_ends = time.monotonic() + _RESPITE_SECONDS

    def close(self) -> None:
        self._connection.close()
        self._lock.close()


def _inserts(head: str, rows: Sequence[tuple[Any, ...]]) -> list[Statement]:
    """Build inserts of many rows each, since `executemany` would wait for the GIL once for every row."""
    statements: list[Statement] = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        statements.append((_with_marks(head, len(some), len(some[0])), list(chain.from_iterable(some))))
    return statements


@lru_cache(maxsize=16)
def _with_marks(head: str, rows: int, columns: int) -> str:
    marks = f"({','.join('?' * columns)})"
    return f"{head} VALUES {','.join([marks] * rows)}"
