from tests.plugins.helpers import hurt, victim
from tests.support.unchanged import refused


async def test_a_filled_torso_costs_body_and_coordination_four_dice(table):
    id = await victim(table, stats={"body": 6, "coordination": 7, "mind": 6})
    await hurt(table, id, "torso", shock=10)
    for stat, dice in (("body", 2), ("coordination", 3), ("mind", 6)):
        assert len((await table.gm.call("ore.roll", character=id, stat=stat))["faces"]) == dice


async def test_a_useless_limb_refuses_what_needs_it(table):
    id, target = await victim(table), await victim(table)
    attack = {"character": id, "target": target}
    await hurt(table, id, "left arm", shock=5)
    assert "left arm" in await refused(table, table.gm, "ore.roll", character=id, stat="body", limb="Left Arm")
    assert "two good arms" in await refused(table, table.gm, "ore.attack", **attack, weapon="compound bow")
    assert (await table.gm.call("ore.attack", **attack, weapon="club", limb="right arm", dice=[1, 1]))["success"]
    await hurt(table, id, "right arm", killing=5)
    assert "a good arm" in await refused(table, table.gm, "ore.attack", **attack, weapon="club")
    assert (await table.gm.call("ore.attack", **attack, weapon="kick", dice=[2, 2]))["success"]


async def test_one_useless_leg_halves_running_and_two_stop_it(table):
    id, speeds = await victim(table), []
    for leg, shock in (("left leg", 4), ("left leg", 1), ("right leg", 5)):
        await hurt(table, id, leg, shock=shock)
        speeds.append((await table.gm.call("stats.get", character=id))["sprint"])
    assert speeds == [10, 5, 0]
