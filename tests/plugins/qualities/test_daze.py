from tests.plugins.helpers import conditions, hurt, shoot, victim
from tests.support.unchanged import undoes


async def dice(table, id):
    return len((await table.gm.call("ore.roll", character=id, stat="mind"))["faces"])


async def test_daze_costs_width_in_dice_for_width_in_rounds_and_the_worst_counts(table):
    id = await victim(table, stats={"mind": 8})
    result = await shoot(table, id, "taser", 3, 7)
    assert await table.p1.events(result, "daze.began") == [{"target": id, "width": 3, "chemical": False}]
    await table.gm.call("clock.advance", rounds=2)
    await shoot(table, id, "taser", 2, 7)
    seen = [await dice(table, id)]
    for _ in range(2):
        await table.gm.call("clock.advance", rounds=1)
        seen.append(await dice(table, id))
    assert (seen, await conditions(table, id)) == ([5, 6, 8], set())


async def test_a_chemical_lasts_minutes(host):
    table = await host.table('[settings.ore.weapons.mace]\ndamage = "1 S"\ndaze = true\nchemical = true')
    id = await victim(table, stats={"mind": 8})
    await shoot(table, id, "mace", 2, 10)
    await table.gm.call("clock.advance", minutes=1, rounds=29)
    assert await dice(table, id) == 6
    await table.gm.call("clock.advance", rounds=1)
    assert await dice(table, id) == 8


async def test_har_narrows_a_daze_or_stops_it(table):
    id = await victim(table, stats={"mind": 8}, armor={"har": 1})
    await shoot(table, id, "taser", 2, 7)
    assert await dice(table, id) == 8
    await shoot(table, id, "taser", 3, 7)
    assert await dice(table, id) == 6


async def test_the_dead_are_not_dazed_and_a_daze_can_be_undone(table):
    id = await victim(table)
    await undoes(table, "ore.damage", target=id, weapon="taser", width=2, height=7)
    await hurt(table, id, "head", killing=4)
    await shoot(table, id, "taser", 2, 7)
    assert await conditions(table, id) == {"dead"}
