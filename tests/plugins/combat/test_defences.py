import pytest

from tests.plugins.combat.arena import Arena, act, hit
from tests.plugins.helpers import marks, pick


@pytest.mark.parametrize("kind", ["dodge", "block"])
@pytest.mark.parametrize(
    ("attack", "outcome"), [((2, 6), "stopped"), ((2, 7), "stopped"), ((3, 6), "succeeded"), ((2, 8), "succeeded")]
)
async def test_a_defence_of_two_sevens_stops_what_is_no_wider_and_no_taller(arena, kind, attack, outcome):
    result = await arena.play(ann=(act(kind), (2, 7)), thug=(hit("ann"), attack))
    assert ("thug", outcome) in await arena.outcomes(result)
    assert bool(await marks(arena.table, "ann")) == (outcome == "succeeded")


async def test_gobble_dice_are_shared_among_attacks_until_they_run_out(arena):
    result = await arena.play(ann=(act("dodge"), (3, 9)), bob=(hit("ann"), (3, 8)), thug=(hit("ann"), (3, 7)))
    gobbled = await arena.p1.events(result, "combat.gobbled")
    assert [pick(each, "attacker", "dice") for each in gobbled] == [("bob", 2), ("thug", 1)]
    assert await marks(arena.table, "ann") == {"torso": (2, 0)}


@pytest.mark.parametrize(
    ("toml", "coordination", "wounds"),
    [("", 5, {"right_arm": (2, 2)}), ("", 6, {}), ("[settings.combat]\ngunfire_needs_speed = false", 2, {})],
)
async def test_dodging_gunfire_takes_six_dice_of_coordination(host, toml, coordination, wounds):
    arena = await Arena.open(host, toml)
    await arena.edit("ann", stats={"coordination": coordination})
    await arena.play(ann=(act("dodge"), (2, 7)), thug=(hit("ann", weapon="pistol"), (2, 6)))
    assert await marks(arena.table, "ann") == wounds


async def test_a_defends_power_stops_gunfire_with_a_die_more_for_each_extra_level(arena):
    await arena.edit("ann", powers={"shield": {"dice": "5d", "defends": 2}})
    shot = hit("ann", weapon="pistol")
    await arena.declare(ann=act("defend", power="shield"), bob=shot, thug=shot)
    await arena.gm.call("combat.roll", character="ann", dice=[9, 9, 9, 1, 2])
    await arena.give("bob", (3, 8))
    await arena.give("thug", (3, 7))
    await arena.next()
    assert await arena.outcomes(await arena.next()) == [("ann", "succeeded"), ("bob", "stopped"), ("thug", "stopped")]


async def test_a_block_can_protect_another_and_a_dodge_cannot(arena):
    result = await arena.play(ann=(act("block", "bob"), (2, 7)), thug=(hit("bob"), (2, 6)))
    assert ("thug", "stopped") in await arena.outcomes(result)
    await arena.next()
    await arena.refuses("only the one who dodges", "combat.declare", character="ann", **act("dodge", "bob"))


async def test_an_attack_that_is_stopped_falls_back_on_a_spare_set(arena):
    await arena.play(ann=(act("dodge"), (3, 5)), thug=(hit("ann"), (3, 4), (2, 9)))
    assert await marks(arena.table, "ann") == {"torso": (2, 0)}


async def test_cover_is_armour_against_shots_and_not_against_blows(arena):
    await arena.play(
        ann=(act("cover", cover="car door"),), bob=(hit("ann"), (2, 1)), thug=(hit("ann", weapon="pistol"), (3, 8))
    )
    assert await marks(arena.table, "ann") == {"torso": (4, 0), "left_leg": (2, 0)}
