import pytest

from tests.plugins.helpers import pick, sets


async def test_all_sets_are_shown_widest_then_tallest_with_the_loose_dice_apart(table):
    result = await table.gm.call("ore.roll", pool=9, dice=[2, 9, 5, 2, 0, 9, 2, 5, 1])
    assert sets(result) == [(3, 2), (2, 9), (2, 5)]
    assert pick(result, "loose", "set") == ([10, 1], {"width": 3, "height": 2})


@pytest.mark.parametrize(
    ("dice", "difficulty", "height", "botch", "near_miss"),
    [
        ([2, 2, 2, 7, 7], 7, 7, False, False),
        ([2, 2, 2, 7, 7], 8, None, False, True),
        ([1, 1, 3], 2, None, False, True),
        ([1, 3, 5], 1, None, True, False),
        ([1, 3, 6], 1, None, False, False),
    ],
)
async def test_the_difficulty_is_the_least_height_that_counts(table, dice, difficulty, height, botch, near_miss):
    result = await table.gm.call("ore.roll", pool=len(dice), dice=dice, difficulty=difficulty)
    assert (result["set"] or {}).get("height") == height
    assert pick(result, "success", "botch", "near_miss") == (height is not None, botch, near_miss)


@pytest.mark.parametrize(
    ("setting", "pool", "bonus", "penalty", "expected"),
    [
        ("", "10d+2hd", 0, 2, (8, 2, 0)),
        ("trimming_cancels_penalties = false", "10d+2hd", 0, 2, (8, 0, 0)),
        ("", "10d+2hd", 0, 3, (8, 1, 0)),
        ("", "2d+2hd", 3, 1, (4, 2, 0)),
        ("", "2d+2hd", 1, 1, (2, 2, 0)),
        ("", "2d+2hd+2wd", 0, 1, (2, 1, 2)),
        ("", "2d+2hd+2wd", 0, 3, (1, 0, 2)),
        ("", "2d+2hd+2wd", 0, 5, (0, 0, 1)),
        ("", "2d+9hd+3wd", 0, 0, (0, 7, 3)),
        ("", "1hd+11wd", 0, 0, (0, 0, 10)),
        ("", "9d", 4, 0, (10, 0, 0)),
        ("", "2d", 0, 5, (0, 0, 0)),
        ("cap = 12", "14d", 0, 0, (12, 0, 0)),
    ],
)
async def test_the_cap_and_penalties_each_take_dice_in_their_own_order(host, setting, pool, bonus, penalty, expected):
    table = await host.table(f"[settings.ore]\n{setting}")
    normal, hard, wiggle = expected
    host.dice.script = [1] * 20
    answer = {"wiggle": [5] * wiggle} if wiggle else {}
    result = await table.p1.call("ore.roll", pool=pool, bonus=bonus, penalty=penalty, **answer)
    assert sorted(result["faces"]) == [1] * normal + [5] * wiggle + [10] * hard


async def test_a_character_rolls_a_stat_and_a_skill_together(host):
    table = await host.table('[settings.ore.skills]\nsailing = "sense"')
    await table.create("nova", "ore", stats={"mind": "3d+1hd", "sense": 1}, skills={"first_aid": 2, "sailing": 1})
    for params, normal, hard in (
        ({"stat": "Mind", "skill": "First Aid"}, 5, 1),
        ({"skill": "first-aid"}, 5, 1),
        ({"stat": "body", "skill": "first_aid"}, 4, 0),
        ({"stat": "mind", "skill": "juggling"}, 3, 1),
        ({"skill": "sailing"}, 2, 0),
    ):
        result = await table.gm.call("ore.roll", character="nova", dice=[1] * normal, **params)
        assert result["faces"] == [10] * hard + [1] * normal


async def test_typed_faces_are_checked_and_marked(host, table):
    result = await table.gm.call("ore.roll", pool="2d+1hd", dice=[0, 4])
    assert sets(result) == [(2, 10)]
    assert (await table.p1.entry(result))["by_hand"] is True
    assert not (await table.p1.entry(await table.gm.call("ore.roll", pool=2))).get("by_hand")
    for dice in ([4], [4, 4, 4], [4, 11]):
        await table.gm.fails("invalid_params", "ore.roll", pool="2d+1hd", dice=dice)
    await table.p1.fails("forbidden", "ore.roll", pool=2, dice=[4, 4])
