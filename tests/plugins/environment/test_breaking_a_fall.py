import pytest

from tests.plugins.helpers import hurt, marks
from tests.support.recovery import BODY, answer, party, refused

FALL = {"target": "nova", "yards": 8, "surface": "hard", "skill": "athletics"}
SET, PLACES = [6, 6], [10, 10, 10, 7]


async def test_a_failed_roll_takes_the_whole_fall(host):
    table = await party(host)
    await table.gm.call("environment.impact", **FALL, landing={"on_feet": True}, dice=[1, 2, 7, 7, 7, 7])
    assert await marks(table, "nova") == {**dict.fromkeys(BODY, (2, 0)), "torso": (2, 4)}


@pytest.mark.parametrize(
    ("landing", "expected"),
    [
        ({}, {"head": (2, 1), "torso": (1, 0)}),
        ({"move_from": "head", "move_to": "left arm"}, {"head": (1, 0), "torso": (1, 0), "left_arm": (1, 1)}),
        # 20 mph less a jump of 3 is row 3, so the fourth die is dropped.
        ({"on_feet": True}, {"head": (2, 0), "left_leg": (0, 1)}),
    ],
)
async def test_the_width_comes_off_each_location_and_can_be_moved_or_landed_on_the_feet(host, landing, expected):
    table = await party(host)
    await table.gm.call("environment.impact", **FALL, landing=landing, dice=SET + PLACES)
    assert await marks(table, "nova") == expected


@pytest.mark.parametrize(("body", "expected"), [(2, {"torso": (1, 0)}), (5, {})])
async def test_a_jump_longer_than_the_speed_means_no_damage_at_all(host, body, expected):
    table = await party(host, stats={"body": body})
    dice = [*SET, *range(1, body - 1), 7, 7]
    await table.gm.call("environment.impact", **{**FALL, "yards": 2}, landing={"on_feet": True}, dice=dice)
    assert await marks(table, "nova") == expected


async def test_the_owner_is_asked_how_to_land_once_the_damage_is_known(host):
    table = await party(host)
    result = await table.gm.call("environment.impact", **FALL, dice=SET + PLACES)
    assert await marks(table, "nova") == {}
    for wrong in ({"move_from": "head"}, {"move_from": "head", "move_to": "tail"}):
        await refused(table, table.p1, "choice.answer", "invalid_params", choice=result["choices"][0], answer=wrong)
    await answer(table.p1, result, {"move_from": "head", "move_to": "torso"})
    assert await marks(table, "nova") == {"head": (1, 0), "torso": (2, 1)}


async def test_nobody_lands_on_their_feet_in_a_crash_or_breaks_a_fall_unconscious(host):
    table = await party(host)
    crash = {**FALL, "yards": None, "mph": 20, "landing": {"on_feet": True}}
    assert "falling" in await refused(table, table.gm, "environment.impact", **crash)
    await hurt(table, "nova", "head", shock=4)
    assert "unconscious" in await refused(table, table.gm, "environment.impact", **FALL)
