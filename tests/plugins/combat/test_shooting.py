import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import hurt, marks, sets


def shot(**more):
    return hit("thug", weapon="pistol", **more)


async def test_range_sniping_and_movement_change_the_pool(arena):
    for plan, dice in [
        (shot(range="close and stationary"), 6),
        (shot(range="close"), 5),
        (shot(range="medium"), 4),
        (shot(range="long"), 3),
        (shot(sniping=True), 5),
        (shot(target_moving=True), 3),
        (shot(bonus=3, penalty=1), 6),
        (hit("thug", running=True), 3),
    ]:
        assert await arena.pool("ann", plan) == dice, plan


@pytest.mark.parametrize("more", [{"range": "extreme"}, {"running": True}])
async def test_extreme_range_and_shooting_on_the_run_gobble_a_die(arena, more):
    assert sets(await arena.alone("ann", shot(**more), [9, 9, 2, 2])) == [(2, 2)]


async def test_a_campaign_adds_a_range(host):
    arena = await Arena.open(host, "[settings.combat.ranges.point_blank]\ndice = 3")
    assert await arena.pool("ann", shot(range="point blank")) == 7


async def test_a_target_that_declared_a_move_is_a_moving_target(arena):
    await arena.declare(ann=shot(), thug=act("move"))
    assert len((await arena.p1.call("combat.roll", character="ann"))["faces"]) == 3


async def test_a_hurt_leg_halves_a_move_and_two_forbid_it(arena):
    await hurt(arena.table, "ann", "left_leg", shock=5)
    assert "7.5 yards" in str(await arena.gm.entry(await arena.alone("ann", act("move"))))
    await hurt(arena.table, "ann", "right_leg", shock=5)
    await arena.refuses("no good leg", "combat.act", character="ann", action="move")


async def test_aiming_adds_a_die_a_round_up_to_two_for_one_shot_at_that_target(arena):
    for dice in (5, 6, 6):
        await arena.alone("ann", act("aim", "thug"))
        assert await arena.pool("ann", shot()) == dice
    assert await arena.pool("ann", hit("bob", weapon="pistol")) == 4
    await arena.alone("ann", shot(), [1, 2, 3, 4, 5, 6])
    assert await arena.pool("ann", shot()) == 4


async def test_a_wound_spoils_the_aim(arena):
    await arena.alone("ann", act("aim", "thug"))
    await hurt(arena.table, "ann", "torso", shock=1)
    assert await arena.pool("ann", shot()) == 4


@pytest.mark.parametrize(("on_top", "dice"), [("true", 7), ("false", 6)])
async def test_the_snipers_die_is_on_top_of_aiming(host, on_top, dice):
    arena = await Arena.open(host, f"[settings.combat]\nsniper_die_on_top = {on_top}")
    await arena.alone("ann", act("aim", "thug"))
    await arena.alone("ann", act("aim", "thug"))
    assert await arena.pool("ann", shot(sniping=True)) == dice


async def test_an_attack_names_cover_and_what_it_hides(arena):
    wall = {"name": "sandbags", "covers": ["leg"]}
    await arena.alone("ann", shot(cover=wall), [1, 1, 1, 2])
    await arena.alone("ann", shot(cover=wall), [7, 7, 1, 2])
    assert await marks(arena.table, "thug") == {"torso": (2, 2)}


SUPPRESS = act("suppress", "ann", weapon="smg", more_targets=["bob"])


@pytest.mark.parametrize(("toml", "width"), [("", 2), ("[settings.combat]\nsuppression_width = 3", 3)])
async def test_suppressing_fire_hits_whoever_acts_and_matches_a_face(host, toml, width):
    arena = await Arena.open(host, toml)
    await arena.declare(thug=SUPPRESS, ann=act("move"), bob=act("move"))
    await arena.next(dice=[8, 5, 3, 2, 1])
    await arena.next(dice=[8, 9])
    assert await marks(arena.table, "ann") == {"torso": (width, width)}
    assert await marks(arena.table, "bob") == {}


async def test_suppressing_fire_spares_those_in_cover_and_those_passed_over(arena):
    await arena.declare(thug=SUPPRESS, ann=act("cover", cover="car door"), bob=act("move"))
    await arena.gm.call("combat.skip", character="bob")
    await arena.next()
    assert await arena.outcomes(await arena.next()) == [("ann", "succeeded"), ("thug", "succeeded")]


async def test_suppressing_fire_fails_if_the_gun_ran_dry_before_the_roll(host):
    arena = await Arena.open(host, '[settings.ore.weapons.burp_gun]\ndamage = "W in SK"\nspray = 3\ncapacity = 30')
    await arena.declare(thug={**SUPPRESS, "weapon": "burp_gun"})
    await arena.edit("thug", ammunition={"burp_gun": 0})
    await arena.next()
    assert await arena.outcomes(await arena.next()) == [("thug", "failed")]


async def test_a_power_moves_or_defends_only_if_it_is_made_to(arena):
    flight, shield = {"dice": "5d", "useful": 1, "capacities": ["speed"]}, {"dice": "5d", "defends": 1}
    await arena.edit("ann", powers={"flight": flight, "shield": shield})
    assert "32 yards" in str(await arena.gm.entry(await arena.alone("ann", act("move", power="flight"))))
    await arena.refuses("no speed", "combat.act", character="ann", action="move", power="shield")
    await arena.refuses("no Defends", "combat.act", character="ann", action="defend", power="flight")
