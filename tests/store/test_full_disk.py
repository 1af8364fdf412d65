"""Writes that the system or SQLite really refuses, and a second server that is really started."""

import asyncio
import sys

import pytest

from tests.support.command import WINDOWS, Command
from tests.support.disk import failing_disk, health_becomes
from tests.support.fetching import fetch
from tests.support.peer import Peer
from tests.support.watching import kind_of, seqs, until, whole_log
from vtt_bridge.server.metrics import COUNTS


def roll(number):
    return {"pool": 9, "label": f"roll {number}", "request_key": f"key {number}"}


async def fill(gm):
    """Roll until one is refused, and return how many were sent."""
    for number in range(500):
        if kind := kind_of(await (await gm.send("ore.roll", **roll(number)))):
            assert kind == "unavailable"
            return number + 1
    raise AssertionError("the disk never filled")


async def assert_each_counts_once(gm, sent):
    for number in range(sent):
        await gm.call("ore.roll", **roll(number))
    log = await whole_log(gm)
    assert [entry["label"] for entry in log if "label" in entry] == [f"roll {number}" for number in range(sent)]
    assert gm.entries == log[gm.welcome["seq"] :]


@pytest.mark.skipif(sys.platform != "linux", reason="changes the limits of another process")
async def test_a_server_outlives_a_limit_on_file_size_and_recovers_unprompted(tmp_path):
    import resource

    bridge = Command(tmp_path)
    with bridge.serving() as server:
        gm = await (await Peer.connect(server.url)).hello(server.links[0].partition("#token=")[2])
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        room = (tmp_path / "bridge.sqlite3-wal").stat().st_size + 100_000
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, usual[1]))
        sent = await fill(gm)
        assert (await fetch(server.port, "/health"))[0] == 503
        refused = [await gm.send("ore.roll", **roll(number)) for number in range(sent, sent + 20)]
        assert {kind_of(reply) for reply in await asyncio.gather(*refused)} == {"unavailable"}
        assert await gm.documents()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        await health_becomes(server.port, 200)
        await assert_each_counts_once(gm, sent + 20)
        await gm.close()
        assert "No damage" in bridge("check")
        output = server.stop()
    assert (output.count("until it clears"), output.count("takes writes again")) == (1, 1)
    assert "Traceback" not in output


async def test_health_stays_down_while_there_is_room_for_a_page_but_not_for_play(host, table):
    run = host.bridge.committer._writer._connection.run
    run(f"PRAGMA max_page_count = {run('PRAGMA page_count')[0][0] + 3}")
    sent = await fill(table.gm)
    writes = COUNTS.writes
    await until(lambda: COUNTS.writes > writes)
    assert (await fetch(host.port, "/health"))[0] == 503
    run("PRAGMA max_page_count = 1000000")
    await health_becomes(host.port, 200)
    await assert_each_counts_once(table.gm, sent)
    assert host.store.sql.run("SELECT count(*) FROM documents WHERE campaign = 0") == [(0,)]


@pytest.mark.parametrize("fault", ["before", "after"])
async def test_health_returns_with_no_traffic_once_a_failing_store_is_back(host, table, fault):
    with failing_disk(fault):
        await table.gm.fails("unavailable", "ore.roll", **roll(0))
        assert (await fetch(host.port, "/health"))[0] == 503
    await health_becomes(host.port, 200)
    await assert_each_counts_once(table.gm, 1)


async def test_a_second_server_is_refused_by_any_road_and_the_first_plays_on(host, table, tmp_path):
    roads = [(host.folder.path,), (tmp_path / "other", "--database", host.store.url)]
    if WINDOWS:
        roads += [(str(host.folder.path).upper(),)]
    else:
        (tmp_path / "folder").symlink_to(host.folder.path)
        (tmp_path / "file").symlink_to(host.store.path)
        roads += [(tmp_path / "folder",), (tmp_path / "another", "--database", f"sqlite:///{tmp_path / 'file'}")]
    tries = [asyncio.to_thread(Command(data).fails, "serve", "--port", "0", *more) for data, *more in roads]
    for refusal in await asyncio.gather(*tries):
        assert "another server is already using" in refusal
    await table.p1.call("ore.roll", pool=2)
    assert (await fetch(host.port, "/health"))[0] == 200
    await host.restart()
    assert seqs(await whole_log(await host.join("gm"))) == [1]
