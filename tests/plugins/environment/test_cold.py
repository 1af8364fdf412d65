import pytest

from tests.plugins.helpers import marks
from tests.support.recovery import DAY, HOUR, LIMBS, MINUTE, party, refused, types


async def checks(table, seconds, dice=None):
    result = await table.gm.call("clock.advance", seconds=seconds, **({"dice": dice} if dice else {}))
    return (await types(table.gm, result)).count("ore.rolled")


@pytest.mark.parametrize(
    ("shelter", "wet", "unit"),
    [
        ("ordinary clothes", False, MINUTE),
        ("cold-weather gear", False, HOUR),
        ("unheated shelter", False, DAY),
        ("clothes", True, 2),
        ("gear", True, MINUTE),
        ("shelter", True, HOUR),
        ("igloo", False, DAY),
    ],
)
async def test_freezing_intervals_are_body_units_long_and_being_wet_drops_the_unit(host, shelter, wet, unit):
    table = await party(host, '[settings.environment.shelters.igloo]\nunit = "day"', stats={"body": 3})
    await table.gm.call("environment.cold", targets=["nova"], temperature="freezing", shelter=shelter, wet=wet)
    assert [await checks(table, seconds) for seconds in (3 * unit - 1, 1, 3 * unit - 1, 1)] == [0, 1, 0, 1]


async def test_sub_zero_intervals_are_the_last_width_or_one(host):
    table = await party(host, skills={"endurance": 1})
    await table.gm.call("environment.cold", targets=["nova"], temperature="sub_zero")
    assert await checks(table, MINUTE, [5, 5, 5]) == 1
    assert (await checks(table, 3 * MINUTE - 1), await marks(table, "nova")) == (0, {})
    assert [await checks(table, 1, [1, 2, 3]), await checks(table, MINUTE)] == [1, 1]


@pytest.mark.parametrize(("setting", "shock"), [("", 1), ("cold_shock = 2", 2)])
async def test_a_failure_chills_each_limb_and_the_head_once_the_torso_is_filled(host, setting, shock):
    table = await party(host, f"[settings.environment]\n{setting}", armor={"har": 1})
    await table.gm.call("environment.cold", targets=["nova"], temperature="sub_zero")
    await checks(table, MINUTE, [1, 2])
    assert await marks(table, "nova") == dict.fromkeys(LIMBS, (shock, 0))
    await table.gm.call("character.update", character="nova", wounds={"torso": {"shock": 10}})
    await checks(table, MINUTE)
    assert await marks(table, "nova") == {**dict.fromkeys(LIMBS, (2 * shock, 0)), "torso": (10, 0), "head": (shock, 0)}


async def test_coming_in_from_the_cold_ends_the_checks(host):
    table = await party(host)
    cold = {"targets": ["nova"], "temperature": "freezing"}
    await refused(table, table.gm, "environment.cold", "invalid_params", **cold, shelter="palace")
    await table.gm.call("environment.cold", **cold)
    await table.gm.call("environment.end", targets=["nova"])
    assert await checks(table, DAY) == 0
