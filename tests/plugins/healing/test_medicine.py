import pytest

from tests.plugins.helpers import hurt, marks
from tests.support.recovery import party, refused, types

CARE = {"character": "doc", "target": "nova", "location": "torso"}


@pytest.mark.parametrize(
    ("dice", "hours", "torso"), [([4, 4, 1, 2, 3], 3, (4, 2)), ([1, 1, 1, 2, 3], 2, (1, 5)), ([9] * 5, 1, (6, 0))]
)
async def test_height_killing_turns_to_shock_after_five_less_width_hours_but_at_least_one(host, dice, hours, torso):
    table = await party(host)
    await hurt(table, "nova", "torso", killing=6)
    result = await table.gm.call("healing.medicine", **CARE, bonus=2, dice=dice)
    assert [each["hours"] for each in await table.overlay.events(result, "healing.treating")] == [hours]
    await table.gm.call("clock.advance", minutes=hours * 60 - 1)
    assert await marks(table, "nova") == {"torso": (0, 6)}
    await table.gm.call("clock.advance", minutes=1)
    assert await marks(table, "nova") == {"torso": torso}


async def test_a_failure_does_nothing_and_a_location_takes_one_treatment_at_a_time(host):
    table = await party(host)
    assert "has none" in await refused(table, table.p2, "healing.medicine", **CARE)
    await hurt(table, "nova", "torso", killing=6)
    await table.gm.call("healing.medicine", **CARE, dice=[1, 2, 3])
    await table.gm.call("clock.advance", hours=5)
    assert await marks(table, "nova") == {"torso": (0, 6)}
    await table.gm.call("healing.medicine", **CARE, dice=[2, 2, 3])
    assert "already" in await refused(table, table.p2, "healing.medicine", **CARE)


async def test_treatment_does_not_raise_a_patient_who_died_meanwhile(host):
    table = await party(host)
    await hurt(table, "nova", "torso", killing=6)
    await table.gm.call("healing.medicine", **CARE, dice=[2, 2, 3])
    await hurt(table, "nova", "torso", killing=4)
    await table.gm.call("clock.advance", hours=3)
    assert await marks(table, "nova") == {"torso": (0, 10)}


async def test_a_hidden_doctors_work_is_not_announced_when_it_takes_effect(host):
    table = await party(host)
    await hurt(table, "nova", "torso", killing=6)
    await table.gm.call("character.hide", character="doc")
    await table.gm.call("healing.medicine", **CARE, dice=[2, 2, 3])
    result = await table.gm.call("clock.advance", hours=3)
    assert (await types(table.p1, result), await marks(table, "nova")) == (["clock.advanced"], {"torso": (2, 4)})
