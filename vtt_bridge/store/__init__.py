"""Durable storage: every campaign's log, its current documents, and its tokens."""

from collections.abc import Collection
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

from vtt_bridge.store.log import Log
from vtt_bridge.store.pool import Pool
from vtt_bridge.store.sql import StoreError, Writer
from vtt_bridge.store.sqlite import connection as database
from vtt_bridge.store.sqlite.condition import Condition
from vtt_bridge.store.sqlite.writer import SqliteWriter, take_lock
from vtt_bridge.store.tokens import Tokens

if TYPE_CHECKING:
    from vtt_bridge.store.postgres.peers import Peers

__all__ = ["Store", "StoreError"]

FILE = "bridge.sqlite3"
SQLITE, _POSTGRES = "sqlite:///", ("postgresql://", "postgres://")


def sqlite_file(data: Path, url: str | None) -> Path | None:
    """None if the URL is not that of a SQLite file."""
    if url is None:
        return (data / FILE).resolve()
    return Path(url.removeprefix(SQLITE)).resolve() if url.startswith(SQLITE) and url != SQLITE else None


class Store:
    """One database. Its methods, and those of its parts, block, can raise `StoreError`, and suit any thread.

    Attributes:
        path: the SQLite file or, with PostgreSQL, the stem of the lock file that shows a server is running.
        peers: None unless other servers may append too.
    """

    def __init__(self, data: Path, url: str | None = None, *, read_only: bool = False) -> None:
        self._condition: Condition | None = None
        self.peers: Peers | None = None
        if file := sqlite_file(data, url):
            self.path = file
            self.url = f"{SQLITE}{self.path}"
            self._condition = Condition(self.path)
            self.sql = Pool(partial(database.connect, self._condition, read_only=read_only))
        elif url and url.startswith(_POSTGRES):
            self.path, self.url = data / "postgresql", url
            self._open_postgres(read_only)
        else:
            raise StoreError(
                f"cannot use a {str(url).partition(':')[0].partition('=')[0]!r} database; give a URL such as "
                f"{SQLITE}/absolute/path.sqlite3 or {_POSTGRES[0]}USER@HOST/NAME"
            )
        self.tokens = Tokens(self.sql)

    def _open_postgres(self, read_only: bool) -> None:
        if not find_spec("psycopg"):
            raise StoreError(
                "PostgreSQL needs the extra `postgres`, which the single-file app does not have; "
                'in the clone, run pip install ".[postgres]"'
            )
        from vtt_bridge.store.postgres import connection, peers, schema

        schema.prepare(self.url, read_only=read_only)
        self.sql = Pool(partial(connection.Connection, self.url))
        self.peers = peers.Peers(self.url, self.sql)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sql.close()

    def log(self, campaign: str) -> Log:
        """A campaign's log, begun now if it has none."""
        return Log(self.sql, campaign, self._condition)

    def log_ids(self, campaigns: Collection[str]) -> dict[str, str]:
        """The id of each one's log, which an import changes."""
        marks = ",".join("?" * len(campaigns)) or "NULL"
        return dict(self.sql.run(f"SELECT name, log FROM campaigns WHERE name IN ({marks})", list(campaigns)))

    def probe(self) -> None:
        """Raise `StoreError` if the store is unreadable or unfit to write to. A server calls this twice a second."""
        if self._condition:
            self._condition.look()
            if self._condition.fault:
                raise StoreError(self._condition.fault)
        # PostgreSQL checks its format at the start of a snapshot.
        with self.sql.snapshot():
            self.sql.run("SELECT 1 FROM campaigns LIMIT 1")

    def damaged(self, how: str) -> StoreError:
        """The error for damage that a caller found. With SQLite, nothing more is written."""
        return self._condition.damaged(how) if self._condition else StoreError(f"{self.sql.place} is damaged ({how})")

    def has_writer(self) -> bool:
        """Whether a server is running on this database or, with PostgreSQL, on this data folder."""
        if lock := take_lock(self.path, wait=0):
            lock.close()
        return lock is None

    def writer(self) -> Writer:
        """With SQLite, become the one process that appends, or fail if another already is."""
        if self._condition:
            return SqliteWriter(self._condition)
        from vtt_bridge.store.postgres import writer

        return writer.PostgresWriter(self.url, take_lock(self.path, wait=0.5, shared=True))
