"""Whole logs entering and leaving the database.

A log whose name starts with a dot belongs to no campaign. It is loaded or removed under such a name, a little at a
time, and gains or loses its real name in one step.
"""

import time
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import orjson

from vtt_bridge.kernel.state.commit import encode
from vtt_bridge.kernel.state.documents import Document, Key, differ
from vtt_bridge.store.exporting import StoredCampaign
from vtt_bridge.store.setting_aside import is_in_use, set_aside
from vtt_bridge.store.sql import Sql, StoreError
from vtt_bridge.store.tokens import Tokens
from vtt_protocol.messages import Role

# A running server's writes wait while one of these transactions is open.
_ROWS, _BYTES = 500, 2**20
_REST = 3
"""How many times as long as it took to remove some rows, the database is then left to others."""
_WAITING, _DELETED = ".import-", ".deleted-"

_Row = tuple[Any, ...]


class RoleClash(StoreError):
    """An archive cannot take a campaign's place, since one of their seats has a different role in each."""


class Imports:
    """The steps of an import: `begin`, `load`, and then `switch` or `discard`.

    A deletion's are `abandon` and `discard`. Each takes the id of the log.
    """

    def __init__(self, sql: Sql) -> None:
        self._sql, self._tokens = sql, Tokens(sql)

    def exclusively(self) -> AbstractContextManager[None]:
        return self._sql.transaction()

    def name_of(self, log: str) -> str | None:
        """The name of the campaign that has this log, if one has."""
        found = self._sql.run("SELECT name FROM campaigns WHERE log = ? AND substr(name, 1, 1) <> '.'", [log])
        return found[0][0] if found else None

    def check_roles(self, name: str, seats: Mapping[str, Role]) -> None:
        """Raise `RoleClash` if one of an archive's seats has another role in the campaign of this name."""
        for seat, role in self._tokens.roles(name).items():
            if seats.get(seat, role) != role:
                raise RoleClash(
                    f"the seat {seat} has the role {role} in {name} and {seats[seat]} in the archive, and a seat "
                    "never changes its role; bring it in as a copy, under another name"
                )

    def begin(self, log: str) -> None:
        """Add an empty log under a temporary name."""
        self._sql.run("INSERT INTO campaigns (name, log) VALUES (?, ?)", [_WAITING + log, log])

    def load(self, log: str, entries: Iterable[bytes], documents: Iterable[tuple[Key, Document]]) -> None:
        """Store a begun log's entries and documents, in short transactions."""
        number = self._number(_WAITING + log)
        batch: dict[str, list[_Row]] = {}
        count = size = 0
        for table, row in _rows(number, entries, documents):
            batch.setdefault(table, []).append(row)
            count, size = count + 1, size + (0 if table == "writes" else len(row[-1]))
            if count >= _ROWS or size >= _BYTES:
                self._insert(batch)
                batch, count, size = {}, 0, 0
        self._insert(batch)

    def switch(
        self,
        log: str,
        name: str,
        kept: str | None,
        seats: Mapping[str, Role],
        links: Iterable[tuple[str, str, str]],
        spared: Container[str] | None,
    ) -> int:
        """Give a loaded log its name, and return how many of the links were added. Call it inside a transaction.

        Args:
            kept: the name under which to set aside the log that has this one. None if the name must be free.
            links: the tokens to add, each as its seat, its hash and when it was made.
            spared: the hashes of the name's tokens that go on working. None for all of them.
        """
        if kept:
            set_aside(self._sql, name, kept, spared=set(self._tokens.hashes(name)) if spared is None else spared)
            self.check_roles(name, seats)
        elif is_in_use(self._sql, name):
            raise StoreError(f"the name {name} was taken during the import; use --as NAME, or --replace")
        self.rename(log, name)
        added = sum(self._tokens.add_link(name, seat, seats[seat], hash, created) for seat, hash, created in links)
        self._tokens.reserve_seats(name, seats)
        return added

    def rename(self, log: str, name: str) -> None:
        """Give a log a name that is not in use. Call it inside a transaction."""
        self._sql.run("DELETE FROM campaigns WHERE name = ?", [name])
        self._sql.run("UPDATE campaigns SET name = ? WHERE log = ?", [name, log])

    def abandon(self, log: str, length: int) -> bool:
        """Take a log's name away for good if it has this length, and return whether it had. Call it in a transaction.

        From then on, both databases' writers refuse to add to it.
        """
        # On PostgreSQL, this waits for a write that is under way, and holds back the next.
        self._sql.run("UPDATE campaigns SET log = log WHERE log = ?", [log])
        if has_length := StoredCampaign(self._sql, self.name_of(log) or "").length == length:
            self.rename(log, _DELETED + log)
        return has_length

    def discard(self, log: str) -> bool:
        """Remove a log if it was begun and never switched to, or has been abandoned, and return whether it was."""
        if (number := self._number(_WAITING + log) or self._number(_DELETED + log)) is None:
            return False
        for table, key in (("writes", "kind, id, seq"), ("documents", "kind, id"), ("entries", "seq")):
            some = f"SELECT campaign, {key} FROM {table} WHERE campaign = ? LIMIT {_ROWS}"
            while self._sql.run(some, [number]):
                began = time.monotonic()
                self._sql.run(f"DELETE FROM {table} WHERE (campaign, {key}) IN ({some})", [number])
                # SQLite has no queue for its lock: a server's write only tries again, and must then find it free.
                time.sleep(_REST * (time.monotonic() - began))
        # An abandoned log keeps its row. SQLite would give the number out again, and a server may still be writing.
        self._sql.run("DELETE FROM campaigns WHERE name = ?", [_WAITING + log])
        return True

    def _number(self, name: str) -> int | None:
        found = self._sql.run("SELECT id FROM campaigns WHERE name = ?", [name])
        return found[0][0] if found else None

    def _insert(self, batch: Mapping[str, Sequence[_Row]]) -> None:
        with self._sql.transaction():
            for table, rows in batch.items():
                marks = ",".join([f"({','.join('?' * len(rows[0]))})"] * len(rows))
                self._sql.run(f"INSERT INTO {table} VALUES {marks}", [value for row in rows for value in row])


def _rows(
    number: int | None, entries: Iterable[bytes], documents: Iterable[tuple[Key, Document]]
) -> Iterator[tuple[str, _Row]]:
    """Yield each row to insert, after the name of its table."""
    for line in entries:
        fields = orjson.loads(line)
        seq, request_key, follows = fields["seq"], fields.get("request_key"), fields.get("follows")
        yield "entries", (number, seq, fields["seat"], request_key, follows, orjson.dumps(fields))
        for key in {(each["kind"], each["id"]) for each in fields["changes"] if differ(each["before"], each["after"])}:
            yield "writes", (number, *key, seq)
    for key, document in documents:
        yield "documents", (number, *key, encode(document))
