import pytest

from tests.plugins.helpers import conditions, hurt, marks
from tests.support.recovery import party, refused, types, undoes


async def wounded(host, toml=""):
    table = await party(host, toml)
    await hurt(table, "nova", "torso", shock=5, killing=4)
    await hurt(table, "nova", "left_arm", shock=1, killing=1)
    return table


@pytest.mark.parametrize(("setting", "torso", "arm"), [("", 2, 0), ('night_rounds = "down"', 3, 1)])
async def test_a_night_heals_half_the_shock_in_each_location(host, setting, torso, arm):
    table = await wounded(host, f"[settings.healing]\n{setting}")
    result = await table.gm.call("healing.rest", target="nova", kind="night")
    assert await marks(table, "nova") == {"torso": (torso, 4), "left_arm": (arm, 1)}
    assert await table.overlay.events(result, "healing.rested") == [{"target": "nova", "nights": 1}]


async def test_a_week_is_seven_nights_and_then_softens_a_killing_everywhere_without_moving_the_clock(host):
    table = await wounded(host)
    await table.gm.call("healing.rest", target="nova", kind="week")
    assert await marks(table, "nova") == {"torso": (1, 3), "left_arm": (1, 0)}
    assert (await table.gm.call("clock.advance", rounds=1))["seconds"] == 2


@pytest.mark.parametrize("care", [{"doctor": "doc"}, {"pool": "3d"}])
@pytest.mark.parametrize(("dice", "torso"), [([2, 2, 2], (3, 1)), ([1, 2, 3], (1, 3))])
async def test_a_hospital_softens_the_doctors_width_and_a_failure_is_bed_rest(host, care, dice, torso):
    table = await wounded(host)
    await table.gm.call("healing.rest", target="nova", kind="week", **care, dice=dice)
    assert await marks(table, "nova") == {"torso": torso, "left_arm": (1, 0)}


async def test_one_undo_takes_back_a_week(host):
    table = await wounded(host)
    await table.gm.call("willpower.lose", character="nova", points=3)
    await undoes(table, table.gm, "healing.rest", target="nova", kind="week")


async def test_rest_that_makes_no_sense_changes_nothing(host):
    table = await wounded(host)
    await refused(table, table.p1, "healing.rest", "forbidden", target="nova", kind="night")
    for params in ({"kind": "month"}, {"kind": "night", "pool": 3}, {"kind": "week", "pool": 3, "doctor": "doc"}):
        await refused(table, table.gm, "healing.rest", "invalid_params", target="nova", **params)
    await refused(table, table.gm, "healing.resting", "invalid_params", target="nova", pool="0d")
    await hurt(table, "nova", "head", killing=4)
    assert "dead" in await refused(table, table.gm, "healing.rest", target="nova", kind="week")


async def test_the_clock_heals_only_those_who_are_resting(host):
    table = await wounded(host)
    await hurt(table, "doc", "torso", shock=4)
    await table.gm.call("healing.resting", target="nova")
    for hours, torso in [(23, (5, 4)), (1, (2, 4)), (6 * 24 - 1, (0, 4)), (1, (1, 3))]:
        await table.gm.call("clock.advance", hours=hours)
        assert (await marks(table, "nova"))["torso"] == torso
    await table.gm.call("healing.resting", target="nova", resting=False)
    await table.gm.call("clock.advance", days=7)
    assert ((await marks(table, "nova"))["torso"], await conditions(table, "nova")) == ((1, 3), set())
    assert await marks(table, "doc") == {"torso": (4, 0)}


async def test_the_mark_counts_when_it_is_written_on_the_sheet(host):
    table = await wounded(host)
    await table.gm.call("character.update", character="nova", conditions=["resting"])
    await table.gm.call("clock.advance", days=1)
    assert (await marks(table, "nova"))["torso"] == (2, 4)


@pytest.mark.parametrize(("blow", "torso"), [(1, (3, 1)), (4, (1, 3))])
async def test_a_doctor_rolls_each_week_on_the_clock_unless_knocked_out(host, blow, torso):
    table = await wounded(host)
    await table.gm.call("healing.resting", target="nova", doctor="doc")
    await hurt(table, "doc", "head", shock=blow)
    host.dice.script = [2, 2, 2]
    await table.gm.call("clock.advance", days=7)
    assert (await marks(table, "nova"))["torso"] == torso


async def test_others_learn_that_a_stranger_rests_but_not_what_heals(table):
    await table.create("thug", "ore")
    await hurt(table, "thug", "torso", shock=4)
    result = await table.gm.call("healing.rest", target="thug", kind="night")
    assert await types(table.gm, result) == ["healing.rested", "healing.healed"]
    assert (await types(table.p1, result), (await table.p1.entry(result))["changes"]) == (["healing.rested"], [])
