"""The format of a PostgreSQL database: SQLite's tables, and what servers need to share them, in a schema."""

from contextlib import closing

from vtt_bridge.store.format import Format
from vtt_bridge.store.postgres.connection import SCHEMA, Connection
from vtt_bridge.store.sql import FORMAT_VERSION, NotSetUp, StoreError

# Byte order, which is Python's order too.
_TEXT = 'text COLLATE "C"'
_TABLES = f"""
    CREATE TABLE format (version integer NOT NULL);
    INSERT INTO format VALUES ({FORMAT_VERSION});
    CREATE TABLE campaigns (id bigserial PRIMARY KEY, name {_TEXT} NOT NULL UNIQUE, log text NOT NULL);
    CREATE TABLE entries (campaign bigint, seq bigint, seat {_TEXT} NOT NULL, request_key {_TEXT}, follows bigint,
        body bytea NOT NULL, PRIMARY KEY (campaign, seq)) WITH (toast_tuple_target = 8160);
    CREATE UNIQUE INDEX entries_by_key ON entries (campaign, seat, request_key) WHERE request_key IS NOT NULL;
    CREATE INDEX entries_by_origin ON entries (campaign, follows) WHERE follows IS NOT NULL;
    CREATE TABLE documents (campaign bigint, kind {_TEXT}, id {_TEXT}, body bytea NOT NULL,
        PRIMARY KEY (campaign, kind, id));
    CREATE TABLE writes (campaign bigint, kind {_TEXT}, id {_TEXT}, seq bigint, PRIMARY KEY (campaign, kind, id, seq));
    CREATE TABLE tokens (id text PRIMARY KEY, hash bytea NOT NULL UNIQUE, campaign {_TEXT} NOT NULL,
        seat {_TEXT} NOT NULL, role text NOT NULL, created text NOT NULL, revoked text,
        operator integer NOT NULL DEFAULT 0, rowid bigserial);
    CREATE INDEX tokens_by_seat ON tokens (campaign, seat);
    CREATE INDEX tokens_revoked ON tokens (id) WHERE revoked IS NOT NULL;
    CREATE TABLE rules (campaign bigint PRIMARY KEY, fingerprint text NOT NULL, folders text[] NOT NULL)
"""
FORMAT = Format([_TABLES], steps={})
"""Its first version was 2."""


def prepare(url: str, format: Format = FORMAT, *, read_only: bool = False) -> None:
    """Make a database ready for a `Connection`, by setting it up if it is new and upgrading it if it is old.

    Raises:
        StoreError: with nothing changed, if it is newer, or if it is not ready and `read_only` is given.
    """
    with closing(Connection(url, version=None)) as connection:
        connection.refuse_shared_sessions()
        # An upgrade takes as long as it takes, and so does the wait for another server's.
        connection.run("SET statement_timeout = 0")
        if (found := _read_version(connection, format)) == format.version:
            return
        place = f"the database {connection.place}"
        if read_only and found is None:
            raise NotSetUp(f"{place} holds nothing of vtt-bridge's; name another with --database")
        if read_only:
            raise StoreError(
                f"{place} has the older format version {found}; "
                "back it up with pg_dump, and then upgrade it with `vtt-bridge serve`"
            )
        with connection.transaction():
            # Another server may have got there first, and then there are no steps left.
            if (found := _read_version(connection, format)) is not None:
                # This waits for the writes that older servers have begun, and holds back the rest.
                connection.run("LOCK format")
            elif not connection.run("SELECT 1 FROM pg_namespace WHERE nspname = ?", [SCHEMA]):
                connection.run(f"CREATE SCHEMA {SCHEMA}")
            format.apply(connection, found)
            connection.run("UPDATE format SET version = ?", [format.version])


def _read_version(connection: Connection, format: Format) -> int | None:
    """The database's format version, or None if it is new. Raises `StoreError` for one that cannot be used."""
    if not connection.run("SELECT 1 FROM pg_tables WHERE schemaname = ?", [SCHEMA]):
        return None
    [(found,)] = connection.run("SELECT version FROM format")
    format.check(f"the database {connection.place}", found)
    return int(found)
