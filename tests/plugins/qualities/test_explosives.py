from tests.plugins.helpers import marks, pick, shoot, victim

CHARGE = """
[settings.ore.weapons.charge]
damage = "W in K"
penetration = 2
explosive = true
"""


async def worn(table, id):
    return [pick(layer, "lar", "har") for layer in (await table.gm.sheet(id))["armor"]]


async def test_an_explosive_destroys_only_the_ratings_that_it_brings_to_zero(table):
    for armor, left in (
        ({"lar": 2}, []),
        ({"lar": 3}, [(3, 0)]),
        ({"lar": 3, "har": 2}, [(3, 0)]),
        ({"lar": 1, "har": 3}, [(0, 3)]),
        ([{"har": 2}, {"har": 1}], [(0, 2), (0, 1)]),
        ({"har": 1, "hardened": True}, [(0, 1)]),
    ):
        id = await victim(table, armor=armor)
        result = await table.gm.call("area.blast", weapon="grenade", caught=[id], dice=[1, 2, 3])
        assert await worn(table, id) == left
        assert len(await table.gm.events(result, "armor.destroyed")) == (
            armor in ({"lar": 2}, {"lar": 3, "har": 2}, {"lar": 1, "har": 3})
        )


async def test_other_penetration_lasts_for_one_attack(table):
    id = await victim(table, armor={"lar": 2})
    await shoot(table, id, "laser pistol", 2, 8)
    assert (await marks(table, id), await worn(table, id)) == ({"torso": (0, 4)}, [(2, 0)])


async def test_an_explosive_with_no_area_destroys_only_what_it_hits(host):
    table = await host.table(CHARGE)
    id = await victim(table, armor=["kevlar vest", {"lar": 1, "covers": ["head"]}])
    await shoot(table, id, "charge", 2, 8)
    assert await worn(table, id) == [(1, 0)]


async def test_cover_that_stops_the_blast_saves_the_armour_behind_it(table):
    id = await victim(table, armor={"lar": 2, "har": 1})
    for cover in ("concrete bunker", {"har": 1, "hardened": True}):
        await table.gm.call("area.blast", weapon="grenade", caught=[id], cover=cover)
        assert (await marks(table, id), await worn(table, id)) == ({}, [(2, 1)])
    await table.gm.call("area.blast", weapon="grenade", caught=[id], cover="bulletproof glass")
    assert await worn(table, id) == []
