"""Reading one campaign's log and documents."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vtt_bridge.kernel.state.commit import Commit, decode_commit, decode_document
from vtt_bridge.kernel.state.documents import Key, State
from vtt_bridge.store.sql import Sql, StoreError
from vtt_bridge.store.sqlite.condition import RESTORE, Condition

_FIND = "SELECT id, log FROM campaigns WHERE name = ?"


class Log:
    """One campaign's entries and documents in the store. Making one begins the log, if there is none."""

    def __init__(self, connection: Sql, campaign: str, condition: Condition | None = None) -> None:
        self._connection, self._condition = connection, condition
        if not connection.run(_FIND, [campaign]):
            begin = "INSERT INTO campaigns (name, log) VALUES (?, ?) ON CONFLICT DO NOTHING"
            connection.run(begin, [campaign, secrets.token_hex(8)])
        [row] = connection.run(_FIND, [campaign])
        self.number: int = row[0]
        self.id: str = row[1]

    def newest(self) -> int:
        [(seq,)] = self._run("SELECT max(seq) FROM entries WHERE campaign = ?")
        return int(seq or 0)

    def size(self, last: int) -> int:
        """The bytes of the entries up to `last`. This reads through them all."""
        [(size,)] = self._run("SELECT sum(length(body)) FROM entries WHERE campaign = ? AND seq <= ?", last)
        return int(size or 0)

    def state(self) -> State:
        with self._connection.snapshot(), self._decoding("a document"):
            rows = self._run("SELECT kind, id, body FROM documents WHERE campaign = ?")
            return State(self.newest(), (((kind, id), decode_document(body)) for kind, id, body in rows))

    def between(self, after: int, last: int) -> list[Commit]:
        return self._commits("seq > ? AND seq <= ? ORDER BY seq", after, last)

    def numbered(self, seqs: list[int]) -> list[Commit]:
        return self._commits(f"seq IN ({', '.join('?' * len(seqs))}) ORDER BY seq", *seqs)

    def made_by(self, seat: str, after: int, last: int) -> list[int]:
        """The numbers of a seat's entries within a range."""
        query = "SELECT seq FROM entries WHERE campaign = ? AND seq > ? AND seq <= ? AND seat = ?"
        return [seq for (seq,) in self._run(query, after, last, seat)]

    def following(self, seq: int) -> list[Commit]:
        return self._commits("follows = ?", seq)

    def by_key(self, seat: str, request_key: str) -> Commit | None:
        found = self._commits("seat = ? AND request_key = ?", seat, request_key)
        return found[0] if found else None

    def highest_key(self, seat: str) -> str:
        [(key,)] = self._run(
            "SELECT max(request_key) FROM entries WHERE campaign = ? AND seat = ? AND request_key IS NOT NULL", seat
        )
        return str(key or "")

    def writers(self, key: Key, after: int, limit: int) -> list[int]:
        """The latest entries that changed a document."""
        query = "SELECT seq FROM writes WHERE campaign = ? AND kind = ? AND id = ? AND seq > ?"
        return [seq for (seq,) in self._run(f"{query} ORDER BY seq DESC LIMIT ?", *key, after, limit)]

    def first_writes(self, start: Key, after: int, last: int, limit: int) -> list[tuple[Key, int, int | None]]:
        """A page of the documents past `start`, each with the first entry to change it, and the first in a range."""
        query = (
            "SELECT kind, id, min(seq), min(CASE WHEN seq > ? AND seq <= ? THEN seq END) FROM writes "
            "WHERE campaign = ? AND (kind, id) > (?, ?) GROUP BY kind, id ORDER BY kind, id LIMIT ?"
        )
        rows = self._connection.run(query, (after, last, self.number, *start, limit))
        return [((kind, id), first, first_in_range) for kind, id, first, first_in_range in rows]

    def _commits(self, condition: str, *values: Any) -> list[Commit]:
        rows = self._run(f"SELECT body FROM entries WHERE campaign = ? AND {condition}", *values)
        with self._decoding("an entry"):
            return [decode_commit(body) for (body,) in rows]

    @contextmanager
    def _decoding(self, what: str) -> Iterator[None]:
        """SQLite keeps no checksums, so damage inside a row shows only when it is decoded."""
        try:
            yield
        except (ValueError, LookupError, TypeError) as error:
            if self._condition:
                raise self._condition.damaged(f"{what} cannot be read") from error
            raise StoreError(f"{what} in {self._connection.place} is damaged; {RESTORE}") from error

    def _run(self, statement: str, *values: Any) -> list[Any]:
        return self._connection.run(statement, (self.number, *values))
