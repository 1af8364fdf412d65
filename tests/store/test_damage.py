"""A damaged database is reported, and left byte for byte as it was found."""

import asyncio
import shutil
import sys

import pytest

from tests.support.command import WINDOWS, Command
from tests.support.disk import health_becomes
from tests.support.host import Host
from tests.support.watching import close_code, roll_many, until, whole_log
from vtt_bridge.store import Store, StoreError
from vtt_bridge.store.checking import check_store

FILE, WAL, PAGE = "bridge.sqlite3", "bridge.sqlite3-wal", 4096


def contents(data):
    """An empty WAL holds nothing, and any reader may leave one."""
    return {WAL: b""} | {name: (data / name).read_bytes() for name in (FILE, WAL) if (data / name).exists()}


def zero_the_middle(path):
    """The first entry's page, which starting a server has no cause to read."""
    # The last match, since some builds of SQLite leave a stale copy in the table's root page.
    start = path.read_bytes().rindex(b'{"seq":1,') // PAGE * PAGE
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(PAGE))


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.fixture
async def crashed(host, table, tmp_path):
    """A folder as a kill leaves it: 60 entries in the file, and a new token in the WAL. Also a GM's token."""
    token = host.token("gm")
    await roll_many(table.gm, 60)
    host.store.sql.run("PRAGMA wal_checkpoint(TRUNCATE)")
    host.token("p1")
    # Another process, since closing a file here would let go of the server's locks on it.
    await copy(host.folder.path, tmp_path / "crashed")
    return tmp_path / "crashed", token


async def copy(source, target):
    code = "import shutil, sys; shutil.copytree(*sys.argv[1:])"
    assert await (await asyncio.create_subprocess_exec(sys.executable, "-c", code, source, target)).wait() == 0


DAMAGE = {
    "garbage header": (rewrite(lambda data: b"?" * 100 + data[100:]), "is damaged"),
    "garbage schema": (rewrite(lambda data: data.replace(b"CREATE TABLE w", b"CREATE \xff\xfeBLE w")), "is damaged"),
    "half gone": (rewrite(lambda data: data[: len(data) // 2]), "is damaged"),
    "emptied": (rewrite(lambda data: b""), "missing or empty"),
    "deleted": (lambda path: path.unlink(), "missing or empty"),
}


async def test_damage_that_shows_on_opening_is_refused_in_a_line_that_says_what_to_do(crashed, tmp_path):
    for name, (damage, words) in DAMAGE.items():
        data = shutil.copytree(crashed[0], tmp_path / name)
        damage(data / FILE)
        before = contents(data)
        assert before[WAL]
        for read_only in (False, True):
            with pytest.raises(StoreError, match=f"^[^\n]*{words}[^\n]*restore a backup[^\n]*$"):
                Store(data, read_only=read_only)
            assert contents(data) == before, name
    assert "put the database back" in Command(data).fails("serve", "--port", "0")
    assert contents(data) == before


async def test_a_file_that_lacks_only_its_last_bytes_is_refused(crashed):
    data, _ = crashed
    with Store(data):
        pass
    rewrite(lambda data: data[:-10])(data / FILE)
    before = contents(data)
    with pytest.raises(StoreError, match="cut short"):
        Store(data)
    assert contents(data) == before


async def test_a_server_that_meets_damage_writes_nothing_more_even_as_it_stops(crashed, caplog):
    data, token = crashed
    zero_the_middle(data / FILE)
    found = contents(data)
    assert "is damaged" in Command(data).fails("check")
    assert contents(data) == found
    async with Host(data) as host:
        gm = await (await host.connect()).hello(token)
        await gm.call("ore.roll", pool=2)
        size = (data / WAL).stat().st_size
        await gm.fails("unavailable", "log.read")
        await gm.fails("unavailable", "ore.roll", pool=2)
        await gm.fails("unavailable", "token.create", seat="p9", role="player")
        await health_becomes(host.port, 503)
        await until(lambda: not host.bridge.upkeep.can_read)
        assert len(await whole_log(gm, since=55)) == 6
        with Store(data) as other:
            other.tokens.revoke(other.tokens.find(token).id)
            revoked = (data / WAL).stat().st_size
        assert await close_code(gm) == 4401
    assert (contents(data)[FILE], len(contents(data)[WAL])) == (found[FILE], revoked)
    assert revoked - size < 3 * (PAGE + 24), "only the revocation's two pages came after the damage was seen"
    assert "restore a backup" in caplog.text


@pytest.mark.skipif(WINDOWS, reason="Windows lets nobody remove or replace a file that is open")
@pytest.mark.parametrize("mishap", ["deleted", "replaced", "shrank", "removed"])
async def test_nothing_is_acknowledged_into_a_file_that_the_next_start_would_not_read(tmp_path, mishap, caplog):
    data, backup = tmp_path / "data", tmp_path / "backup"
    async with Host(data) as host:
        await roll_many((await host.table()).gm, 2)
        await host.stop()
        shutil.copy(data / FILE, backup)
        await host.start()
        await roll_many(await host.join("gm"), 40)
        await host.restart()
        gm = await host.join("gm")
        await roll_many(gm, 1)
        {
            "deleted": (data / FILE).unlink,
            "replaced": lambda: backup.replace(data / FILE),
            "shrank": lambda: shutil.copy(backup, data / FILE),
            "removed": (data / WAL).unlink,
        }[mishap]()
        if mishap == "deleted":
            await health_becomes(host.port, 503)
        await gm.fails("unavailable", "ore.roll", pool=2)
        await health_becomes(host.port, 503)
    assert mishap in caplog.text
    if mishap == "deleted":
        assert set(contents(data)) == {WAL}
    elif mishap == "shrank":
        assert contents(data)[FILE] == backup.read_bytes()
    else:
        with Store(data) as store:
            assert check_store(store) == [("test", 2 if mishap == "replaced" else 43, None)]
