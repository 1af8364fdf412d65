"""What holds after any run of commands. Each seed is one command, and a failure prints the game so far."""

import asyncio
import contextlib
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from tests.support import random_play
from tests.support.host import Host
from tests.support.loops import new_event_loop
from tests.support.watching import all_told, applied, kind_of, whole_log
from vtt_bridge.kernel.state.documents import State

seeds = st.lists(st.integers(0, 2**64), min_size=40, max_size=80, unique=True)
# Shrinking replays a whole game for each try, and would outlast the test's timeout.
briefly = settings(
    phases=[Phase.generate], max_examples=7, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def run(coroutine):
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(coroutine)


@contextlib.asynccontextmanager
async def game():
    with tempfile.TemporaryDirectory() as folder:
        async with Host(Path(folder) / "data") as host:
            table = await host.table()
            await random_play.set_up(table)
            yield host, table


async def play(table, seed):
    """Send one random command, and return its result if it had one."""
    documents = await table.gm.documents()
    seat, method, params = random_play.draw_command(seed, documents, table.gm.entries[-1]["seq"])
    reply = await (await getattr(table, seat).send(method, **params))
    note(f"{seat}: {method} {params} -> {kind_of(reply) or reply['result']['seq']}")
    assert kind_of(reply) not in ("plugin_failed", "unavailable", "unknown_method"), reply
    if kind_of(reply):
        assert await table.gm.documents() == documents
    return reply.get("result")


async def views(table):
    return [await peer.documents() for peer in table.everyone]


@briefly
@given(seeds)
def test_undo_restores_every_view_and_undoing_the_undo_brings_it_back(seeds):
    async def check():
        async with game() as (_, table):
            before = await views(table)
            for seed in seeds:
                if result := await play(table, seed):
                    after = await views(table)
                    undone = await table.gm.call("log.undo", seq=result["seq"])
                    assert await views(table) == before
                    await table.gm.call("log.undo", seq=undone["seq"])
                    assert await views(table) == after
                    before = after

    run(check())


@briefly
@given(seeds)
def test_a_snapshot_plus_later_changes_is_the_later_snapshot_for_every_seat(seeds):
    async def check():
        async with game() as (_, table):
            before = await views(table)
            for seed in seeds:
                seen = [len(peer.entries) for peer in table.everyone]
                await play(table, seed)
                after = await views(table)
                for peer, count, old, new in zip(table.everyone, seen, before, after, strict=True):
                    assert applied(old, peer.entries[count:]) == new
                before = after

    run(check())


@briefly
@given(seeds)
def test_the_log_the_stored_documents_and_a_restart_all_agree_with_live_play(seeds):
    async def check():
        async with game() as (host, table):
            for seed in seeds:
                await play(table, seed)
            live, log, rebuilt = host.campaign("test").journal.state, host.store.log("test"), State()
            for commit in log.between(0, live.seq):
                commit.apply_to(rebuilt)
            assert dict(rebuilt) == dict(log.state()) == dict(live)
            before = await views(table)
            await host.restart()
            for old, view in zip(table.everyone, before, strict=True):
                new = await host.join(old.welcome["seat"], since=0)
                assert await new.documents() == applied({}, old.entries) == view
                assert await whole_log(new) == new.entries == old.entries

    run(check())


@briefly
@given(seeds)
def test_a_character_that_stays_hidden_is_never_named_to_anyone_but_gms(seeds):
    async def check():
        async with game() as (host, table):
            for seed in seeds:
                await play(table, seed)
            for peer in table.everyone:
                assert ("ghost" in (await all_told(host, peer)).lower()) == (peer is table.gm)

    run(check())
