"""Upgrading the released sample to a later format, which these tests supply."""

import asyncio
import subprocess
import sys
from contextlib import closing
from functools import partial

import psycopg
import pytest

from tests.compatibility.make_samples import restore_on_postgresql
from tests.support.command import Command
from tests.support.postgres import dump, execute
from tests.support.watching import until
from vtt_bridge.cli.database import store_to_read
from vtt_bridge.host.data.folder import DataFolder
from vtt_bridge.store import StoreError
from vtt_bridge.store.postgres.connection import Connection
from vtt_bridge.store.postgres.schema import FORMAT, prepare

NOW = FORMAT.version
ADD, FILL = "ALTER TABLE campaigns ADD COLUMN moons integer DEFAULT 0", "UPDATE campaigns SET moons = moons + 1"
PAUSE = "SELECT pg_advisory_xact_lock(1)"
UPGRADE = """
import sys
from vtt_bridge.store.postgres.schema import FORMAT, prepare
url, *step = sys.argv[1:]
prepare(url, FORMAT._replace(steps={FORMAT.version: step}, version=FORMAT.version + 1))
"""


def later(*steps):
    return FORMAT._replace(steps=FORMAT.steps | dict(enumerate(steps, NOW)), version=NOW + len(steps))


@pytest.fixture
def old(database, tmp_path):
    restore_on_postgresql(NOW, database, tmp_path)
    return database


@pytest.fixture
def gate(database):
    """An upgrade waits at `PAUSE` until this connection is closed."""
    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute("SELECT pg_advisory_lock(1)")
        yield connection


async def until_waiting(gate, count):
    query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    await until(lambda: gate.execute(query).fetchone()[0] >= count)


def test_steps_run_in_order_keep_every_row_and_lead_to_the_tables_of_a_new_database(postgres, old):
    new, kept = postgres.new_database(), ("--data-only", "--exclude-table=*.campaigns", "--exclude-table=*.format")
    tables = [FORMAT.tables[0].replace("log text NOT NULL", "log text NOT NULL, suns integer DEFAULT 0")]
    format = later([ADD, FILL], ["ALTER TABLE campaigns RENAME moons TO suns"])._replace(tables=tables)
    before = dump(old, *kept)
    for url in (old, new):
        prepare(url, format)
        assert execute(url, "TABLE vtt_bridge.format") == [(NOW + 2,)]
    assert execute(old, "SELECT name, suns FROM vtt_bridge.campaigns") == [("sample", 1)]
    assert dump(old, *kept) == before
    assert dump(old, "--schema-only") == dump(new, "--schema-only")


async def test_servers_that_start_together_upgrade_once(old, gate):
    # Each reads the old version, and then waits for this transaction.
    with closing(Connection(old)) as other, other.transaction():
        starting = asyncio.gather(*(asyncio.to_thread(prepare, old, later([ADD, FILL])) for _ in range(3)))
        await until_waiting(gate, 3)
    await starting
    assert execute(old, "SELECT moons, version FROM vtt_bridge.campaigns, vtt_bridge.format") == [(1, NOW + 1)]


def test_a_later_step_that_fails_takes_back_the_earlier_ones(old):
    before = dump(old)
    with pytest.raises(StoreError, match="no_such"):
        prepare(old, later([ADD, FILL], ["DROP TABLE no_such"]))
    assert dump(old) == before


async def test_an_upgrade_that_is_killed_changes_nothing_and_the_next_one_works(old, gate):
    before = dump(old)
    with subprocess.Popen([sys.executable, "-c", UPGRADE, old, ADD, FILL, PAUSE]) as process:
        try:
            await until_waiting(gate, 1)
        finally:
            process.kill()
    gate.close()
    assert dump(old) == before
    prepare(old, later([ADD, FILL]))
    assert execute(old, "SELECT moons FROM vtt_bridge.campaigns") == [(1,)]


def test_an_older_format_is_not_upgraded_to_be_checked(old):
    before = dump(old)
    with pytest.raises(StoreError, match=f"older format version {NOW}; back it up"):
        prepare(old, later([ADD]), read_only=True)
    assert dump(old) == before


def test_a_newer_format_is_refused_untouched(old, tmp_path):
    prepare(old, later([ADD]))
    before = dump(old)
    for words in (["serve", "--port", "0"], ["check"], ["campaign", "list"], ["token", "list", "sample"]):
        said = Command(tmp_path).fails(*words, "--database", old, exit_code=1)
        assert f"format version {NOW + 1}, and this vtt-bridge reads version {NOW}; upgrade" in said
    assert dump(old) == before


async def test_writes_and_snapshots_that_meet_an_upgrade_wait_for_it_and_are_refused(old, gate):
    def inside(block):
        with block():
            pass

    before, connections = dump(old, "--table=*.tokens"), [Connection(old) for _ in range(3)]
    for each in connections:
        each.link()
    upgrading = asyncio.create_task(asyncio.to_thread(prepare, old, later([PAUSE])))
    await until_waiting(gate, 1)
    tries = [
        partial(connections[0].run, "UPDATE tokens SET revoked = ?", ["now"]),
        partial(inside, connections[1].transaction),
        partial(inside, connections[2].snapshot),
    ]
    trying = asyncio.gather(*map(asyncio.to_thread, tries), return_exceptions=True)
    await until_waiting(gate, 4)
    gate.close()
    await upgrading
    assert [f"now has format version {NOW + 1}" in str(each) for each in await trying] == [True] * 3
    assert dump(old, "--table=*.tokens") == before


async def test_a_running_server_stores_nothing_after_an_upgrade_and_says_why(host, table, database, caplog):
    await table.p1.call("ore.roll", pool=2)
    prepare(database, later([ADD]))
    await table.p1.fails("unavailable", "ore.roll", pool=2)
    assert execute(database, "SELECT seq FROM vtt_bridge.entries") == [(1,)]
    assert f"now has format version {NOW + 1}, and this vtt-bridge reads version {NOW}; upgrade" in caplog.text


async def test_an_idle_server_finds_out_too(host, database, caplog):
    # Each of its connections is open, so none finds out by connecting.
    for _ in range(9):
        host.store.probe()
    prepare(database, later([ADD]))
    await until(lambda: not host.bridge.is_healthy)
    assert f"now has format version {NOW + 1}" in caplog.text


def test_a_command_that_only_reads_upgrades_nothing(old, tmp_path, monkeypatch):
    monkeypatch.setattr(prepare, "__defaults__", (later([ADD]),))
    before = dump(old)
    with pytest.raises(StoreError, match="older format"), store_to_read(DataFolder(tmp_path), old):
        pass
    assert dump(old) == before
