"""Appending commits, many at a time."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from vtt_bridge.kernel.commit import Commit, encode
from vtt_bridge.kernel.documents import Document
from vtt_bridge.store.database import Connection, StoreError, connect

Statement = tuple[str, list[Any]]

_ROWS_AT_ONCE = 128


class Writer:
    """Holds the database's one licence to append, until it is closed or its process dies."""

    def __init__(self, path: Path) -> None:
        # An open transaction on an empty side file is a lock that works the same on every system.
        self._lock = Connection(path.with_name(f"{path.name}.lock"), wait=0)
        try:
            self._lock.run("PRAGMA journal_mode = OFF")
            self._lock.run("BEGIN EXCLUSIVE")
            self._connection = connect(path)
        except StoreError as error:
            self._lock.close()
            if getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise StoreError(f"another server is already using {path}; stop it first") from None
            raise

    def prepare(self, commits: Iterable[tuple[int, Commit]]) -> list[Statement]:
        """Do a batch's Python work ahead, so that the thread which calls `write` seldom needs the GIL."""
        entries, writes = [], []
        latest: dict[tuple[int, str, str], Document | None] = {}
        for campaign, commit in commits:
            entries.append((campaign, commit.seq, commit.seat, commit.request_key, commit.follows, encode(commit)))
            for change in commit.changes:
                if change.before != change.after:
                    latest[campaign, change.kind, change.id] = change.after
                    writes.append((campaign, change.kind, change.id, commit.seq))
        kept = [(*key, encode(document)) for key, document in latest.items() if document]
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
