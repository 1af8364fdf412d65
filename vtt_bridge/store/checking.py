"""Reading a whole database to find damage, which a server meets only where it happens to read."""

from collections.abc import Iterator
from typing import NamedTuple

from vtt_bridge.kernel.state.commit import decode_commit, decode_document
from vtt_bridge.kernel.state.documents import Document, Key
from vtt_bridge.store import Store
from vtt_bridge.store.sql import Sql

_PAGE = 500
_NAMED_LOGS = "SELECT id, name FROM campaigns WHERE substr(name, 1, 1) <> '.' ORDER BY name"
_UNREADABLE = ValueError, LookupError, TypeError, AttributeError


class Finding(NamedTuple):
    """What the check found in one campaign."""

    campaign: str
    entries: int
    """The number of sound entries before any fault."""
    fault: str | None
    """The first fault, if there is one."""


def check_store(store: Store) -> list[Finding]:
    """Check every campaign's log and documents. A server may be writing meanwhile.

    Raises:
        StoreError: if the file itself is unsound.
    """
    sql = store.sql
    with sql.snapshot():
        if store.peers is None:
            [(verdict,)] = sql.run("PRAGMA integrity_check(1)")
            if verdict != "ok":
                raise store.damaged(verdict.splitlines()[-1])
        return [_check_log(sql, *row) for row in sql.run(_NAMED_LOGS)]


def _check_log(sql: Sql, number: int, name: str) -> Finding:
    """Replay a log, and compare the documents that it leaves with the stored ones."""
    replayed: dict[Key, Document | None] = {}
    sound = 0
    for seq, body in _entries(sql, number):
        if seq != sound + 1:
            return Finding(name, sound, f"entry {sound + 1} is missing")
        try:
            commit = decode_commit(body)
            replayed.update((change.key, change.after) for change in commit.changes)
        except _UNREADABLE:
            return Finding(name, sound, f"entry {seq} cannot be read")
        if commit.seq != seq:
            return Finding(name, sound, f"entry {seq} holds another entry")
        sound = seq
    return Finding(name, sound, next(_faults_of_documents(sql, number, replayed), None))


def _entries(sql: Sql, number: int) -> Iterator[tuple[int, bytes]]:
    query, after = "SELECT seq, body FROM entries WHERE campaign = ? AND seq > ? ORDER BY seq LIMIT ?", 0
    while page := sql.run(query, [number, after, _PAGE]):
        yield from page
        after = page[-1][0]


def _faults_of_documents(sql: Sql, number: int, replayed: dict[Key, Document | None]) -> Iterator[str]:
    for kind, id, body in sql.run("SELECT kind, id, body FROM documents WHERE campaign = ?", [number]):
        try:
            if decode_document(body) != replayed.pop((kind, id), None):
                yield f"the document {kind} {id!r} is not what the log made it"
        except _UNREADABLE:
            yield f"the document {kind} {id!r} cannot be read"
    yield from (f"the document {kind} {id!r} is missing" for (kind, id), document in replayed.items() if document)
