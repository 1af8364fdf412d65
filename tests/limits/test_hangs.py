"""A database or a disk that hangs is reported, holds up only what needs it, and is used again once it is back."""

import asyncio
import contextlib
import sqlite3
import threading
from unittest import mock

import psutil
import pytest

from tests.support.command import Command, ask_to_stop, posix_only
from tests.support.disk import health_becomes, holding, stalled_disk
from tests.support.fetching import fetch
from tests.support.host import Host
from tests.support.peer import Peer
from tests.support.postgres import Postgres
from tests.support.watching import kind_of, seqs, until
from vtt_bridge.server import background
from vtt_bridge.server.campaigns import reloader
from vtt_bridge.store.log import Log
from vtt_bridge.store.tokens import Tokens


@contextlib.asynccontextmanager
async def playing(data, *options):
    """A real server process, and a GM at its demo table."""
    command = Command(data)
    with command.serving(*options) as server:
        gm = await (await Peer.connect(server.url)).hello(command.local()["tokens"]["demo"])
        yield server, gm
        await gm.close()


@posix_only
async def test_a_frozen_postgresql_is_reported_and_play_goes_on_once_it_thaws(tmp_path):
    with Postgres() as postgres:
        async with playing(tmp_path, "--database", postgres.new_database()) as (server, gm):
            before = (await gm.call("ore.roll", pool=2, request_key="a"))["seq"]
            with postgres.frozen():
                await gm.fails("unavailable", "ore.roll", pool=2, request_key="b")
                await health_becomes(server.port, 503)
                await gm.fails("unavailable", "state.snapshot")
                await (await Peer.connect(server.url)).fails("unavailable", "hello", token="any")
                assert (await gm.call("rpc.ping"), (await fetch(server.port, "/"))[0]) == ({}, 200)
            await health_becomes(server.port, 200)
            # The write that hung has landed by now, so the retry finds it.
            assert (await gm.call("ore.roll", pool=2, request_key="b"))["seq"] == before + 1
            assert (await gm.call("ore.roll", pool=2, request_key="c"))["seq"] == before + 2
            assert seqs(await gm.catch_up()) == [before, before + 1, before + 2]


@posix_only
async def test_a_server_stops_cleanly_while_postgresql_is_frozen(tmp_path):
    with Postgres() as postgres:
        async with playing(tmp_path, "--database", postgres.new_database()) as (server, gm):
            with postgres.frozen():
                await gm.send("ore.roll", pool=2)
                await (await gm.socket.ping())
                output = await asyncio.to_thread(server.stop)
            assert (server.process.wait(), "Stopped." in output, "Traceback" in output) == (0, True, False)
            assert gm.received[-1]["error"]["data"]["kind"] == "unavailable"


async def test_a_long_pause_of_the_process_is_taken_for_no_hang_and_logs_nothing(tmp_path):
    async with playing(tmp_path) as (server, gm):
        with contextlib.closing(sqlite3.connect(tmp_path / "bridge.sqlite3", isolation_level=None)) as other:
            # The lock keeps the roll's write under way until the pause has begun.
            other.execute("BEGIN IMMEDIATE")
            reply = await gm.send("ore.roll", pool=2)
            await asyncio.sleep(0.3)
            psutil.Process(server.process.pid).suspend()
        await asyncio.sleep(background.HUNG_SECONDS + 1)
        psutil.Process(server.process.pid).resume()
        assert "result" in await reply
        assert server.stop().removeprefix(server.banner).strip() == "Stopped."


@pytest.mark.both_stores
@pytest.mark.parametrize("fault", [None, "before"], ids=["the write lands", "the write fails"])
async def test_a_write_that_hangs_counts_once_however_it_ends(host, table, fault):
    other = await host.table(name="other")
    with stalled_disk(hung_seconds=1) as disk:
        await table.p1.fails("unavailable", "ore.roll", pool=2, request_key="k")
        await other.p1.fails("unavailable", "ore.roll", pool=2)
        assert (await fetch(host.port, "/health"))[0] == 503
        disk.fault = fault
    await health_becomes(host.port, 200)
    if not fault:
        await until(lambda: table.overlay.entries)
    assert (await table.p1.call("ore.roll", pool=2, request_key="k"))["seq"] == 1
    assert (await other.p1.call("ore.roll", pool=2))["seq"] == 1
    assert seqs(await table.overlay.catch_up()) == [1]


async def test_a_stop_does_not_wait_for_a_write_that_hangs(tmp_path):
    with stalled_disk(hung_seconds=1):
        async with Host(tmp_path) as host:
            reply = await (await host.table()).p1.send("ore.roll", pool=2)
            await holding(host, 2)
            await host.stop()
            assert (await reply)["error"]["data"]["kind"] == "unavailable"


async def test_campaign_files_that_hang_keep_newcomers_out_and_the_table_plays_on(host, table):
    moving, list_files = threading.Event(), reloader.rule_files
    with (
        mock.patch.object(background, "HUNG_SECONDS", 1),
        mock.patch.object(reloader, "rule_files", lambda folder: moving.wait(60) and list_files(folder)),
    ):
        await health_becomes(host.port, 503)
        await (await host.connect()).fails("unavailable", "hello", token=host.token("p3"))
        assert (await fetch(host.port, "/"))[0] == 503
        assert (await table.p1.call("ore.roll", pool=2))["seq"] == 1
        moving.set()
    await health_becomes(host.port, 200)
    assert (await host.join("p3")).welcome["seq"] == 1


async def test_another_process_that_is_writing_holds_up_no_read(host, table):
    other = await host.table(name="other")
    with contextlib.closing(sqlite3.connect(host.store.path, isolation_level=None)) as importer:
        importer.execute("BEGIN IMMEDIATE")
        replies = [await table.p1.send("ore.roll", pool=2), await table.gm.send("token.create", seat="a", role="gm")]
        await holding(host, 2)
        assert (await other.gm.call("log.read"))["entries"] == []
        assert [reply.done() for reply in replies] == [False, False]
    assert ["result" in await reply for reply in replies] == [True, True]


async def test_a_log_that_nobody_reads_holds_up_nobody(tmp_path):
    """Each refused hello logs a line, and 700 of them are more than a pipe holds."""
    command = Command(tmp_path)
    with command.serving("--log-format", "json") as server:
        for _ in range(700):
            await (await Peer.connect(server.url)).fails("unauthorized", "hello", token="wrong")
        ask_to_stop(server.process)
        log = server.process.communicate()[1]
    assert (log.count("turned away"), len(log) > 2**16) == (700, True)


@contextlib.contextmanager
def held(owner, name):
    """Calls of a method wait until the block ends. It yields a list of those that have begun."""
    moving, calls, method = threading.Event(), [], getattr(owner, name)
    with mock.patch.object(owner, name, lambda *given: (calls.append(given), moving.wait(60), method(*given))[2]):
        try:
            yield calls
        finally:
            moving.set()


async def test_one_call_that_hangs_while_others_are_answered_is_given_up_on(table, monkeypatch):
    monkeypatch.setattr(background, "LONGEST_CALL_SECONDS", 2)
    await table.p1.call("ore.roll", pool=2, request_key="b")
    with held(Log, "by_key"):
        await table.p1.fails("unavailable", "ore.roll", pool=2, request_key="a")
        assert (await table.p2.call("ore.roll", pool=2))["seq"] == 2


async def test_a_stop_answers_an_invitation_that_is_being_stored(host, table):
    with held(Tokens, "issue") as calls:
        reply = await table.gm.send("token.create", seat="sam", role="player")
        await until(lambda: calls)
        stopping = asyncio.create_task(host.stop())
        await asyncio.sleep(0.1)
    await stopping
    await host.start()
    assert (await (await host.connect()).hello((await reply)["result"]["token"])).welcome["seat"] == "sam"


async def test_a_gm_who_is_being_revoked_cannot_slip_in_a_new_token(host, table):
    deputy = await host.join("deputy", "gm")
    with held(Tokens, "revoke") as calls:
        revoking = await table.gm.send("token.revoke", seat="deputy")
        await until(lambda: calls)
        slipping = await deputy.send("token.create", seat="deputy", role="gm")
        await (await deputy.socket.ping())
    assert [kind_of(await each) for each in (revoking, slipping)] == [None, "unavailable"]
    assert "deputy" not in [each["seat"] for each in (await table.gm.call("token.list"))["tokens"]]
