"""The interface that SQLite and PostgreSQL both provide. A statement for `Sql` must mean the same in both."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from vtt_bridge.kernel.state.commit import Commit, encode
from vtt_bridge.kernel.state.documents import Key, differ

FORMAT_VERSION = 2


class StoreError(Exception):
    """The store could not do it. The message is one line, for whoever runs the server."""


class NotSetUp(StoreError):
    """A PostgreSQL database that was opened only to be read has no tables yet."""


class Sql(Protocol):
    """A connection to the database. It blocks, and raises only `StoreError`. Unless it is a `Pool`, it has one user."""

    place: str
    """Which database, for messages. It holds no password."""

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        """Run a statement, in which each `?` takes a value, and return its rows."""

    def transaction(self) -> AbstractContextManager[None]:
        """Make a block's statements take effect together. No other such transaction runs at the same time."""

    def snapshot(self) -> AbstractContextManager[None]:
        """Make a block's reads all see the database as it was at the first."""

    def close(self) -> None: ...


class Packed(NamedTuple):
    """A commit as it will be stored."""

    campaign: int
    seq: int
    seat: str
    request_key: str | None
    follows: int | None
    body: bytes
    documents: dict[Key, bytes | None]
    rules: str
    """The fingerprint of the rules that made it, where servers share a database."""


def pack(campaign: int, commit: Commit, rules: str = "") -> Packed:
    """Encode a commit for the store. Encoding a whole batch later, from cold memory, costs several times more."""
    documents = {}
    for change in commit.changes:
        if differ(change.before, change.after):
            documents[change.key] = encode(change.after) if change.after else None
    body = encode(commit)
    return Packed(campaign, commit.seq, commit.seat, commit.request_key, commit.follows, body, documents, rules)


class Rows(NamedTuple):
    """The rows that a batch adds to `entries` and `writes`, and the documents that it keeps and removes."""

    entries: list[tuple[Any, ...]]
    writes: list[tuple[int, str, str, int]]
    kept: list[tuple[int, str, str, bytes]]
    gone: list[tuple[int, str, str]]


def rows_of(batch: Iterable[Packed]) -> Rows:
    entries, writes = [], []
    latest: dict[tuple[int, str, str], bytes | None] = {}
    for each in batch:
        entries.append(each[:6])
        for key, document in each.documents.items():
            latest[each.campaign, *key] = document
            writes.append((each.campaign, *key, each.seq))
    kept, gone = [], []
    for place, document in latest.items():
        if document:
            kept.append((*place, document))
        else:
            gone.append(place)
    return Rows(entries, writes, kept, gone)


class Writer(Protocol):
    """A server's connection for appending to the logs. Only `prepare` may be called on the event loop."""

    def prepare(self, batch: Sequence[Packed]) -> Any:
        """Do a batch's Python work ahead, so that the thread which calls `write` seldom needs the GIL.

        Writing an empty batch finds out whether the store takes writes.
        """

    def write(self, prepared: Any, /) -> Collection[int]:
        """Store a batch with one disk sync, or raise and store none of it.

        Returns the campaigns that another server got to first, of which nothing was stored. They stay locked
        until the next write, which must be for no others.
        """

    def close(self) -> None: ...
