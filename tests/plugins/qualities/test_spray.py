from tests.plugins.helpers import marks, victim
from tests.support.unchanged import refused, undoes

UZI = '[settings.ore.weapons.uzi]\ndamage = "W in SK"\nspray = 3\ncapacity = 7'


async def test_spray_adds_its_dice_and_every_set_hits(table):
    ann, one, two = await victim(table, skills={"ranged weapon": 1}), await victim(table), await victim(table)
    burst = {"character": ann, "target": one, "more_targets": [two], "weapon": "submachine gun"}
    await table.gm.call("ore.attack", **burst, spray=True, dice=[8, 8, 3, 3, 1, 1])
    assert await marks(table, one) == {"torso": (2, 2), "left_leg": (2, 2)}
    assert await marks(table, two) == {"left_arm": (2, 2)}
    assert "ammunition" not in await table.p1.sheet(ann)
    assert (await table.gm.sheet(ann))["ammunition"] == {}
    assert "spray" in await refused(table, table.gm, "ore.attack", **burst)
    assert "no Spray" in await refused(table, table.gm, "ore.attack", **{**burst, "weapon": "rifle"}, spray=True)


async def test_a_burst_spends_a_round_for_each_die_and_a_shot_spends_one(host):
    table = await host.table(UZI)
    ann = await victim(table, owner="p1")
    shot = {"character": ann, "target": await victim(table, armor={"har": 9}), "weapon": "uzi"}
    assert "full" in await refused(table, table.p1, "weapon.reload", character=ann, weapon="uzi")
    await undoes(table, "ore.attack", **shot, spray=True)
    await table.p1.call("ore.attack", **shot, spray=True)
    assert (await table.p1.sheet(ann))["ammunition"] == {"uzi": 2}
    assert "takes 5" in await refused(table, table.p1, "ore.attack", **shot, spray=True)
    for _ in range(2):
        await table.p1.call("ore.attack", **shot)
    assert "has 0" in await refused(table, table.p1, "ore.attack", **shot)
    await refused(table, table.p2, "weapon.reload", kind="forbidden", character=ann, weapon="uzi")
    result = await table.p1.call("weapon.reload", character=ann, weapon="UZI")
    assert await table.p2.events(result, "weapon.reloaded") == [{"character": ann, "weapon": "uzi"}]
    await table.p1.call("ore.attack", **shot)
    assert (await table.p1.sheet(ann))["ammunition"] == {"uzi": 6}
