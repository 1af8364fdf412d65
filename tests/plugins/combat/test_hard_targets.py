"""Maneuvers against heavy armour, groups and objects."""

import pytest

from tests.plugins.combat.arena import hit
from tests.plugins.helpers import conditions, marks, pick

HOLDS = ["choke", "daze", "disarm", "knockdown", "shove", "wrestle"]


@pytest.mark.parametrize("maneuver", HOLDS)
async def test_a_maneuver_that_har_brings_below_width_2_does_nothing(arena, maneuver):
    await arena.edit("thug", armor={"har": 1}, weapons=["knife"])
    result = await arena.play(ann=(hit("thug", maneuver), (2, 10 if maneuver == "choke" else 6)))
    assert await arena.outcomes(result) == [("ann", "failed")]
    assert (await conditions(arena.table, "thug"), await marks(arena.table, "thug")) == (set(), {})


async def test_a_daze_has_the_width_that_har_leaves(arena):
    await arena.edit("thug", armor={"har": 2})
    result = await arena.play(ann=(hit("thug", "daze", "powerful"), (4, 7)))
    assert [each["width"] for each in await arena.gm.events(result, "daze.began")] == [3]


@pytest.mark.parametrize("maneuver", HOLDS)
async def test_a_maneuver_takes_one_minion_out_and_is_refused_against_an_object(arena, maneuver):
    await arena.table.create("mob", "minions", count=4, armor={"lar": 2})
    await arena.table.create("van", "object")
    await arena.alone("ann", hit("mob", maneuver), dice=[5, 5, 1])
    assert pick(await arena.gm.sheet("mob"), "count", "conditions") == (3, [])
    await arena.refuses("is an object", "combat.act", character="ann", **hit("van", maneuver))


async def test_a_defeated_group_lets_go_and_loses_contests(arena):
    await arena.table.create("mob", "minions", count=4)
    await arena.alone("mob", hit("ann", "choke"), dice=[10, 1])
    assert await conditions(arena.table, "ann") == {"choking"}
    await arena.gm.call("area.blast", caught=["mob"], area="5d")
    assert await conditions(arena.table, "ann") == set()
    await arena.edit("ann", stats={"charm": 3})
    result = await arena.alone("ann", {"action": "feint", "target": "mob"}, dice=[1, 1])
    assert await arena.outcomes(result) == [("ann", "succeeded")]
