"""An undo in or after a fight leaves a state that play could reach, or is a conflict that offers the rewind."""

import pytest

from tests.plugins.combat.arena import Arena, hit


async def conflict(gm, done):
    """Undo what must be a conflict, and return the entries in its way."""
    before = await gm.documents()
    data = (await (await gm.send("log.undo", seq=done["seq"])))["error"]["data"]
    assert (data["kind"], data["rewind"]) == ("conflict", done["seq"])
    assert await gm.documents() == before
    return data["entries"]


async def stray_hit(gm):
    return await gm.call("ore.damage", target="bob", weapon="fists", width=2, height=8)


async def test_a_hit_cannot_be_undone_from_under_the_roll_that_it_cost_a_die(host):
    arena = await Arena.open(host)
    await arena.declare(bob=hit("thug"))
    gm, before = arena.gm, await arena.gm.documents()
    struck = await stray_hit(gm)
    rolled = await gm.call("combat.roll", character="bob", dice=[5, 5, 1, 2])
    assert await conflict(gm, struck) == [rolled["seq"]]
    await gm.call("log.undo", seq=rolled["seq"])
    await gm.call("log.undo", seq=struck["seq"])
    assert await gm.documents() == before


async def test_undoing_a_hit_after_the_roll_gives_the_die_back_until_the_action_resolves(host):
    arena = await Arena.open(host)
    await arena.ready(bob=(hit("thug"), (2, 5)))
    gm, before = arena.gm, await arena.gm.documents()
    struck = await stray_hit(gm)
    assert (await gm.documents())["combat.plan", "bob"]["sets"] == []
    await gm.call("ore.roll", pool=2)
    await gm.call("log.undo", seq=struck["seq"])
    assert await gm.documents() == before
    struck, resolved = await stray_hit(gm), await arena.next()
    assert await conflict(gm, struck) == [resolved["seq"]]


async def test_a_phase_cannot_be_undone_from_under_its_rolls(host):
    arena = await Arena.open(host)
    await arena.start()
    await arena.gm.call("combat.declare", character="bob", **hit("thug"))
    began, rolled = await arena.next(), await arena.gm.call("combat.roll", character="bob")
    assert await conflict(arena.gm, began) == [rolled["seq"]]


@pytest.mark.parametrize(("fight", "system"), [("combat", "ore"), ("turns", "percentile")])
async def test_a_deleted_fighter_comes_back_only_to_a_fight_that_still_runs(table, fight, system):
    gm = table.gm
    for id in "ab":
        await table.create(id, system)
    await gm.call(f"{fight}.start", characters=["a", "b"])
    before = await gm.documents()
    deleted, ended = await gm.call("character.delete", character="b"), await gm.call(f"{fight}.end")
    assert await conflict(gm, deleted) == [ended["seq"]]
    await gm.call("log.undo", seq=ended["seq"])
    await gm.call("log.undo", seq=deleted["seq"])
    assert await gm.documents() == before


@pytest.mark.parametrize(("fight", "system"), [("combat", "ore"), ("turns", "percentile")])
async def test_a_fighters_creation_can_be_undone_like_a_delete(table, fight, system):
    await table.create("a", system)
    await table.create("b", system)
    await table.gm.call(f"{fight}.start", characters=["a", "b"])
    await table.gm.call("log.undo", seq=2)
    assert len((await table.gm.call(f"{fight}.get"))["order"]) == 1


async def test_a_player_who_may_undo_is_not_told_of_a_hidden_fighter(host):
    table = await host.table('open_methods = ["log.undo"]')
    await table.create("ann", "ore")
    await table.create("ghost", "ore", hidden=True)
    started = await table.gm.call("combat.start", characters=["ann"])
    await table.gm.call("combat.join", characters=["ghost"])
    assert "Ghost" in await table.gm.fails("conflict", "log.undo", seq=started["seq"])
    assert "ghost" not in (await table.p1.fails("conflict", "log.undo", seq=started["seq"])).lower()


async def test_an_entry_that_a_rewind_took_back_cannot_take_back_the_same_play_made_again(table):
    first = await table.gm.call("clock.advance", rounds=1)
    await table.gm.call("log.rewind", seq=first["seq"])
    await table.gm.call("clock.advance", rounds=1)
    assert "rewind" in await table.gm.fails("conflict", "log.undo", seq=first["seq"])


async def test_undoing_a_rewind_of_private_rolls_tells_each_roller(table):
    first, _ = [await seat.call("ore.roll", pool=2, visibility="private") for seat in (table.p1, table.p2)]
    rewind = await table.gm.call("log.rewind", seq=first["seq"])
    undo = await table.gm.call("log.undo", seq=rewind["seq"])
    for seat in (table.p1, table.p2):
        assert await seat.events(undo, "log.undone") == [{"seq": rewind["seq"], "entries": [rewind["seq"]]}]


async def test_a_plugin_objects_to_an_undo(host):
    source = """
        from vtt_bridge.api import Conflict, hook
        @hook
        def after_undo(tx, before):
            if before.subject("ann") and not tx.subject("ann"):
                raise Conflict("Ann is in the prophecy")
    """
    table = await host.table(plugins={"fate": source})
    made = await table.create("ann", "ore")
    await table.create("bob", "ore")
    assert "prophecy" in await table.gm.fails("conflict", "log.undo", seq=made["seq"])
