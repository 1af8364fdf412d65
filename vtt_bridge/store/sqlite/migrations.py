"""The format of the SQLite file: its tables, its version, and how an older one is upgraded."""

import itertools
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from vtt_bridge.store.format import Format
from vtt_bridge.store.sql import FORMAT_VERSION, Sql, StoreError

_APPLICATION_ID = int.from_bytes(b"VTTB")

_SCHEMA = (
    "CREATE TABLE campaigns (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, log TEXT NOT NULL)",
    # A rowid table: every campaign appends to the same last page, so a batch dirties few pages.
    """CREATE TABLE entries (campaign INTEGER NOT NULL, seq INTEGER NOT NULL, seat TEXT NOT NULL,
        request_key TEXT, follows INTEGER, body BLOB NOT NULL)""",
    "CREATE UNIQUE INDEX entries_in_order ON entries (campaign, seq)",
    "CREATE UNIQUE INDEX entries_by_key ON entries (campaign, seat, request_key) WHERE request_key NOT NULL",
    "CREATE INDEX entries_by_origin ON entries (campaign, follows) WHERE follows NOT NULL",
    """CREATE TABLE documents (campaign INTEGER, kind TEXT, id TEXT, body BLOB NOT NULL,
        PRIMARY KEY (campaign, kind, id)) WITHOUT ROWID""",
    # Which entries changed which document, so that a blocked undo can name them without reading the log.
    """CREATE TABLE writes (campaign INTEGER, kind TEXT, id TEXT, seq INTEGER,
        PRIMARY KEY (campaign, kind, id, seq)) WITHOUT ROWID""",
    """CREATE TABLE tokens (id TEXT PRIMARY KEY, hash BLOB NOT NULL UNIQUE, campaign TEXT NOT NULL,
        seat TEXT NOT NULL, role TEXT NOT NULL, created TEXT NOT NULL, revoked TEXT,
        operator INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX tokens_by_seat ON tokens (campaign, seat)",
    "CREATE INDEX tokens_revoked ON tokens (id) WHERE revoked NOT NULL",
)

STEPS = {
    1: ("ALTER TABLE tokens ADD COLUMN operator INTEGER NOT NULL DEFAULT 0",),
}
_FORMAT = Format(_SCHEMA, STEPS)


def read_version(sql: Sql) -> int | None:
    """The file's format version, or None if it is new. Raises `StoreError` for a file that this program cannot use."""
    [(application, version, tables)] = sql.run(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    )
    if (tables or application) and application != _APPLICATION_ID:
        raise StoreError(f"{sql.place} is some other program's database")
    if tables:
        _FORMAT.check(sql.place, version)
    return int(version) if tables else None


def upgrade(sql: Sql, version: int | None) -> None:
    """Bring a file from this version to the current one, or make the tables of a new file."""
    _FORMAT.apply(sql, version)
    sql.run(f"PRAGMA application_id = {_APPLICATION_ID}")
    sql.run(f"PRAGMA user_version = {FORMAT_VERSION}")


def back_up(path: Path, version: int) -> None:
    """Copy the database to a new, owner-only file beside it. A plain copy would miss what is still in the WAL."""
    tails = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    try:
        copy = next(each for tail in tails if not (each := Path(f"{path}.v{version}-backup{tail}")).exists())
        with ExitStack() as on_failure:
            copy.touch(mode=0o600, exist_ok=False)
            on_failure.callback(copy.unlink)
            with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
                source.backup(target)
            on_failure.pop_all()
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"cannot back up {path} before upgrading it: {getattr(error, 'strerror', error)}") from error
