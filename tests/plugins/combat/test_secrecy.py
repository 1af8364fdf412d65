import pytest

from tests.plugins.combat.arena import STATS, act, all_heard, hit
from tests.plugins.helpers import conditions, marks


async def test_a_hidden_fighter_goes_through_a_whole_fight_unheard_of(arena):
    await arena.table.create("ghost", "ore", hidden=True, stats={**STATS, "sense": 1})
    await arena.start("ghost")
    await arena.p1.call("combat.declare", character="ann", action="dodge")
    await arena.play(
        [1, 2, 3, 4], ghost=(hit("bob", "wrestle", also=[act("feint", "ann")]), (3, 7), (2, 5)), thug=(hit("ghost"),)
    )
    await arena.next()
    await arena.p2.fails("refused", "combat.release", target="ann")
    await arena.play(ghost=(act("block", "ann"), (3, 9)), thug=(hit("ann"), (2, 7)))
    for seat in (arena.p1, arena.p2, arena.overlay):
        assert len((await seat.call("combat.get"))["order"]) == 3
        documents = await seat.documents()
        assert sorted(value["place"] for (kind, _), value in documents.items() if kind == "combat.fighter") == [1, 2, 3]
    await arena.gm.call("combat.end")
    assert "pinned" in await conditions(arena.table, "bob")
    for seat in (arena.p1, arena.p2, arena.overlay):
        assert "ghost" not in await all_heard(seat)


async def test_others_see_a_non_party_fighter_act_and_not_its_plan_or_wounds(arena):
    result = await arena.play(ann=(hit("thug"), (2, 7)), thug=(hit("ann"), (3, 7)))
    for seat in (arena.p1, arena.overlay):
        assert await arena.outcomes(result, seat) == [("thug", "succeeded"), ("ann", "failed")]
        kinds = {kind for kind, _ in await seat.documents() if kind.startswith("combat.")}
        assert kinds == {"combat.round", "combat.fighter"}


async def test_a_disarm_does_not_give_away_the_targets_body(arena):
    await arena.edit("thug", stats={"body": 5})
    result = await arena.p1.call("combat.act", character="ann", **hit("thug", "disarm"))
    assert result["difficulty"] == 1


@pytest.mark.parametrize(("visibility", "roller_sees"), [("blind", False), ("private", True)])
async def test_the_sets_of_a_secret_roll_stay_secret_as_they_resolve(arena, host, visibility, roller_sees):
    await arena.declare(ann=hit("thug", also=[act("dodge")]), thug=hit("ann"), bob=hit("ann"))
    await arena.edit("ann", stats={"body": 7, "coordination": 7})
    host.dice.script = [9, 9, 9, 7, 7, 7]
    await arena.p1.call("combat.roll", character="ann", visibility=visibility)
    await arena.give("bob", (4, 1))
    await arena.give("thug", (2, 2), (2, 3))
    await arena.next()
    result = await arena.next()
    for seat, sees in ((arena.gm, True), (arena.p1, roller_sees), (arena.p2, False), (arena.overlay, False)):
        for type in ("combat.acted", "combat.die_lost", "combat.gobbled"):
            assert any(each["character"] == "ann" for each in await seat.events(result, type)) == sees, type
        assert ("bob", "succeeded") in await arena.outcomes(result, seat)


async def test_a_target_hidden_in_mid_round_is_attacked_in_secret(arena):
    await arena.declare(ann=hit("thug"))
    await arena.gm.call("character.hide", character="thug")
    for seat in (arena.p1, arena.overlay):
        await seat.catch_up()
        seat.received.clear()
    await arena.refuses("gone or out of sight", "combat.roll", arena.p1, character="ann")
    await arena.next(dice=[7, 7, 1, 2])
    await arena.next()
    assert await marks(arena.table, "thug") == {"torso": (2, 0)}
    for seat in (arena.p1, arena.overlay):
        assert "thug" not in await all_heard(seat)
