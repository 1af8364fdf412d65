"""A PostgreSQL connection that comes back by itself after a fault."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from vtt_bridge.store.postgres.pooling import shares_sessions
from vtt_bridge.store.sql import FORMAT_VERSION, StoreError

SCHEMA = "vtt_bridge"

_PATIENCE = {
    "application_name": "vtt-bridge",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 5000,
}
_SET_UP = f"""
    SET search_path = {SCHEMA};
    SET default_transaction_isolation = 'read committed';
    SET statement_timeout = '20s';
    SET idle_in_transaction_session_timeout = '10s';
    SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
_ONE_AT_A_TIME = f"BEGIN; SELECT pg_advisory_xact_lock({int.from_bytes(b'VTTB')})"
# Reading the table keeps an upgrade from starting until the transaction ends, or waits for one that is under way.
_CHECK_FORMAT = """
    DO $$ DECLARE stored integer; BEGIN
        SELECT version INTO stored FROM format;
        IF stored <> {0} THEN
            RAISE 'it now has format version %, and this vtt-bridge reads version {0}; upgrade vtt-bridge', stored;
        END IF;
    END $$
"""
_LOW, _ESCAPED = re.compile("[\x00\x01]"), re.compile("\x01([\x01\x02])")


def storable(value: Any) -> Any:
    """PostgreSQL's text cannot hold NUL. This escape keeps texts in the same order."""
    if type(value) is not str or value.isprintable():
        return value
    return _LOW.sub(lambda low: f"\x01{chr(ord(low[0]) + 1)}", value)


def _restored(value: Any) -> Any:
    return _ESCAPED.sub(lambda pair: chr(ord(pair[1]) - 1), value) if type(value) is str else value


@lru_cache(maxsize=256)
def _numbered(statement: str) -> bytes:
    first, *rest = statement.split("?")
    return (first + "".join(f"${number}{piece}" for number, piece in enumerate(rest, 1))).encode()


def _execute(link: psycopg.Connection[Any], statement: str, values: Sequence[Any]) -> psycopg.Cursor[Any]:
    return link.execute(_numbered(statement), [*map(storable, values)] or None, binary=bool(values))


def _rows(cursor: psycopg.Cursor[Any]) -> list[Any]:
    return [] if cursor.rownumber is None else [tuple(map(_restored, row)) for row in cursor.fetchall()]


class Connection:
    """The `Sql` of a PostgreSQL database.

    Another server may upgrade the database at any time. So, unless `version` is None, the format is checked on
    connecting, in every transaction, and along with every statement other than a `SELECT`.
    """

    def __init__(self, url: str, version: int | None = FORMAT_VERSION) -> None:
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error:
            # Its message can quote the password.
            raise StoreError("cannot read the database's URL; write it as postgresql://USER@HOST/NAME") from None
        self.place = f"{given.get('dbname', '(default)')} on {given.get('host', 'this computer')}"
        self._options: dict[str, Any] = {**_PATIENCE, **given, "client_encoding": "utf8"}
        self._check_format = "" if version is None else _CHECK_FORMAT.format(version)
        self._link: psycopg.Connection[Any] | None = None
        self._in_transaction = False
        self._next_try, self._last_fault = 0.0, ""

    def refuse_shared_sessions(self) -> None:
        """Raise `StoreError` if a pooler would pass this connection's settings to others. Call it before any use."""
        try:
            is_shared = shares_sessions(self._connect)
        except psycopg.Error as error:
            raise self._fault(error) from error
        if is_shared:
            raise StoreError(
                f"the database {self.place} is behind a pooler in transaction or statement mode, and vtt-bridge needs "
                "sessions of its own; connect to PostgreSQL directly, or set the pooler's pool_mode to session"
            )

    def run(self, statement: str, values: Sequence[Any] = ()) -> list[Any]:
        if not (self._in_transaction or statement.lstrip().startswith("SELECT")):
            return self.run_together([(statement, values)])[0]
        with self._using() as link:
            return _rows(_execute(link, statement, values))

    def run_together(self, statements: Sequence[tuple[str, Sequence[Any]]]) -> list[list[Any]]:
        """Run statements in one round trip, and in one transaction with the check of the format."""
        with self._using() as link:
            with link.pipeline():
                if self._check_format:
                    link.execute(self._check_format)
                cursors = [_execute(link, *each) for each in statements]
            return [_rows(cursor) for cursor in cursors]

    @contextmanager
    def _using(self) -> Iterator[psycopg.Connection[Any]]:
        try:
            yield self.link()
        except psycopg.Error as error:
            # Whatever the fault, a new connection is in a known state, and holds no lock.
            self.close()
            raise self._fault(error) from error

    def transaction(self) -> AbstractContextManager[None]:
        return self._transaction(_ONE_AT_A_TIME)

    def snapshot(self) -> AbstractContextManager[None]:
        # An export holds one open while it writes its file. The lock makes it begin after any upgrade has ended.
        return self._transaction(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0; "
            "LOCK format IN ACCESS SHARE MODE"
        )

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._using() as link:
            link.execute(f"{begin}; {self._check_format}")
        self._in_transaction = True
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(StoreError):
                self.run("ROLLBACK")
            raise
        finally:
            self._in_transaction = False

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None

    def link(self) -> psycopg.Connection[Any]:
        if self._link:
            return self._link
        if self._in_transaction:
            raise StoreError(f"the connection to the database {self.place} was lost")
        began = time.monotonic()
        if began < self._next_try:
            raise StoreError(self._last_fault)
        try:
            self._link = self._connect()
            self._link.execute(f"{_SET_UP}; {self._check_format}")
        except psycopg.Error as error:
            self.close()
            # During an outage, waiting requests must fail at once, and not each after its own try.
            now = time.monotonic()
            self._next_try, self._last_fault = now + 0.1 + 3 * (now - began), str(self._fault(error))
            raise StoreError(self._last_fault) from error
        return self._link

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(autocommit=True, cursor_factory=psycopg.RawCursor, **self._options)

    def _fault(self, error: psycopg.Error) -> StoreError:
        # The lines after the first can quote a row.
        return StoreError(f"cannot use the database {self.place}: {str(error).partition(chr(10))[0]}")
