"""A database behind PgBouncer."""

import contextlib

import psycopg
import pytest

from tests.support.command import Command
from tests.support.host import Host
from tests.support.postgres import dump
from vtt_bridge.store import Store, StoreError

SESSION = """
    SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements), array_agg(name || '=' || setting)
    FROM pg_settings
"""


def sessions(url, count):
    """Have the pooler open this many sessions, and return what each holds. They are idle afterwards."""
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(psycopg.connect(url, application_name="other")) for _ in range(count)]
        return sorted(each.execute(SESSION).fetchone() for each in connections)


@pytest.mark.parametrize(("size", "idle", "rotates"), [(1, 1, 0), (9, 1, 0), (9, 3, 0), (9, 2, 1), (9, 3, 1)])
def test_transaction_mode_is_refused_and_others_find_their_sessions_as_they_were(
    postgres, database, tmp_path, size, idle, rotates
):
    with postgres.pooled(database, pool_mode="transaction", default_pool_size=size, server_round_robin=rotates) as url:
        before = sessions(url, idle)
        for read_only in (False, True):
            with pytest.raises(StoreError, match="pool_mode to session"):
                Store(tmp_path, url, read_only=read_only)
        assert sessions(url, idle) == before
    assert "vtt_bridge" not in dump(database)


def test_a_server_says_why_it_does_not_start_in_statement_mode(postgres, database, tmp_path):
    with postgres.pooled(database, pool_mode="statement") as url:
        assert "pool_mode to session" in Command(tmp_path).fails("serve", "--port", "0", "--database", url)


async def test_in_session_mode_servers_play_and_hear_each_other(postgres, database, tmp_path):
    with postgres.pooled(database, pool_mode="session") as url:
        async with Host(tmp_path / "east", database=url) as east, Host(tmp_path / "west", database=url) as west:
            here, there = await east.table(), await west.table()
            await here.create("ann", "ore")
            assert (await there.p1.call("ore.roll", pool=2))["seq"] == 2
            assert (await there.gm.sheet("ann"))["name"] == "Ann"
