"""Telling whether a pooler, such as PgBouncer, passes PostgreSQL's sessions from one client to another."""

from collections.abc import Callable
from typing import Any

import psycopg

_ROUNDS = 8


def shares_sessions(connect: Callable[[], psycopg.Connection[Any]]) -> bool:
    """Whether a connection has no session to itself. It asks without setting or preparing anything in one.

    Two connections take turns, each asking twice for its session. A pooler that lends the session last used, or its
    only one, gives both the same. One that lends them in rotation gives one connection several.
    """
    with connect() as first:
        # A pooler makes up the process id that it gives at login.
        if _session(first) == first.info.backend_pid:
            return False
        with connect() as second:
            seen = {(link, _session(link)) for link in (first, first, second, second) * _ROUNDS}
    return len(seen) > 2 or len({session for _, session in seen}) < 2


def _session(link: psycopg.Connection[Any]) -> int:
    [(process,)] = link.execute("SELECT pg_backend_pid()", prepare=False)
    return int(process)
