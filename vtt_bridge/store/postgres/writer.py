"""Appending commits, to each campaign only if their `seq` is still the next one, and it has not been deleted."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from vtt_bridge.store.postgres.connection import Connection, storable
from vtt_bridge.store.postgres.peers import CHANNEL
from vtt_bridge.store.sql import Packed, Sql, rows_of

# Rows are locked in one order, so that two servers cannot each wait for the other.
_LOCK = "SELECT id FROM campaigns WHERE id = ANY(?::bigint[]) ORDER BY id FOR UPDATE"
# A statement of its own, so that it sees all that was committed while the locks were awaited.
_APPEND = f"""
    WITH won AS (
        SELECT campaign, last FROM unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::text[])
            AS batch (campaign, after, last, fingerprint)
        JOIN rules USING (campaign, fingerprint)
        JOIN campaigns ON id = campaign AND substr(name, 1, 1) <> '.'
        WHERE after = coalesce((SELECT max(seq) FROM entries WHERE entries.campaign = batch.campaign), 0)
    ), entry AS (
        INSERT INTO entries
        SELECT * FROM unnest(?::bigint[], ?::bigint[], ?::text[], ?::text[], ?::bigint[], ?::bytea[]) AS new (campaign)
        WHERE campaign IN (SELECT campaign FROM won)
    ), written AS (
        INSERT INTO writes
        SELECT * FROM unnest(?::bigint[], ?::text[], ?::text[], ?::bigint[]) AS new (campaign)
        WHERE campaign IN (SELECT campaign FROM won)
    ), kept AS (
        INSERT INTO documents
        SELECT * FROM unnest(?::bigint[], ?::text[], ?::text[], ?::bytea[]) AS new (campaign)
        WHERE campaign IN (SELECT campaign FROM won)
        ON CONFLICT (campaign, kind, id) DO UPDATE SET body = excluded.body
    ), gone AS (
        DELETE FROM documents USING unnest(?::bigint[], ?::text[], ?::text[]) AS old (campaign, kind, id)
        WHERE (documents.campaign, documents.kind, documents.id) = (old.campaign, old.kind, old.id)
            AND old.campaign IN (SELECT campaign FROM won)
    )
    SELECT campaign, pg_notify('{CHANNEL}', campaign || ' ' || last) FROM won
"""
_TRIAL = (
    "INSERT INTO entries VALUES (0, pg_backend_pid(), '', NULL, NULL, '')",
    "DELETE FROM entries WHERE campaign = 0",
)


class _Prepared(NamedTuple):
    campaigns: list[int]
    columns: list[list[Any]]


class PostgresWriter:
    """The `Writer` for PostgreSQL. It holds `beacon`, a lock that shows this computer's commands that a server runs."""

    def __init__(self, url: str, beacon: Sql | None) -> None:
        self._connection = Connection(url)
        self._beacon = beacon

    def prepare(self, batch: Sequence[Packed]) -> _Prepared:
        spans: dict[int, tuple[int, int, int, str]] = {}
        for each in batch:
            after = spans[each.campaign][1] if each.campaign in spans else each.seq - 1
            spans[each.campaign] = each.campaign, after, each.seq, each.rules
        entries, writes, kept, gone = rows_of(batch)
        columns = _columns([*spans.values()], 4) + _columns(entries, 6) + _columns(writes, 4)
        return _Prepared(list(spans), columns + _columns(kept, 4) + _columns(gone, 3))

    def write(self, prepared: _Prepared, /) -> Collection[int]:
        campaigns, columns = prepared
        if not campaigns:
            self._connection.run_together([("BEGIN", []), *((each, []) for each in _TRIAL), ("COMMIT", [])])
            return ()
        # After a lost race the transaction is already open, and this BEGIN does nothing.
        statements = [("BEGIN", []), (_LOCK, [campaigns]), (_APPEND, columns), ("COMMIT", [])]
        won = {campaign for campaign, _ in self._connection.run_together(statements)[2]}
        if lost := [campaign for campaign in campaigns if campaign not in won]:
            self._connection.run_together([("BEGIN", []), (_LOCK, [lost])])
        return lost

    def close(self) -> None:
        self._connection.close()
        if self._beacon:
            self._beacon.close()


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[list[Any]]:
    return [[*map(storable, column)] for column in zip(*rows, strict=True)] or [[] for _ in range(width)]
