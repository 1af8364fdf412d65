import pytest

from tests.plugins.combat.arena import Arena, hit


async def yards(arena, weapon="fists"):
    """Of a hit at 2×7."""
    result = await arena.play(ann=(hit("thug", weapon=weapon), (2, 7)))
    return [each["yards"] for each in await arena.p1.events(result, "combat.knocked_back")]


@pytest.mark.parametrize(
    ("body", "weight", "thrown"),
    [
        (5, None, []),
        (6, None, [2]),
        (7, None, [2 + 2]),
        (8, None, [4 + 4]),
        (8, 399, [8]),
        (8, 400, [8 - 2]),
        (8, 800, [8 - 4]),
        (8, 50, [8 + 2]),
        (8, 25, [8 + 4]),
        (6, 3200, []),
    ],
)
async def test_a_strong_blow_throws_its_target_by_damage_dice_and_weight(arena, body, weight, thrown):
    await arena.edit("ann", stats={"body": body})
    await arena.edit("thug", armor={"lar": 4}, **({"weight": weight} if weight else {}))
    assert await yards(arena) == thrown


@pytest.mark.parametrize(
    ("more", "thrown"),
    [({}, [4]), ({"boosters": 2}, [4 + 12]), ({"doublings": 3}, [4 + 6]), ({"capacities": ["range"]}, [])],
)
async def test_a_power_with_mass_throws_its_target(arena, more, thrown):
    await arena.edit("ann", powers={"ram": {"dice": "6d", "attacks": 1, "capacities": ["mass"], **more}})
    assert await yards(arena, "ram") == thrown


@pytest.mark.parametrize(
    ("line", "thrown"), [("knockback_yards = 0", []), ("knockback_yards = 3", [6]), ("person_weight = 50", [4])]
)
async def test_a_campaign_tunes_knockback(host, line, thrown):
    arena = await Arena.open(host, f"[settings.combat]\n{line}")
    await arena.edit("ann", stats={"body": 6})
    assert await yards(arena) == thrown
