"""Appending commits, many at a time."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from vtt_bridge.kernel.commit import Commit, encode
from vtt_bridge.kernel.documents import Key
from vtt_bridge.store.database import Connection, StoreError, connect

Statement = tuple[str, list[Any]]

_ROWS_AT_ONCE = 128


class Packed(NamedTuple):
    """A commit as it will be stored."""

    campaign: int
    seq: int
    seat: str
    request_key: str | None
    follows: int | None
    body: bytes
    documents: dict[Key, bytes | None]


def pack(campaign: int, commit: Commit) -> Packed:
    """Done as each commit is made: encoding a whole batch later, from cold memory, costs several times more."""
    documents = {c.key: encode(c.after) if c.after else None for c in commit.changes if c.before != c.after}
    return Packed(campaign, commit.seq, commit.seat, commit.request_key, commit.follows, encode(commit), documents)


def take_lock(path: Path, wait: float) -> Connection | None:
    """An open transaction on an empty side file: a lock that works on every system. None if it is held."""
    lock = Connection(path.with_name(f"{path.name}.lock"), wait)
    try:
        lock.run("PRAGMA journal_mode = OFF")
        lock.run("BEGIN EXCLUSIVE")
    except StoreError as error:
        lock.close()
        if getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            return None
        raise
    return lock


class Writer:
    """Holds the database's one licence to append, until it is closed or its process dies."""

    def __init__(self, path: Path) -> None:
        lock = take_lock(path, wait=0.5)
        if lock is None:
            raise StoreError(f"another server is already using {path}; stop it first")
        self._lock = lock
        try:
            self._connection = connect(path)
        except StoreError:
            lock.close()
            raise

    def prepare(self, batch: Iterable[Packed]) -> list[Statement]:
        """Do a batch's Python work ahead, so that the thread which calls `write` seldom needs the GIL."""
        entries, writes = [], []
        latest: dict[tuple[int, str, str], bytes | None] = {}
        for each in batch:
            entries.append((each.campaign, each.seq, each.seat, each.request_key, each.follows, each.body))
            for key, document in each.documents.items():
                latest[each.campaign, *key] = document
                writes.append((each.campaign, *key, each.seq))
        kept = [(*key, document) for key, document in latest.items() if document]
        gone = [list(key) for key, document in latest.items() if not document]
        return [
            *_inserts("INSERT INTO entries", entries),
            *_inserts("INSERT INTO writes", writes),
            *_inserts("INSERT OR REPLACE INTO documents", kept),
            *(("DELETE FROM documents WHERE campaign = ? AND kind = ? AND id = ?", key) for key in gone),
        ]

    def write(self, statements: Sequence[Statement]) -> None:
        """Store a whole batch with one disk sync, or none of it."""
        if len(statements) == 1:
            self._connection.run(*statements[0])
            return
        with self._connection.transaction():
            for statement in statements:
                self._connection.run(*statement)

    def close(self) -> None:
        self._connection.close()
        self._lock.close()


def _inserts(head: str, rows: Sequence[tuple[Any, ...]]) -> Iterator[Statement]:
    """Many rows to a statement: `executemany` would wait for the GIL once for each."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        marks = f"({','.join('?' * len(some[0]))})"
        yield f"{head} VALUES {','.join([marks] * len(some))}", [value for row in some for value in row]
