"""The weapon, armour and location tables, under the names that the rules print."""

from tests.plugins.helpers import marks, pick, shoot, victim

# Shock and Killing at width 4, and Penetration.
WEAPONS = {
    "Fists and feet": (4, 0, 0),
    "Taser": (4, 0, 0),
    "Club": (5, 0, 0),
    "brass knuckles": (5, 0, 0),
    "Baseball bat": (6, 0, 0),
    "Knife": (4, 1, 0),
    "shovel": (4, 1, 0),
    "Large knife": (0, 4, 0),
    "Axe": (0, 5, 0),
    "spear": (0, 5, 0),
    "sword": (0, 5, 0),
    "Compound bow": (0, 5, 0),
    "Pistol": (4, 4, 0),
    "Submachine Gun": (4, 4, 0),
    "Shotgun": (5, 5, 0),
    "Carbine": (5, 5, 0),
    "Rifle": (6, 6, 0),
    "Assault Rifle": (6, 6, 0),
    "Machine Gun": (6, 6, 0),
    "Laser Pistol": (0, 6, 2),
    "Plasma Pistol": (5, 5, 1),
    "Hand grenade": (5, 5, 2),
    "Rocket-propelled grenade": (5, 5, 3),
    "Tank cannon": (10, 10, 5),
    "Field artillery": (11, 11, 6),
    "Bunker-buster bomb": (14, 14, 7),
}
LAR = {
    "Full body padding": 1,
    '1" wood door': 2,
    "Kevlar vest, Class I": 2,
    "Kevlar vest, Class II": 3,
    "Car door": 3,
    "Riot helmet": 3,
    '6" wood wall': 4,
    "Medieval plate mail": 4,
    'Kevlar vest with 1/4" steel plate, Class III': 4,
}
HAR = {
    'Kevlar vest with 1/2" steel plate, Class IV': 1,
    '2" concrete wall': 1,
    '12" wood wall': 1,
    '.25" aluminum': 1,
    "Car wheel well": 1,
    "Bulletproof glass": 1,
    "1' sandbags": 2,
    '8" concrete wall': 3,
    '.25" titanium': 2,
    '1" steel plate': 2,
    '2" steel plate': 3,
    "Light tank armor": 3,
    '4" steel plate': 4,
    "Heavy tank armor": 5,
    "10' earth": 5,
    "10' concrete bunker": 7,
    '16" steel vault door': 6,
    "3' steel vault door": 7,
    "The Hoover Dam": 8,
    "Neutron star (hardened)": 10,
}
BOXES = {"left_leg": 5, "right_leg": 5, "left_arm": 5, "right_arm": 5, "torso": 10, "head": 4}
BY_HEIGHT = ["left_leg", "right_leg", *["left_arm"] * 2, *["right_arm"] * 2, *["torso"] * 3, "head"]


async def direct(table, weapon, width, height, **sheet):
    result = await shoot(table, await victim(table, **sheet), weapon, width, height)
    return pick((await table.gm.events(result, "ore.damaged"))[0], "shock", "killing")


async def test_every_weapon_deals_its_damage(table):
    assert {name: await direct(table, name, 4, 8) for name in WEAPONS} == {n: row[:2] for n, row in WEAPONS.items()}


async def test_every_weapon_pierces_as_much_heavy_armour_as_its_penetration(table):
    for name, (shock, killing, penetration) in WEAPONS.items():
        assert await direct(table, name, 12 - penetration, 8, armor={"har": 8}) == (shock, killing), name


async def test_piano_wire_deals_one_killing_to_the_head(table):
    id = await victim(table)
    await shoot(table, id, "Piano wire", 4, 10)
    assert await marks(table, id) == {"head": (0, 1)}


async def test_every_armour_has_its_rating_where_it_is_worn(table):
    expected = {name: (1 + lar, 12 - lar) for name, lar in LAR.items()}
    expected |= {name: (12 - har, 12 - har) for name, har in HAR.items()}
    for name, harm in expected.items():
        heights = [8] if "vest" in name else [10] if "helmet" in name else [1, 4, 8, 10]
        for height in (1, 4, 8, 10):
            dealt = await direct(table, "pistol", 12, height, armor=name)
            assert dealt == (harm if height in heights else (12, 12)), (name, height)


async def test_every_height_hits_its_location(table):
    for height, location in enumerate(BY_HEIGHT, 1):
        id = await victim(table)
        await shoot(table, id, "fists", 2, height)
        assert await marks(table, id) == {location: (2, 0)}
    assert {name: at["boxes"] for name, at in (await table.gm.sheet(id))["wounds"].items()} == BOXES


async def test_a_campaign_can_add_and_change_rows(host):
    table = await host.table("""
        [settings.ore.weapons.railgun]
        damage = "W+4 in K"
        penetration = 3
        [settings.ore.weapons.pistol]
        damage = "W-1 in SK"
        [settings.ore.armor.force_field]
        har = 4
    """)
    assert await direct(table, "Railgun", 3, 8, armor="Force Field") == (0, 6)
    assert await direct(table, "pistol", 3, 8) == (2, 2)
    assert await direct(table, "rifle", 3, 8) == (5, 5)
