"""Opening the SQLite file, to write to it or only to read it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from vtt_bridge.store.sql import FORMAT_VERSION, StoreError
from vtt_bridge.store.sqlite.condition import Condition
from vtt_bridge.store.sqlite.migrations import back_up, read_version, upgrade

WAIT_SECONDS = 5.0
"""How long a statement waits for another process to finish writing."""


class Connection:
    """A connection to a SQLite file, which implements `Sql`. It stops writing once its `Condition` has a fault."""

    def __init__(self, condition: Condition, wait: float = WAIT_SECONDS, *, uri: str | None = None) -> None:
        """Open the file, making it if need be. Given a `uri`, open that in its place, and make nothing."""
        self.path = path = condition.path
        self.place, self._condition, self._may_write = str(path), condition, True
        try:
            # SQLite gives its journal files the mode of the database, and all of them hold secrets.
            if not (uri or path.exists()):
                path.touch(mode=0o600)
            self._sqlite = sqlite3.connect(
                uri or path, timeout=wait, isolation_level=None, check_same_thread=False, uri=bool(uri)
            )
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot open {path}: {getattr(error, 'strerror', error)}") from error

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        try:
            if self._condition.fault and self._may_write:
                self._sqlite.execute("PRAGMA query_only = ON")
                self._may_write = False
            return self._sqlite.execute(statement, values).fetchall()
        except UnicodeDecodeError as error:
            # SQLite's complaint quoted the damaged bytes.
            raise self._condition.damaged("its schema cannot be read") from error
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._condition.damaged(str(error).partition("\n")[0]) from error
            raise StoreError(self._condition.fault or f"cannot use the database {self.path}: {error}") from error

    def transaction(self) -> AbstractContextManager[None]:
        return self._transaction("IMMEDIATE")

    def snapshot(self) -> AbstractContextManager[None]:
        return self._transaction("DEFERRED")

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        self.run(f"BEGIN {mode}")
        try:
            yield
            if mode == "IMMEDIATE" and self._condition.fault:
                raise StoreError(self._condition.fault)
            self.run("COMMIT")
        finally:
            if self._sqlite.in_transaction:
                self.run("ROLLBACK")

    def close(self) -> None:
        with ExitStack() as afterwards:
            # The last connection to close copies the WAL into the file, unless it is a read-only one.
            with suppress(StoreError):
                if self._condition.is_damaged and self._condition.is_in_place() and self._condition.wal.exists():
                    self._condition.check_before_opening()
                    last = Connection(self._condition, uri=f"{_uri(self.path)}?mode=ro")
                    afterwards.callback(last._sqlite.close)
                    last.run("PRAGMA user_version")
            self._sqlite.close()


class _PrivateCopy(Connection):
    """A connection to a temporary copy of the file and its WAL. Its errors name the original."""

    def __init__(self, condition: Condition) -> None:
        with ExitStack() as on_failure:
            try:
                copy = Path(on_failure.enter_context(TemporaryDirectory(prefix="vtt-bridge-")), "copy")
                condition.copy_files(copy)
            except OSError as error:
                raise StoreError(f"cannot copy {condition.path} to read it: {error}") from error
            super().__init__(condition, uri=_uri(copy))
            self._folder = on_failure.pop_all()

    def close(self) -> None:
        with self._folder:
            self._sqlite.close()


def _uri(path: Path) -> str:
    """A URI that SQLite reads back as exactly this path. `Path.as_uri` gives a UNC path a host, which it refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}"


def connect(condition: Condition, *, read_only: bool = False) -> Connection:
    """Open a database, setting it up if it is new and upgrading it if it is old. Any other is refused untouched.

    With `read_only`, the file is neither set up nor upgraded, and neither it nor its folder need be writable.
    """
    condition.check_before_opening()
    connection = _connect_to_read(condition) if read_only else Connection(condition)
    with ExitStack() as on_failure:
        on_failure.callback(connection.close)
        if version := read_version(connection):
            condition.check_length(*connection.run("SELECT * FROM pragma_page_count, pragma_page_size")[0])
        if version != FORMAT_VERSION:
            with connection.transaction():
                # Another process may have got there first.
                if (version := read_version(connection)) != FORMAT_VERSION:
                    if version and not read_only:
                        back_up(condition.path, version)
                    upgrade(connection, version)
        if read_only:
            connection.run("PRAGMA query_only = ON")
        else:
            connection.run("PRAGMA journal_mode = WAL")
            connection.run("PRAGMA synchronous = FULL")
            # On macOS, a plain sync leaves the data in the drive's own cache.
            connection.run("PRAGMA fullfsync = ON")
            # A new file has no WAL until it is read.
            connection.run("PRAGMA user_version")
        condition.remember()
        on_failure.pop_all()
    return connection


def _connect_to_read(condition: Condition) -> Connection:
    """Connect to the file itself if it can be read as it is, and otherwise to a copy that may be upgraded.

    SQLite reads a database only with its -wal and -shm files beside it, which it cannot make in a read-only folder.
    """
    path, has_wal = condition.path, condition.wal.exists()
    if not path.exists():
        raise StoreError(f"there is no database at {path}; name one with --data or --database")
    if has_wal or os.access(path, os.W_OK):
        # `ro` leaves a WAL as it was found. Only `rw` removes the two files again, if it had to make them.
        connection = Connection(condition, uri=f"{_uri(path)}?mode={'ro' if has_wal else 'rw'}")
        with ExitStack() as unless_usable:
            unless_usable.callback(connection.close)
            try:
                if read_version(connection) == FORMAT_VERSION:
                    unless_usable.pop_all()
                    return connection
            except StoreError as error:
                if not isinstance(error.__cause__, sqlite3.OperationalError):
                    raise
    return _PrivateCopy(condition)
