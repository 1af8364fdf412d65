import pytest

from tests.plugins.combat.arena import hit
from tests.plugins.helpers import hurt, marks, sets


async def test_a_fighter_hurt_before_acting_loses_a_die_from_the_tallest_set(arena):
    result = await arena.play(ann=(hit("thug"), (4, 7)), thug=(hit("ann"), (3, 1), (2, 10)))
    assert await arena.p1.events(result, "combat.die_lost") == [{"character": "thug", "height": 10}]
    assert await marks(arena.table, "ann") == {"left_leg": (3, 0)}


@pytest.mark.parametrize(("command", "outcome"), [(5, "failed"), (6, "succeeded")])
async def test_six_dice_of_command_keep_the_die(arena, command, outcome):
    await arena.edit("thug", stats={"command": command})
    result = await arena.play(ann=(hit("thug"), (3, 7)), thug=(hit("ann"), (2, 9)))
    assert ("thug", outcome) in await arena.outcomes(result)


async def test_a_blow_that_armour_stops_costs_no_die(arena):
    await arena.edit("thug", armor={"har": 2})
    result = await arena.play(ann=(hit("thug"), (3, 7)), thug=(hit("ann"), (2, 9)))
    assert ("thug", "succeeded") in await arena.outcomes(result)


async def test_a_wound_before_the_roll_gobbles_a_die_in_that_round_only(arena):
    await arena.declare(ann=hit("thug"))
    await hurt(arena.table, "ann", "torso", shock=1)
    assert sets(await arena.gm.call("combat.roll", character="ann", dice=[9, 9, 2, 2])) == [(2, 2)]
    await arena.next()
    await arena.next()
    await arena.declare(ann=hit("thug"))
    assert sets(await arena.gm.call("combat.roll", character="ann", dice=[9, 9, 2, 2])) == [(2, 9), (2, 2)]


async def test_a_wound_while_a_wiggle_die_waits_still_costs_a_die(arena):
    await arena.edit("ann", stats={"body": "3d+1wd"})
    await arena.declare(ann=hit("thug"))
    rolled = await arena.gm.call("combat.roll", character="ann", dice=[7, 7, 1])
    await hurt(arena.table, "ann", "torso", shock=1)
    await arena.gm.call("choice.answer", choice=rolled["choice"], answer=[7])
    await arena.next()
    await arena.next()
    assert await marks(arena.table, "thug") == {"torso": (2, 0)}


async def test_a_fighter_knocked_out_first_does_not_act(arena):
    result = await arena.play(ann=(hit("thug"), (4, 10)), thug=(hit("ann"), (3, 7)))
    assert await arena.outcomes(result) == [("ann", "succeeded"), ("thug", "lapsed")]
