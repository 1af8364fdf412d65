"""Durable storage: every campaign's log, its current documents, and its tokens."""

from pathlib import Path
from typing import Self

from vtt_bridge.store.database import StoreError, connect
from vtt_bridge.store.log import Log
from vtt_bridge.store.tokens import Tokens
from vtt_bridge.store.writer import Writer, take_lock

__all__ = ["Store", "StoreError"]

_FILE = "bridge.sqlite3"
_SQLITE = "sqlite:///"


class Store:
    """One database. Any of its methods, and those of its parts, can raise `StoreError`."""

    def __init__(self, data: Path, url: str | None = None) -> None:
        if url is not None and not (url.startswith(_SQLITE) and url != _SQLITE):
            scheme = url.partition(":")[0]
            raise StoreError(f"cannot use a {scheme!r} database; give a URL such as {_SQLITE}path/to/file.sqlite3")
        self.path = (Path(url.removeprefix(_SQLITE)) if url else data / _FILE).resolve()
        self.url = f"{_SQLITE}{self.path}"
        self._connection = connect(self.path)
        self.tokens = Tokens(self._connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def log(self, campaign: str) -> Log:
        """A campaign's log, begun now if it has none."""
        return Log(self._connection, campaign)

    def has_writer(self) -> bool:
        """Whether a server is running on this database."""
        if lock := take_lock(self.path, wait=0):
            lock.close()
        return lock is None

    def writer(self) -> Writer:
        """Become the one process that appends to this database, or fail if another already is."""
        return Writer(self.path)
