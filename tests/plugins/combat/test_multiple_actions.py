from tests.plugins.combat.arena import act, hit
from tests.plugins.helpers import hurt, marks

TWO_BLOWS = hit("thug", also=[hit("bob")])


async def test_several_actions_use_the_smallest_pool_less_a_die_for_each_extra(arena):
    await arena.edit("ann", stats={"body": 5, "coordination": 7})
    assert await arena.pool("ann", hit("thug", weapon="pistol", also=[hit("bob")])) == 4
    assert await arena.pool("ann", hit("thug", weapon="pistol", also=[hit("bob"), hit("bob")])) == 3


async def test_actions_take_the_best_sets_in_the_order_declared(arena):
    await arena.play(ann=(TWO_BLOWS, (3, 7), (2, 1)))
    assert await marks(arena.table, "thug") == {"torso": (3, 0)}
    assert await marks(arena.table, "bob") == {"left_leg": (2, 0)}


async def test_one_set_makes_only_one_action(arena):
    assert await arena.outcomes(await arena.play(ann=(TWO_BLOWS, (4, 7)))) == [("ann", "succeeded"), ("ann", "failed")]


async def test_a_player_assigns_the_sets(arena):
    await arena.ready(ann=(TWO_BLOWS, (3, 7), (2, 1)))
    for heights in ([7], [7, 7]):
        await arena.refuses("one set", "combat.assign", kind="invalid_params", character="ann", heights=heights)
    await arena.p1.call("combat.assign", character="ann", heights=[None, 7])
    await arena.next()
    assert await marks(arena.table, "thug") == {"left_leg": (2, 0)}
    assert await marks(arena.table, "bob") == {"torso": (3, 0)}


async def test_a_called_shot_that_is_assigned_nothing_still_goes_for_its_location(arena):
    await arena.ready(ann=(hit("thug", location="head", also=[hit("bob")]), (4, 7), (3, 1), (2, 10)))
    await arena.p1.call("combat.assign", character="ann", heights=[None, 1])
    await arena.next()
    assert await marks(arena.table, "thug") == {"head": (2, 0)}


async def test_a_spray_adds_its_dice_and_hits_with_every_set(arena):
    await arena.declare(ann=hit("thug", weapon="smg", spray=True, more_targets=["bob"]))
    await arena.next(dice=[7, 7, 7, 3, 3, 1, 1])
    await arena.next()
    assert await marks(arena.table, "thug") == {"torso": (3, 3), "left_leg": (2, 2)}
    assert await marks(arena.table, "bob") == {"left_arm": (2, 2)}


async def test_a_group_rolls_a_die_each_hits_with_every_set_and_loses_a_die_with_a_member(arena):
    await arena.table.create("mob", "minions", count=6, weapons=["large_knife"])
    await arena.start("mob")
    await arena.declare(mob=hit("ann", more_targets=["bob"]), ann=hit("mob"))
    await arena.give("ann", (3, 5))
    await arena.next(dice=[10, 10, 7, 7, 1, 1])
    await arena.next()
    assert (await arena.gm.sheet("mob"))["count"] == 5
    assert await marks(arena.table, "ann") == {"torso": (0, 2)}
    assert await marks(arena.table, "bob") == {"left_leg": (0, 2)}
    await arena.next()
    await arena.refuses("no stats or skills", "combat.declare", character="mob", action="dodge")


async def test_a_power_is_used_as_an_action(arena):
    await arena.edit("ann", powers={"mend": {"dice": "4d", "useful": 1, "heals": True}})
    await hurt(arena.table, "bob", "torso", shock=5)
    await arena.alone("ann", act("power", "bob", power="mend", location="torso"), [4, 4, 4, 1])
    assert await marks(arena.table, "bob") == {"torso": (2, 0)}


async def test_an_action_that_lapses_leaves_its_set_to_another(arena):
    both = hit("ann", weapon="sword", also=[hit("bob")])
    await arena.play(ann=(hit("thug", "disarm"), (3, 6)), thug=(both, (2, 7)))
    assert await marks(arena.table, "bob") == {"torso": (2, 0)}
