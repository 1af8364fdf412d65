import pytest

from tests.plugins.helpers import hurt, marks, shoot, victim


@pytest.mark.parametrize(
    ("weapon", "width", "height", "armor", "torso"),
    [
        ("rifle", 3, 7, [], (5, 5)),
        ("pistol", 3, 8, {"lar": 2}, (3, 1)),
        ("rifle", 3, 8, {"har": 1}, (4, 4)),
        ("rifle", 2, 8, {"har": 1}, None),
        ("laser pistol", 2, 8, {"lar": 3}, (1, 3)),
        ("club", 4, 8, {"lar": 1}, (1, 0)),
        ("pistol", 2, 8, {"lar": 4}, (3, 0)),
        ("rifle", 3, 8, {"har": 1, "lar": 2}, (3, 2)),
        ("laser pistol", 3, 8, {"har": 3, "lar": 3}, (1, 3)),
        ("laser pistol", 2, 8, {"lar": 3, "hardened": True}, (3, 1)),
        ("laser pistol", 2, 8, {"har": 1, "hardened": True}, None),
        ("laser pistol", 11, 8, "neutron star", None),
        ("laser pistol", 3, 8, [{"har": 1, "hardened": True}, {"har": 1}], (0, 4)),
    ],
)
async def test_penetration_heavy_armour_and_light_armour_apply_in_turn(table, weapon, width, height, armor, torso):
    id = await victim(table, armor=armor)
    await shoot(table, id, weapon, width, height)
    assert await marks(table, id) == ({"torso": torso} if torso else {})


async def test_light_armour_that_is_pierced_through_leaves_shock_alone_for_that_hit_only(table):
    id = await victim(table, armor={"lar": 2})
    await shoot(table, id, "club", 3, 3, penetration=2)
    await shoot(table, id, "club", 3, 5)
    assert await marks(table, id) == {"left_arm": (4, 0), "right_arm": (1, 0)}


@pytest.mark.parametrize(
    ("setting", "rating", "torso"),
    [
        ("", "har", (2, 2)),
        ('har_layers = "highest"', "har", (3, 3)),
        ("", "lar", (3, 3)),
        ('lar_layers = "sum"', "lar", (4, 2)),
    ],
)
async def test_layers_and_cover_stack_as_the_campaign_says(host, setting, rating, torso):
    table = await host.table(f"[settings.ore]\n{setting}")
    layered, covered = await victim(table, armor=[{rating: 1}, {rating: 2}]), await victim(table, armor={rating: 1})
    await shoot(table, layered, "pistol", 5, 8)
    await shoot(table, covered, "pistol", 5, 8, cover={rating: 2})
    assert await marks(table, layered) == await marks(table, covered) == {"torso": torso}


async def test_cover_protects_only_the_locations_that_it_hides(table):
    id = await victim(table)
    for height in (1, 2, 3, 8):
        await shoot(table, id, "fists", 3, height, cover={"name": "1' sandbags", "covers": ["leg", "Torso"]})
    assert await marks(table, id) == {"left_arm": (3, 0)}


@pytest.mark.parametrize(
    ("armor", "params", "expected"),
    [
        ({"lar": 1}, {}, {"torso": (2, 2)}),
        ({"har": 1}, {}, {}),
        ({"har": 1}, {"penetration": 1}, {"torso": (4, 3)}),
        ({"har": 1, "lar": 1}, {"ignore_armor": True}, {"torso": (4, 3)}),
    ],
)
async def test_armour_also_meets_damage_that_has_no_width(table, armor, params, expected):
    id = await victim(table, armor=armor)
    await hurt(table, id, "torso", 4, 3, **params)
    assert await marks(table, id) == expected
