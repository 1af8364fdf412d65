"""Files that earlier versions wrote. After raising a format's version, run make_samples.py."""

import base64
import sqlite3
from contextlib import closing

import pytest

from tests.compatibility import evening
from tests.compatibility.make_samples import SAMPLES, restore_on_postgresql
from tests.support.command import Command
from tests.support.host import Host
from tests.support.postgres import dump
from vtt_bridge.host.archive import layout
from vtt_bridge.store import Store
from vtt_bridge.store.checking import check_store
from vtt_bridge.store.sql import FORMAT_VERSION
from vtt_plugins.imports.formats import own


def each_version(newest, first=1):
    """A version with no sample fails for want of its file."""
    return pytest.mark.parametrize("version", range(first, newest + 1))


@each_version(FORMAT_VERSION)
async def test_a_database_opens_whole(tmp_path, version):
    with closing(sqlite3.connect(tmp_path / "bridge.sqlite3")) as database:
        database.executescript((SAMPLES / f"sqlite-{version}.sql").read_text(encoding="utf-8"))
        assert database.execute("PRAGMA user_version").fetchone() == (version,)
    async with Host(tmp_path) as host:
        evening.write_folder(host)
        assert host.store.tokens.role_of("sample", "p1") == "player"
        await evening.check(host)


@each_version(FORMAT_VERSION, first=2)
async def test_a_postgresql_database_opens_whole_and_has_the_tables_of_a_new_one(tmp_path, postgres, version):
    old, new = postgres.new_database(), postgres.new_database()
    restore_on_postgresql(version, old, tmp_path / "campaigns" / "sample")
    async with Host(tmp_path, database=old) as host:
        evening.write_folder(host)
        player, operator = [await (await host.connect()).hello(token) for token in ("vtt_player", "vtt_operator")]
        assert (player.welcome["seat"], player.welcome["seq"]) == ("p1", evening.ENTRIES)
        assert ("operator" in player.welcome, operator.welcome["operator"]) == (False, True)
        assert [each.seat for each in host.store.tokens.of_campaign("sample") if each.revoked] == ["p2"]
        assert host.store.tokens.find("vtt_revoked") is None
        await evening.check(host)
        assert [each.fault for each in check_store(host.store)] == [None]
    with Store(tmp_path, new):
        assert dump(old, "--schema-only") == dump(new, "--schema-only")


@each_version(layout.VERSION)
async def test_an_archive_opens_whole(tmp_path, version):
    with Command(tmp_path).started("campaign", "import", SAMPLES / f"archive-{version}.zip") as process:
        assert "plugins/tally.py" in process.communicate()[1]
    assert process.returncode == 0
    async with Host(tmp_path) as host:
        await evening.check(host)


@each_version(own.VERSION)
async def test_exported_characters_open_whole(table, version):
    file = base64.b64encode((SAMPLES / f"characters-{version}.json").read_bytes()).decode()
    report = await table.gm.call("character.import", file=file)
    assert [each["action"] for each in report["characters"]] == ["created"] * 4
    await evening.check_sheets(table.gm)
