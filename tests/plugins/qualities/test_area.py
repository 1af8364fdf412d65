import json

import pytest

from tests.plugins.helpers import conditions, marks, shoot, victim
from tests.support.unchanged import refused, undoes

LOCATIONS = ("head", "torso", "left_arm", "right_arm", "left_leg", "right_leg")
SHAKEN = dict.fromkeys(LOCATIONS, (2, 0))
ROLLED = {
    "stick of dynamite": 2,
    "hand grenade": 3,
    "light antitank rocket": 4,
    "rocket-propelled grenade": 5,
    "tank cannon": 7,
    "heavy antitank rocket": 9,
    "artillery shell": 10,
}


async def test_each_area_weapon_rolls_its_dice_and_hard_dice_pass_the_cap(table):
    for weapon, dice in ROLLED.items():
        id = await victim(table)
        await table.gm.call("area.blast", weapon=weapon, caught=[id], dice=[8] * dice)
        assert (await marks(table, id))["torso"][1] >= dice
    for weapon, dice in (("low-yield neutron weapon", 10), ("10-megaton nuclear blast", 20)):
        id = await victim(table)
        result = await table.gm.call("area.blast", weapon=weapon, caught=[id])
        assert await table.gm.events(result, "area.rolled") == [{"target": id, "faces": [10] * dice}]
        assert "dead" in await conditions(table, id)


async def test_the_target_takes_the_hit_and_everyone_rolls_their_own_area_dice(table):
    target, near = await victim(table), await victim(table)
    await shoot(table, target, "hand grenade", 2, 7, caught=[near, target, near], dice=[1, 3, 4, 10, 9, 9])
    assert await marks(table, target) == {**SHAKEN, "torso": (5, 3), "left_leg": (2, 1), "left_arm": (2, 2)}
    assert await marks(table, near) == {**SHAKEN, "head": (2, 1), "torso": (2, 2)}


async def test_a_row_with_only_area_dice_has_no_direct_hit(table):
    id = await victim(table)
    await shoot(table, id, "dynamite", 4, 7, dice=[1, 2])
    assert await marks(table, id) == {**SHAKEN, "left_leg": (2, 1), "right_leg": (2, 1)}


async def test_lar_works_on_the_total_at_each_location_and_any_har_stops_it_all(table):
    padded, plated = await victim(table, armor={"lar": 2}), await victim(table, armor={"har": 1})
    await table.gm.call("area.blast", area="3d", caught=[padded, plated], dice=[7, 8, 9] * 2)
    assert await marks(table, padded) == {**dict.fromkeys(LOCATIONS, (1, 0)), "torso": (3, 1)}
    assert await marks(table, plated) == {}
    await table.gm.call("area.blast", area="1d", penetration=1, caught=[plated], dice=[1])
    assert await marks(table, plated) == {**SHAKEN, "left_leg": (2, 1)}


async def test_it_goes_off_even_when_har_stops_the_direct_hit(table):
    plated, near = await victim(table, armor={"har": 5}), await victim(table)
    await shoot(table, plated, "hand grenade", 2, 7, caught=[near], dice=[1, 1, 1, 7, 7, 7])
    assert (await marks(table, plated), await marks(table, near)) == ({}, {**SHAKEN, "torso": (2, 3)})


async def test_after_a_miss_the_gm_names_who_is_caught(host, table):
    await table.create("ann", "ore", owner="p1")
    target, near = await victim(table), await victim(table)
    host.dice.script += [3, 8]
    await table.p1.call("ore.attack", character="ann", target=target, weapon="grenade")
    assert not [key for key in await table.p1.documents() if key[0] == "choice"]
    [choice] = [id for kind, id in await table.gm.documents() if kind == "choice"]
    await refused(table, table.p1, "choice.answer", kind="forbidden", choice=choice, answer=[target])
    await refused(table, table.gm, "choice.answer", kind="not_found", choice=choice, answer=["nobody"])
    await table.gm.call("choice.answer", choice=choice, answer=[near], dice=[7, 7, 7])
    assert (await marks(table, target), await marks(table, near)) == ({}, {**SHAKEN, "torso": (2, 3)})


async def test_a_blast_tells_nothing_of_the_hidden_and_no_figures_of_strangers(table):
    await table.create("lurker", "ore", hidden=True)
    await table.create("guard", "ore", armor={"lar": 1})
    await table.create("ann", "ore", owner="p1")
    result = await table.gm.call("area.blast", weapon="grenade", caught=["lurker", "guard", "ann"], dice=[7, 1, 2] * 3)
    for peer in (table.p2, table.overlay):
        harmed = await peer.events(result, "ore.harmed")
        assert [(each["target"], "locations" in each) for each in harmed] == [("guard", False), ("ann", True)]
        assert await peer.events(result, "armor.destroyed") == []
        assert "lurker" not in json.dumps(peer.received).lower()
    throw = {"character": "ann", "target": "guard", "weapon": "grenade"}
    await refused(table, table.p1, "ore.attack", kind="not_found", **throw, caught=["lurker"])


@pytest.mark.parametrize("params", [{}, {"weapon": "pistol"}, {"weapon": "grenade", "area": 2}])
async def test_a_blast_needs_one_source_of_area_dice(table, params):
    await refused(table, table.gm, "area.blast", kind="invalid_params", caught=[await victim(table)], **params)


async def test_a_blast_is_for_gms_and_ore_targets_and_can_be_undone(table):
    id = await victim(table, armor="kevlar vest")
    await table.create("pat", "percentile")
    await refused(table, table.p1, "area.blast", kind="forbidden", area=2, caught=[id])
    assert "Unknown Armies" in await refused(table, table.gm, "area.blast", area=2, caught=[id, "pat"])
    await undoes(table, "area.blast", weapon="grenade", caught=[id])
