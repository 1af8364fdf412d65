"""The tables, in a schema of their own. They are SQLite's, with what servers need to share them."""

from vtt_bridge.store.postgres.connection import SCHEMA, Connection
from vtt_bridge.store.sql import FORMAT_VERSION, StoreError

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


def connect_to_read(url: str) -> Connection:
    connection = Connection(url)
    if not connection.run("SELECT 1 FROM pg_tables WHERE schemaname = ?", [SCHEMA]):
        connection.close()
        raise StoreError(f"the database {connection.place} holds nothing of vtt-bridge's; name another with --database")
    return connection


def connect(url: str) -> Connection:
    """Open a database, setting it up if it is new. One in another format is refused untouched."""
    connection = Connection(url)
    try:
        with connection.transaction():
            if not connection.run("SELECT 1 FROM pg_namespace WHERE nspname = ?", [SCHEMA]):
                connection.run(f"CREATE SCHEMA {SCHEMA}")
            if not connection.run("SELECT 1 FROM pg_tables WHERE schemaname = ?", [SCHEMA]):
                connection.run(_TABLES)
            [(version,)] = connection.run("SELECT version FROM format")
        if version != FORMAT_VERSION:
            raise StoreError(
                f"the database {connection.place} has format version {version}, and this vtt-bridge reads version "
                f"{FORMAT_VERSION}; upgrade vtt-bridge"
            )
    except BaseException:
        connection.close()
        raise
    return connection
