import pytest

from tests.support.campaigns import plugin

BELL = """
    class Rang(Event):
        type = "bell.rang"
        note: str

    def ring(tx, note, to=EVERYONE):
        tx.emit(Rang(note=note), "It rings.", to=to)
"""
ECHO = """
    @command("bell.ring", role="player")
    def both(tx):
        ring(tx, "a")
        ring(tx, "b")

    @command("bell.muffle")
    def muffle(tx):
        ring(tx, "a", GMS)
        ring(tx, "b")

    @reaction(Rang)
    def echo(tx, event):
        if len(event.note) < 3:
            ring(tx, event.note + "!")
"""


async def notes(peer, result):
    return [each["note"] for each in await peer.events(result, "bell.rang")]


@pytest.fixture
async def table(host):
    return await host.table(plugins={"bell": plugin(BELL, ECHO)})


async def test_reactions_run_first_in_first_out_in_the_same_entry(table):
    assert await notes(table.overlay, await table.p1.call("bell.ring")) == ["a", "b", "a!", "b!", "a!!", "b!!"]


async def test_a_reaction_is_no_more_public_than_its_event(table):
    result = await table.gm.call("bell.muffle")
    assert await notes(table.p1, result) == ["b", "b!", "b!!"]
    assert len(await notes(table.gm, result)) == 6


@pytest.mark.parametrize(("visibility", "heard"), [("private", [6, 6, 0, 0]), ("blind", [6, 0, 0, 0])])
async def test_a_reaction_is_no_more_public_than_its_command(table, visibility, heard):
    result = await table.p1.call("bell.ring", visibility=visibility)
    assert [len(await notes(peer, result)) for peer in table.everyone] == heard


async def test_endless_reactions_fail_the_command(host):
    endless = """
        @reaction("ore.rolled", Rang)
        def again(tx, event):
            ring(tx, "again")
    """
    table = await host.table(plugins={"bell": plugin(BELL, endless)})
    message = await table.gm.fails("plugin_failed", "ore.roll", pool=2)
    assert "plugin bell" in message
    assert "limit" in message
    assert await table.gm.catch_up() == []
