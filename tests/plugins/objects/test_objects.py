from tests.plugins.helpers import conditions, hurt, marks, pick, shoot, victim
from tests.support.unchanged import refused, undoes

TON = 2000
# Locations, boxes in each, LAR, HAR and pounds.
ROWS = {
    "Nightstick": (1, 2, 1, 0, 2),
    "Baseball bat": (1, 4, 2, 0, 3),
    "Staff": (1, 4, 2, 0, 3),
    "Knife": (1, 3, 0, 1, 1),
    "Sword": (1, 4, 3, 0, 3),
    "Pistol": (1, 5, 4, 0, 6),
    "Rifle": (1, 6, 0, 4, 10),
    "Bicycle": (1, 3, 0, 2, 22),
    "Small Car": (4, 4, 3, 0, 2 * TON),
    "Minivan": (4, 5, 0, 3, 3.5 * TON),
    "Small truck": (4, 5, 3, 0, 4 * TON),
    "Helicopter": (5, 5, 3, 0, 4.2 * TON),
    "City bus": (6, 6, 3, 0, 8 * TON),
    "Tanker truck": (7, 6, 3, 0, 12 * TON),
    "Subway car": (6, 6, 3, 0, 13 * TON),
    "Fighter jet": (6, 5, 4, 0, 18 * TON),
    "Medium-size house": (10, 4, 2, 0, 30 * TON),
    "M1 Tank": (6, 10, 0, 5, 50 * TON),
    "Jumbo jet": (10, 5, 0, 3, 400 * TON),
}


async def test_each_row_has_its_parts_armour_and_weight(table):
    for number, (name, (locations, boxes, lar, har, weight)) in enumerate(ROWS.items()):
        await table.create(f"o{number}", "object", object=name)
        sheet = await table.gm.sheet(f"o{number}")
        assert [at["boxes"] for at in sheet["wounds"].values()] == [boxes] * locations
        assert ([pick(each, "lar", "har") for each in sheet["armor"]], sheet["weight"]) == ([(lar, har)], weight)


async def test_the_ten_heights_reach_every_part(table):
    for parts in (1, 4, 7, 10):
        await table.create(f"o{parts}", "object", locations=parts, boxes=30)
        for height in range(1, 11):
            await shoot(table, f"o{parts}", "large knife", 2, height)
        assert len(await marks(table, f"o{parts}")) == parts


async def test_armour_applies_and_an_object_is_destroyed_when_every_part_is_ruined(table):
    await table.create("car", "object", object="small car")
    await undoes(table, "ore.damage", target="car", weapon="sword", width=3, height=1)
    await shoot(table, "car", "sword", 3, 1)
    assert await marks(table, "car") == {"part_1": (3, 1)}
    for part in range(1, 5):
        assert "destroyed" not in await conditions(table, "car")
        await hurt(table, "car", f"part {part}", killing=4, ignore_armor=True)
    assert "destroyed" in await conditions(table, "car")
    assert not (await table.p1.sheet("car")).keys() & {"wounds", "armor", "boxes"}


async def test_an_object_cannot_act_or_change_its_frame(table):
    await table.create("car", "object", object="small car")
    assert "an object" in await refused(table, table.gm, "ore.attack", character="car", target=await victim(table))
    await refused(table, table.gm, "character.update", kind="invalid_params", character="car", boxes=9)
    new = {"id": "x", "name": "X", "system": "object", "object": "smal car"}
    assert "small_car" in await refused(table, table.gm, "character.create", kind="invalid_params", **new)


async def test_a_campaigns_own_object_burns_without_panic_until_nothing_is_left(host):
    table = await host.table("[settings.ore.objects.crate]\nlocations = 2\nboxes = 3")
    await table.create("crate", "object", object="crate")
    result = await shoot(table, "crate", "plasma pistol", 2, 1)
    assert await table.gm.events(result, "ore.rolled") == []
    await table.gm.call("clock.advance", minutes=1)
    assert await conditions(table, "crate") & {"burning", "destroyed"} == {"destroyed"}
